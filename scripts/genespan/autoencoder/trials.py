"""One training on one split, beside PCA fitted to the very same samples."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.autoencoder.device import precision_policy
from genespan.autoencoder.encoder import Space
from genespan.autoencoder.networks import Architecture, Network
from genespan.autoencoder.splits import Split, final_split
from genespan.autoencoder.training import DENSE, RESIDUAL, Trainer
from genespan.autoencoder.verdict import FINAL_FOLD, Trials, neighbours_agree
from genespan.centre import Centring
from genespan.errors import InputError
from genespan.matrix import Matrix
from genespan.pca.decomposition import Components, decompose
from genespan.sampling import subsample

WORKING_COMPONENTS = 96
MOST_WEIGHTS = 400_000_000


@dataclass(frozen=True)
class Settings:
    architecture: str = "residual"
    hidden: Sequence[int] = (5000, 1000)
    activation: str = "relu"
    top_genes: int | str = 2000
    scale: bool = False


@dataclass(frozen=True)
class Prepared:
    """What a split's training samples decide: genes, means, PCA, and the network's inputs."""

    split: Split
    genes: Matrix
    components: Components
    space: Space
    inputs: Matrix


@dataclass
class Bench:
    """Trains on splits of one matrix. `labels` are codes, −1 where there is none."""

    matrix: Matrix
    groups: np.ndarray
    labels: np.ndarray
    settings: Settings
    trainers: dict[Architecture, Trainer] = field(default_factory=dict)

    def prepare(self, split: Split, latent: int, centring: Centring | None = None) -> Prepared:
        training = self.matrix.samples(split.train)
        centring = centring or Centring.fit(training, self.settings.top_genes, self.settings.scale)
        genes = self.matrix.genes(centring.columns)
        training = genes.samples(split.train)
        is_residual = self.settings.architecture == "residual"
        width = max(min(max(WORKING_COMPONENTS, 2 * latent), genes.n_genes), latent)
        # Every split gets the same width, padded with zeros, so that one model serves them all.
        count = min(width if is_residual else latent, max(len(split.train) - 1, 1))
        components = decompose(training, centring, count)
        if is_residual:
            loadings = np.pad(components.loadings, ((0, 0), (0, width - len(components.names))))
            squares = np.sum(components.singular_values**2)
            space = Space(centring, loadings, np.sqrt(squares / len(split.train) / width) or 1.0)
        else:
            space = Space(
                centring, None, np.sqrt(components.total_squares / np.prod(training.shape)) or 1.0
            )
        inputs = training.densified().map(
            lambda block, _: space.inputs(block), width if is_residual else None
        )
        if is_residual:
            inputs = Matrix.of(np.vstack(list(inputs)))
        return Prepared(split, genes, components, space, inputs)

    def trainer(self, prepared: Prepared, latent: int) -> Trainer:
        width, settings = prepared.inputs.n_genes, self.settings
        architecture = Architecture.residual(width, latent)
        if settings.architecture == "dense":
            architecture = Architecture(
                False, width, tuple(settings.hidden), latent, settings.activation
            )
        if architecture not in self.trainers:
            weights = 2 * np.dot(architecture.widths[:-1], architecture.widths[1:])
            if weights > MOST_WEIGHTS:
                raise InputError(
                    f"the network would have {weights:,} weights; the limit is {MOST_WEIGHTS:,}. "
                    "Lower `autoencoder.hidden` or `preprocess.top_genes`."
                )
            policy = "float32" if architecture.is_residual else precision_policy()
            schedule = RESIDUAL if architecture.is_residual else DENSE
            self.trainers = {architecture: Trainer(Network.build(architecture, policy), schedule)}
        return self.trainers[architecture]

    def _centred(self, prepared: Prepared, rows: np.ndarray) -> Iterator[np.ndarray]:
        blocks = prepared.genes.samples(rows).densified()
        return blocks.each(lambda block, _: prepared.space.centring.apply(block))

    def train(
        self, prepared: Prepared, latent: int, seed: list[int], checkpoint: Path
    ) -> tuple[Trainer, pd.DataFrame]:
        trainer, space, split = self.trainer(prepared, latent), prepared.space, prepared.split
        spreads = prepared.components.singular_values / np.sqrt(len(split.train)) / space.unit
        leading = np.ones(latent)
        leading[: len(spreads)] = np.maximum(spreads[:latent], 1e-3)
        trainer.network.initialise(leading, np.random.default_rng(seed))
        validation = np.vstack(
            [space.from_centred(b) for b in self._centred(prepared, split.validation)]
        )
        # Noise is sized to what the code cannot hold anyway.
        unexplained = np.sqrt(np.sum(spreads[latent:] ** 2) / prepared.inputs.n_genes)
        progress = trainer.fit(prepared.inputs, validation, unexplained, seed, checkpoint)
        losses = pd.DataFrame({"training": progress.training, "validation": progress.validation})
        losses = (losses / losses.iloc[0]).rename_axis("epoch").reset_index()
        return trainer, losses.assign(kept=losses["epoch"] == progress.best_epoch)

    def score(self, prepared: Prepared, trainer: Trainer, latent: int) -> pd.DataFrame:
        """Each test sample's sum of squares over genes: in all, and left by each model."""
        space, split = prepared.space, prepared.split
        axes, encoder = (
            prepared.components.loadings[:, :latent],
            trainer.network.numpy_encoder(space),
        )

        def codes(rows: np.ndarray) -> tuple[np.ndarray, ...]:
            parts = [
                (b @ axes, encoder.code(space.from_centred(b)))
                for b in self._centred(prepared, rows)
            ]
            return tuple(map(np.vstack, zip(*parts, strict=True)))

        parts = []
        for centred in self._centred(prepared, split.test):
            inputs, total = space.from_centred(centred), np.sum(centred**2, axis=1)
            # Whatever lies outside the network's space is lost, and counts as error.
            outside = total - np.sum(np.square(inputs, dtype=float), axis=1) * space.unit**2
            errors = {
                "total": total,
                "pca": total - np.sum((centred @ axes) ** 2, axis=1),
                "autoencoder": outside + trainer.errors(inputs) * space.unit**2,
            }
            parts.append(pd.DataFrame(errors))
        tests = pd.concat(parts, ignore_index=True).assign(group=self.groups[split.test])
        tests["pca_agrees"] = tests["autoencoder_agrees"] = np.nan
        if self.labels.max() >= 0:
            known = split.train[subsample(len(split.train), 0)]
            for model, before, after in zip(
                ("pca", "autoencoder"), codes(known), codes(split.test), strict=True
            ):
                tests[f"{model}_agrees"] = neighbours_agree(
                    before, self.labels[known], after, self.labels[split.test]
                )
        return tests

    def trial(self, split: Split, latent: int, seed: int, fold: int, checkpoint: Path) -> Trials:
        prepared = self.prepare(split, latent)
        trainer, losses = self.train(prepared, latent, [seed, latent, fold], checkpoint)
        tests = self.score(prepared, trainer, latent)
        kept = 1 - tests[["autoencoder", "pca"]].sum() / tests["total"].sum()
        logging.info(
            f"Width {latent}, seed {seed}, fold {fold}: kept {kept['autoencoder']:.3f} against "
            f"PCA's {kept['pca']:.3f} after {len(losses) - 1} epochs"
        )
        run = {"latent": latent, "seed": seed, "fold": fold}
        return Trials(tests.assign(genes=prepared.genes.n_genes, **run), losses.assign(**run))

    def final(
        self, centring: Centring, latent: int, seed: int, checkpoint: Path
    ) -> tuple[Network, Space, Trials]:
        """The model that users get. It is not scored, so all samples may set its genes."""
        prepared = self.prepare(final_split(self.groups, seed), latent, centring)
        trainer, losses = self.train(prepared, latent, [seed, latent], checkpoint)
        losses = losses.assign(latent=latent, seed=seed, fold=FINAL_FOLD)
        return trainer.network, prepared.space, Trials(pd.DataFrame(), losses)
