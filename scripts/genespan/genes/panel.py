"""The gene panel, and how much of unseen samples it rebuilds beside simpler choices."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.centre import Centring
from genespan.design import Design
from genespan.genes.decoder import NO_ENTRIES, Entries, heldout_errors
from genespan.genes.selection import greedy_columns, winsorise
from genespan.genes.settings import GenesSettings
from genespan.labels import with_symbols
from genespan.linear_models.batches import BatchModel
from genespan.matrix import Expression, Matrix
from genespan.names import require_genes
from genespan.pca.decomposition import decompose
from genespan.sampling import assign_folds, subsample

FOLDS = 5
SUBSTITUTES = 5


@dataclass(frozen=True)
class PanelSettings:
    """`include` and `exclude` are positions in the preprocessed matrix.

    `batches` is the model that corrected it, which each split fits again. `perturbed` marks
    the values that the experimenter set: no choice of genes could foresee them, so none is scored.
    """

    size: int
    top_genes: int | str
    scale: bool
    include: np.ndarray
    exclude: np.ndarray
    batches: BatchModel | None = None
    perturbed: sparse.csr_array | None = None


@dataclass(frozen=True)
class Split:
    """Centred by the training samples, over the genes that those samples chose."""

    centring: Centring
    train: np.ndarray
    groups: np.ndarray
    test: np.ndarray
    unscored: Entries = NO_ENTRIES

    @property
    def total(self) -> float:
        return float(np.sum(self.test**2) - np.sum(self.test[self.unscored] ** 2))

    def errors(self, order: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return heldout_errors(self.train, self.groups, self.test, order, sizes, self.unscored)

    def pca_errors(self, loadings: np.ndarray) -> np.ndarray:
        """With the first component, the first two, and so on."""
        scores, (rows, genes) = self.test @ loadings, self.unscored
        rebuilt = np.cumsum(scores[rows] * loadings[genes], axis=1)
        excused = np.sum((self.test[rows, genes, None] - rebuilt) ** 2, axis=0)
        return np.sum(self.test**2) - np.cumsum(np.sum(scores**2, axis=0)) - excused


def splits(
    matrix: Matrix, groups: np.ndarray, settings: PanelSettings, seed: int
) -> Iterator[Split]:
    folds = assign_folds(groups, FOLDS, seed)
    for fold in np.unique(folds):
        train_rows, test_rows = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        corrected = settings.batches.refitted(matrix, train_rows) if settings.batches else matrix
        train, test = corrected.samples(train_rows), corrected.samples(test_rows)
        centring = Centring.fit(train, settings.top_genes, settings.scale, settings.include)
        unscored = NO_ENTRIES
        if settings.perturbed is not None:
            unscored = settings.perturbed[test_rows][:, centring.columns].nonzero()
        yield Split(
            centring, centring.array(train), groups[train_rows], centring.array(test), unscored
        )


def choose(
    centred: np.ndarray, groups: np.ndarray, centring: Centring, settings: PanelSettings
) -> np.ndarray:
    """The panel, as positions among the centring's genes."""
    include = np.searchsorted(centring.columns, settings.include)
    exclude = np.flatnonzero(np.isin(centring.columns, settings.exclude))
    return greedy_columns(
        winsorise(centred), settings.size, include.tolist(), exclude.tolist(), groups=groups
    )


def _top_loadings(loadings: np.ndarray, size: int) -> np.ndarray:
    """The largest loading of each component in turn, then the second largest, and so on."""
    return pd.unique(np.argsort(-np.abs(loadings), axis=0).ravel())[:size]


def panel_curves(
    matrix: Matrix, groups: np.ndarray, settings: PanelSettings, seed: int
) -> pd.DataFrame:
    """Held-out variance retained against size: ours, three simpler panels, and PCA."""
    sizes, rng = np.arange(1, settings.size + 1), np.random.default_rng(seed)
    errors, total = [], 0.0
    for split in splits(matrix, groups, settings, seed):
        genes = split.train.shape[1]
        identity = Centring(np.arange(genes), np.zeros(genes), np.ones(genes))
        loadings = decompose(Matrix.of(split.train), identity, settings.size).loadings
        variances = split.train.var(0) * split.centring.scale**2
        orders = {
            "panel": choose(split.train, split.groups, split.centring, settings),
            "most_variable": np.argsort(-variances, kind="stable")[: settings.size],
            "top_loadings": _top_loadings(loadings[:, :5], settings.size),
            "random": rng.permutation(genes)[: settings.size],
        }
        by_pca = split.pca_errors(loadings)
        fold = {name: split.errors(order, sizes) for name, order in orders.items()}
        errors.append(pd.DataFrame(fold | {"pca": by_pca[np.minimum(sizes, len(by_pca)) - 1]}))
        total += split.total
    return (1 - sum(errors[1:], errors[0]) / total).set_axis(pd.Index(sizes, name="size"))


def substitutes(
    centred: np.ndarray, panel: np.ndarray, barred: np.ndarray, genes: pd.Index
) -> pd.DataFrame:
    """For each panel gene, the most correlated genes that are not in the panel or barred."""
    unit = centred / (np.linalg.norm(centred, axis=0) + np.finfo(float).tiny)
    others = np.setdiff1d(np.arange(len(genes)), np.append(panel, barred))
    correlations = unit[:, panel].T @ unit[:, others]
    closest = np.argsort(-np.abs(correlations), axis=1, kind="stable")[:, :SUBSTITUTES]
    return pd.DataFrame(
        {
            "gene": genes[np.repeat(panel, closest.shape[1])],
            "substitute": genes[others[closest.ravel()]],
            "correlation": np.take_along_axis(correlations, closest, axis=1).ravel(),
        }
    )


@dataclass(frozen=True)
class Panel:
    genes: pd.DataFrame
    curves: pd.DataFrame
    substitutes: pd.DataFrame


def find_panel(
    matrix: Matrix, genes: pd.DataFrame, groups: np.ndarray, settings: PanelSettings, seed: int
) -> Panel:
    """The panel is chosen on all samples; its curve repeats the whole choice in each split."""
    matrix = matrix.in_memory()
    centring = Centring.fit(matrix, settings.top_genes, settings.scale, settings.include)
    centred, genes = centring.array(matrix), genes.iloc[centring.columns]
    panel = choose(centred, groups, centring, settings)
    curves = panel_curves(matrix, groups, settings, seed).iloc[: len(panel)]
    table = pd.DataFrame(
        {
            "rank": curves.index,
            "gene": genes.index[panel],
            "heldout_variance_retained": curves["panel"].to_numpy(),
            "symbol": genes["symbol"].to_numpy()[panel],
        }
    )
    barred = np.flatnonzero(np.isin(centring.columns, settings.exclude))
    return Panel(
        table, curves, with_symbols(substitutes(centred, panel, barred, genes.index), genes)
    )


def panel_of(expression: Expression, design: Design, settings: GenesSettings) -> Panel:
    def positions(key: str) -> np.ndarray:
        problem = f"`genes.{key}` names genes that are not in the matrix, or were dropped"
        return pd.unique(require_genes(getattr(settings, key), expression.genes, problem))

    rows = subsample(len(expression.samples), settings.seed)
    some = design.take(rows)
    constraints = PanelSettings(
        settings.panel_size,
        settings.top_genes,
        settings.scale,
        positions("include"),
        positions("exclude"),
        some.batch_model,
        some.perturbed(expression.genes),
    )
    matrix, groups = expression.matrix.samples(rows), design.holdout_groups[rows]
    return find_panel(matrix, expression.genes, groups, constraints, settings.seed)
