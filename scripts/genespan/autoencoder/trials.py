"""The two ways to train: trials on held-out samples, and the model that users get.

Both can keep their progress in a folder of `checkpoints`, and resume from it to the same numbers.
The caller gives each matrix and settings a folder of its own, and removes it when all is done.
Without a folder, nothing is written.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from genespan.autoencoder.backend import keras
from genespan.autoencoder.encoder import Encoder
from genespan.autoencoder.fitting import TrainingSetup, fit_split
from genespan.autoencoder.scoring import label_agreement, reconstruction_errors
from genespan.autoencoder.splits import Split, final_split, scoring_splits
from genespan.autoencoder.verdict import FINAL_FOLD, Trials
from genespan.centre import Centring
from genespan.files.store import load, save
from genespan.log import log


@dataclass(frozen=True)
class FinalModel:
    """`model` rebuilds the analysed genes, and `encoder` is its first half in NumPy.

    `trials` has the losses of its training, and no tests.
    """

    model: keras.Model
    encoder: Encoder
    trials: Trials


def trial(
    setup: TrainingSetup,
    split: Split,
    latent: int,
    seed: int,
    fold: int,
    checkpoint: Path | None = None,
) -> Trials:
    """Fit both models on one split, and test them."""
    fitted = fit_split(setup, split, latent, [seed, latent, fold], checkpoint)
    tests = reconstruction_errors(fitted).assign(group=setup.groups[split.test])
    tests = tests.join(label_agreement(fitted, setup.labels))
    retained = 1 - tests[["autoencoder", "pca"]].sum() / tests["total"].sum()
    log.info(
        f"Width {latent}, seed {seed}, fold {fold}: kept {retained['autoencoder']:.3f} against "
        f"PCA's {retained['pca']:.3f} after {len(fitted.losses) - 1} epochs"
    )
    run = {"latent": latent, "seed": seed, "fold": fold}
    tests = tests.assign(genes=fitted.prepared.genes.n_genes, **run)
    return Trials(tests, fitted.losses.assign(**run))


def _resumed_trial(
    setup: TrainingSetup, split: Split, latent: int, seed: int, fold: int, checkpoints: Path
) -> Trials:
    """A finished trial is read back; an unfinished one goes on from its last saved epoch."""
    finished = checkpoints / f"{latent}_{seed}_{fold}.h5"
    if not finished.exists():
        unfinished, partial = finished.with_suffix(".npz"), finished.with_suffix(".partial.h5")
        save(partial, trial(setup, split, latent, seed, fold, unfinished))
        partial.replace(finished)
        unfinished.unlink(missing_ok=True)
    return load(finished, Trials)


def heldout_trials(
    setup: TrainingSetup, latent: int, seeds: Iterable[int], checkpoints: Path | None = None
) -> Trials:
    """The errors of PCA and of the autoencoder, both `latent` wide, on each seed's splits."""
    if checkpoints:
        checkpoints.mkdir(parents=True, exist_ok=True)
    parts = []
    for seed in seeds:
        for fold, split in enumerate(scoring_splits(setup.groups, seed)):
            if checkpoints:
                parts.append(_resumed_trial(setup, split, latent, seed, fold, checkpoints))
            else:
                parts.append(trial(setup, split, latent, seed, fold))
    return Trials.joined(parts)


def final_model(
    setup: TrainingSetup,
    centring: Centring,
    latent: int,
    seed: int,
    checkpoints: Path | None = None,
) -> FinalModel:
    """The model that users get. It is not scored, so `centring` may come from all samples."""
    checkpoint = None
    if checkpoints:
        checkpoints.mkdir(parents=True, exist_ok=True)
        checkpoint = checkpoints / f"{latent}_{seed}_final.npz"
    split = final_split(setup.groups, seed)
    fitted = fit_split(setup, split, latent, [seed, latent], checkpoint, centring)
    network, space = fitted.trainer.network, fitted.prepared.space
    losses = fitted.losses.assign(latent=latent, seed=seed, fold=FINAL_FOLD)
    return FinalModel(
        model=network.standalone_model(space),
        encoder=network.numpy_encoder(space),
        trials=Trials(pd.DataFrame(), losses),
    )
