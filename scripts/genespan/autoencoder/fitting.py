"""One training on one split, beside PCA fitted to the very same samples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from genespan.autoencoder.architectures import Architecture, KerasNetwork
from genespan.autoencoder.device import precision_policy
from genespan.autoencoder.encoder import InputSpace
from genespan.autoencoder.settings import TrainingSettings
from genespan.autoencoder.splits import Split
from genespan.autoencoder.training import DENSE, RESIDUAL, Trainer
from genespan.centre import Centring
from genespan.design import Design
from genespan.errors import InputError
from genespan.linear_models.batches import BatchModel
from genespan.matrix import Expression, Matrix
from genespan.pca.decomposition import Components, decompose

WORKING_COMPONENTS = 96
MOST_WEIGHTS = 400_000_000


@dataclass(frozen=True)
class TrainingSetup:
    """What all trainings on one matrix have in common.

    Samples with the same code in `groups` are held out together. `labels` are codes too, with −1
    where there is none. `batches` corrected the matrix, and is fitted again on each split. The last
    model compiled is kept, as compiling costs more than a small run.
    """

    matrix: Matrix
    groups: np.ndarray
    labels: np.ndarray
    settings: TrainingSettings
    batches: BatchModel | None = None
    _compiled: dict[Architecture, Trainer] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, expression: Expression, design: Design, settings: TrainingSettings) -> Self:
        groups, (labels, _) = design.holdout_groups, pd.factorize(design.column("label"))
        return cls(expression.matrix.kept_if_small(), groups, labels, settings, design.batch_model)

    def trainer(self, inputs: int, latent: int) -> Trainer:
        architecture = Architecture.residual(inputs, latent)
        if self.settings.architecture == "dense":
            hidden = tuple(self.settings.hidden)
            architecture = Architecture(False, inputs, hidden, latent, self.settings.activation)
        if architecture not in self._compiled:
            self._compiled.clear()
            self._compiled[architecture] = _compile(architecture)
        return self._compiled[architecture]


@dataclass(frozen=True)
class PreparedSplit:
    """What a split's training samples decide: genes, means, PCA, and the network's inputs."""

    split: Split
    genes: Matrix
    components: Components
    space: InputSpace
    inputs: Matrix

    def centred(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """Some samples around the training mean, a block at a time."""
        blocks = self.genes.samples(rows).densified()
        return blocks.each(lambda block, _: self.space.centring.apply(block))


@dataclass(frozen=True)
class FittedSplit:
    """`trainer` holds the weights until the next training on the same setup.

    `losses` has a row an epoch, relative to epoch 0.
    """

    prepared: PreparedSplit
    trainer: Trainer
    losses: pd.DataFrame


def _compile(architecture: Architecture) -> Trainer:
    weights = 2 * np.dot(architecture.widths[:-1], architecture.widths[1:])
    if weights > MOST_WEIGHTS:
        raise InputError(
            f"the network would have {weights:,} weights; the limit is {MOST_WEIGHTS:,}. "
            "Lower `autoencoder.hidden` or `preprocess.top_genes`."
        )
    if architecture.is_residual:
        return Trainer(KerasNetwork.build(architecture), RESIDUAL)
    return Trainer(KerasNetwork.build(architecture, precision_policy()), DENSE)


def _prepare(
    setup: TrainingSetup, split: Split, latent: int, centring: Centring | None
) -> PreparedSplit:
    """A residual network works on the leading components, and a dense one on the genes."""
    settings, matrix = setup.settings, setup.matrix
    if setup.batches:
        matrix = setup.batches.refitted(matrix, split.train)
    if centring is None:
        centring = Centring.fit(matrix.samples(split.train), settings.top_genes, settings.scale)
    genes = matrix.genes(centring.columns)
    training = genes.samples(split.train)
    most_components = max(len(split.train) - 1, 1)

    if settings.architecture == "dense":
        components = decompose(training, centring, min(latent, most_components))
        spread = np.sqrt(components.total_squares / np.prod(training.shape))
        space = InputSpace(centring, None, spread or 1.0)
        inputs = training.densified().map(lambda block, _: space.inputs(block))
        return PreparedSplit(split, genes, components, space, inputs)

    # Every split gets the same width, padded with zeros, so that one model serves them all.
    width = max(min(max(WORKING_COMPONENTS, 2 * latent), genes.n_genes), latent)
    components = decompose(training, centring, min(width, most_components))
    loadings = np.pad(components.loadings, ((0, 0), (0, width - len(components.names))))
    spread = np.sqrt(np.sum(components.singular_values**2) / len(split.train) / width)
    space = InputSpace(centring, loadings, spread or 1.0)
    scores = training.densified().each(lambda block, _: space.inputs(block))
    return PreparedSplit(split, genes, components, space, Matrix.of(np.vstack(list(scores))))


def fit_split(
    setup: TrainingSetup,
    split: Split,
    latent: int,
    seed: list[int],
    checkpoint: Path | None = None,
    centring: Centring | None = None,
) -> FittedSplit:
    """Fit PCA and the network. Without a `centring`, the training samples give one."""
    prepared = _prepare(setup, split, latent, centring)
    space, width = prepared.space, prepared.inputs.n_genes
    trainer = setup.trainer(width, latent)

    # Each component's standard deviation, in the network's units.
    spreads = prepared.components.singular_values / np.sqrt(len(split.train)) / space.spread
    code_spreads = np.ones(latent)
    code_spreads[: len(spreads)] = np.maximum(spreads[:latent], 1e-3)
    trainer.network.initialise(code_spreads, np.random.default_rng(seed))

    validation = np.vstack(
        [space.from_centred(block) for block in prepared.centred(split.validation)]
    )
    # Noise is sized to what the code cannot hold anyway.
    unexplained = np.sqrt(np.sum(spreads[latent:] ** 2) / width)
    progress = trainer.fit(prepared.inputs, validation, unexplained, seed, checkpoint)

    losses = pd.DataFrame({"training": progress.training, "validation": progress.validation})
    losses = (losses / losses.iloc[0]).rename_axis("epoch").reset_index()
    losses["kept"] = losses["epoch"] == progress.best_epoch
    return FittedSplit(prepared, trainer, losses)
