"""PCA and the autoencoder on the test samples of the split that both were fitted to."""

import numpy as np
import pandas as pd

from genespan.autoencoder.fitting import FittedSplit
from genespan.autoencoder.verdict import neighbours_agree
from genespan.sampling import subsample


def _pca_axes(fitted: FittedSplit) -> np.ndarray:
    """As many loadings as the network's code is wide."""
    return fitted.prepared.components.loadings[:, : fitted.trainer.network.architecture.latent]


def reconstruction_errors(fitted: FittedSplit) -> pd.DataFrame:
    """Each test sample's sum of squares over genes: in all, and left by each model."""
    prepared, axes = fitted.prepared, _pca_axes(fitted)
    variance = prepared.space.spread**2
    parts = []
    for centred in prepared.centred(prepared.split.test):
        inputs = prepared.space.from_centred(centred)
        total = np.sum(centred**2, axis=1)
        # Whatever lies outside the network's space is lost, and counts as error.
        outside = total - np.sum(np.square(inputs, dtype=float), axis=1) * variance
        errors = {
            "total": total,
            "pca": total - np.sum((centred @ axes) ** 2, axis=1),
            "autoencoder": outside + fitted.trainer.errors(inputs) * variance,
        }
        parts.append(pd.DataFrame(errors))
    return pd.concat(parts, ignore_index=True)


def label_agreement(fitted: FittedSplit, labels: np.ndarray) -> pd.DataFrame:
    """For each test sample and model: whether its neighbours in the code predict its label."""
    prepared, axes = fitted.prepared, _pca_axes(fitted)
    space, split = prepared.space, prepared.split
    agreement = pd.DataFrame(np.nan, range(len(split.test)), ["pca_agrees", "autoencoder_agrees"])
    if labels.max() < 0:
        return agreement
    encoder = fitted.trainer.network.numpy_encoder(space)

    def codes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By PCA and by the autoencoder, from one pass over the matrix."""
        linear, learnt = [], []
        for centred in prepared.centred(rows):
            linear.append(centred @ axes)
            learnt.append(encoder.code(space.from_centred(centred)))
        return np.vstack(linear), np.vstack(learnt)

    known = split.train[subsample(len(split.train), 0)]
    for column, known_codes, test_codes in zip(
        agreement.columns, codes(known), codes(split.test), strict=True
    ):
        agreement[column] = neighbours_agree(
            known_codes, labels[known], test_codes, labels[split.test]
        )
    return agreement
