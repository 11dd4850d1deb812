"""How well fitted components describe samples, seen or unseen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.design import Design
from genespan.matrix import Block, Expression, Matrix
from genespan.pca.decomposition import Components, decompose
from genespan.preprocess.quality import unusually_large
from genespan.preprocess.recipe import MOST_MISSING_SHARE
from genespan.sampling import assign_folds, subsample

FOLDS = 5


def _distances(matrix: Matrix, components: Components, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Root mean square of each sample's residual beyond `rank` components, and of all of it."""

    def squares(block: Block, _: slice) -> np.ndarray:
        centred = components.centring.apply(block)
        total = np.sum(centred**2, axis=1)
        inside = np.sum((centred @ components.loadings[:, :rank]) ** 2, axis=1)
        return np.column_stack([np.maximum(total - inside, 1e-12 * total), total])

    residual, total = np.sqrt(np.vstack(list(matrix.densified().each(squares))).T / matrix.n_genes)
    return residual, total


def judge_fit(
    new: Matrix, training: Matrix, groups: np.ndarray, components: Components, rank: int, seed: int
) -> pd.DataFrame:
    """Flag new samples that lie further out than training samples do when they are held out.

    In-sample residuals are too small to compare with: the components were fitted to them.
    """
    rank = min(rank, len(components.singular_values))
    training = training.in_memory()
    folds = assign_folds(groups, FOLDS, seed)
    usual = []
    for fold in np.unique(folds):
        rest = training.samples(np.flatnonzero(folds != fold))
        refitted = decompose(rest, components.centring, max(rank, 1))
        usual.append(_distances(training.samples(np.flatnonzero(folds == fold)), refitted, rank))
    usual_residual, usual_distance = np.hstack(usual)
    residual, distance = _distances(new, components, rank)
    off_plane = unusually_large(residual, usual_residual) & (
        residual > np.quantile(usual_residual, 0.99)
    )
    far_out = unusually_large(distance, usual_distance) & (distance > usual_distance.max())
    return pd.DataFrame(
        {
            "residual": residual,
            "residual_ratio": residual / np.median(usual_residual),
            "distance_ratio": distance / np.median(usual_distance),
            "unlike_training": off_plane | far_out,
        }
    )


@dataclass(frozen=True)
class Placement:
    scores: pd.DataFrame
    fit: pd.DataFrame


def place_on_components(
    new: Expression, training: Matrix, design: Design, components: Components, rank: int, seed: int
) -> Placement:
    """`new` has been treated; `training` has all kept genes."""
    rows = subsample(training.n_samples, seed)
    some = training.genes(components.centring.columns).samples(rows)
    fit = judge_fit(new.matrix, some, design.holdout_groups[rows], components, rank, seed)
    fit = fit.set_axis(new.samples.index).join(new.samples)
    fit["unlike_training"] |= fit["missing_genes"] > MOST_MISSING_SHARE * len(new.genes)
    return Placement(components.table(new.matrix, new.samples.index), fit)
