"""How well a network predicts samples that it was not fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genespan.log import log
from genespan.network.calling import CalledNetwork
from genespan.network.equations.model import FEWEST_ROWS, Equations
from genespan.network.fits import MethodFit
from genespan.network.inference import infer
from genespan.network.posterior.parameters import Specification
from genespan.network.posterior.regressions import Regressions, Target, typical_decay
from genespan.sampling import assign_folds, subsample

FOLDS = 5
ENOUGH_TEST_ROWS = 10
TARGETS = 1000


@dataclass(frozen=True)
class HeldoutScore:
    """R² = 1 − SSE/SST on held-out rows, with the called edges and with none."""

    test_rows: int
    targets: int
    network_r2: float
    no_edge_baseline_r2: float


@dataclass(frozen=True)
class Residuals:
    """One gene's test rows under three nested models, each fitted to the training rows.

    They have the `mean` alone, the gene's `own_terms` too, and its regulators in the `network`.
    """

    mean: np.ndarray
    own_terms: np.ndarray
    network: np.ndarray
    training_variance: float

    def sums_of_squares(self) -> np.ndarray:
        """Of the three models, in units that make each gene count equally."""
        squares = [np.sum(each**2) for each in (self.mean, self.own_terms, self.network)]
        return np.array(squares) / (self.training_variance or np.inf)


@dataclass(frozen=True)
class FoldPrediction:
    """The network and typical decay of the training points, and how they miss the others."""

    network: CalledNetwork
    decay: float
    residuals: list[Residuals]


def heldout_folds(equations: Equations, seed: int) -> Iterator[np.ndarray]:
    """Masks of the points to hold out, in whole groups, until enough rows have been tested."""
    folds = assign_folds(equations.group, FOLDS, seed)
    tested = 0
    for fold in np.unique(folds)[::-1]:
        is_test = folds == fold
        if len(equations.take(np.flatnonzero(~is_test)).rows) >= FEWEST_ROWS:
            yield is_test
            tested += int(is_test[equations.rows].sum())
        if tested >= ENOUGH_TEST_ROWS:
            return


def _residuals(
    regressions: Regressions,
    target: Target,
    regulators: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
) -> Residuals | None:
    """None where the gene was perturbed in nearly all training rows."""
    train, test = (np.setdiff1d(rows, target.skipped) for rows in (train, test))
    if len(train) < FEWEST_ROWS:
        return None

    def left_by(*terms: np.ndarray) -> np.ndarray:
        columns = np.column_stack([regressions.intercepts, *terms])
        coefficients = np.linalg.lstsq(columns[train], target.response[train], 1e-10)[0]
        return target.response[test] - columns[test] @ coefficients

    own = target.own[:, : target.own.shape[1] - len(target.skipped)]
    return Residuals(
        mean=left_by(),
        own_terms=left_by(own),
        network=left_by(own, regressions.drivers[:, regulators]),
        training_variance=target.response[train].var(),
    )


def predict_fold(
    equations: Equations,
    fit: MethodFit,
    is_test: np.ndarray,
    targets: np.ndarray,
    fdr: float,
    max_edges: int,
) -> FoldPrediction:
    """Infer the network anew without some points, refit its called edges, and predict those."""
    training = equations.take(np.flatnonzero(~is_test))
    # Only the settings of `fit` are used: what it learnt, it learnt from the test points too.
    network = infer(
        training,
        fit.method,
        noise="auto" if fit.noise is None else fit.noise,
        seed=fit.seed,
        fdr=fdr,
        max_edges=max_edges,
        targets=targets,
    )
    names = equations.genes.index
    edge_regulators = names[equations.regulators].get_indexer(network.edges["regulator"])
    edge_targets = names.get_indexer(network.edges["target"])

    # A step is predicted from its start, in the input's own units.
    decay = typical_decay(training)
    regressions = Regressions.of(equations, Specification(), decay)
    rows = equations.rows
    train = np.flatnonzero(~is_test[rows] & ~is_test[equations.before[rows]])
    test = np.flatnonzero(is_test[rows])
    sides = regressions.targets(targets, equations.states[:, targets])
    residuals = [
        _residuals(regressions, side, edge_regulators[edge_targets == gene], train, test)
        for gene, side in zip(targets, sides, strict=True)
    ]
    return FoldPrediction(network, decay, [each for each in residuals if each])


def heldout_prediction(
    equations: Equations, fit: MethodFit, fdr: float, max_edges: int
) -> HeldoutScore | None:
    """Pooled over folds and over a sample of the genes. None where samples are too few."""
    targets = subsample(len(equations.genes), fit.seed, TARGETS)
    share_of_edges = max(max_edges * len(targets) // len(equations.genes), 1)
    squares = np.zeros(3)
    test_rows = 0
    for is_test in heldout_folds(equations, fit.seed):
        log.info(f"Inferring the network again without {is_test.sum():,} held-out samples.")
        fold = predict_fold(equations, fit, is_test, targets, fdr, share_of_edges)
        squares += np.sum([gene.sums_of_squares() for gene in fold.residuals], axis=0)
        test_rows += int(is_test[equations.rows].sum())
    total, left_by_own_terms, left_by_network = squares
    if not total:
        return None
    return HeldoutScore(
        test_rows=test_rows,
        targets=len(targets),
        network_r2=1 - left_by_network / total,
        no_edge_baseline_r2=1 - left_by_own_terms / total,
    )
