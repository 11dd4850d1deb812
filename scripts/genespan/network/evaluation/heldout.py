"""How well a network predicts samples that it was not fitted to."""

import logging

import numpy as np

from genespan.network.calling import call_network
from genespan.network.equations import FEWEST_ROWS, Equations
from genespan.network.estimate import chunks
from genespan.network.inference import fit_shared, solve_targets
from genespan.network.posterior.parameters import Form
from genespan.network.posterior.regressions import Regressions, Target, typical_decay
from genespan.network.results import Shared
from genespan.sampling import assign_folds, subsample

FOLDS = 5
ENOUGH_TEST_ROWS = 10
TARGETS = 1000


def _sums_of_squares(
    regressions: Regressions,
    target: Target,
    regulators: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    """Test errors of the mean, of the gene's own terms, and of those with its regulators."""
    train, test = (np.setdiff1d(rows, target.skipped) for rows in (train, test))
    if len(train) < FEWEST_ROWS:
        return np.zeros(3)
    own = target.own[:, : target.own.shape[1] - len(target.skipped)]
    errors, columns = [], np.empty((len(own), 0))
    for added in (regressions.intercepts, own, regressions.drivers[:, regulators]):
        columns = np.column_stack([columns, added])
        fitted = np.linalg.lstsq(columns[train], target.response[train], 1e-10)[0]
        errors.append(np.sum((target.response[test] - columns[test] @ fitted) ** 2))
    return np.array(errors) / (target.response[train].var() or np.inf)


def _fold_errors(
    equations: Equations,
    shared: Shared,
    is_test: np.ndarray,
    targets: np.ndarray,
    fdr: float,
    most: int,
) -> np.ndarray:
    training = equations.take(np.flatnonzero(~is_test))
    refitted = fit_shared(
        training, shared.method, "auto" if shared.noise is None else shared.noise, shared.seed
    )
    candidates = solve_targets(training, refitted, chunks(targets), most)
    edges = call_network(training, refitted, [candidates], fdr, most).edges
    names = equations.genes.index
    regulator = names[equations.regulators].get_indexer(edges["regulator"])
    target = names.get_indexer(edges["target"])

    # A step is predicted from its start, in the input's own units.
    regressions = Regressions.of(equations, Form(), typical_decay(training))
    rows = equations.rows
    train = np.flatnonzero(~is_test[rows] & ~is_test[equations.before[rows]])
    test = np.flatnonzero(is_test[rows])
    sides = regressions.targets(targets, equations.states[:, targets])
    return np.sum(
        [
            _sums_of_squares(regressions, side, regulator[target == gene], train, test)
            for gene, side in zip(targets, sides, strict=True)
        ],
        axis=0,
    )


def heldout_prediction(
    equations: Equations, shared: Shared, fdr: float, max_edges: int
) -> dict | None:
    """Infer the network anew without some samples, refit its called edges, and predict those.

    Each gene counts equally. None where too few samples would be left.
    """
    targets = subsample(len(equations.genes), shared.seed, TARGETS)
    most = max(max_edges * len(targets) // len(equations.genes), 1)
    folds = assign_folds(equations.group, FOLDS, shared.seed)
    errors, tested = np.zeros(3), 0
    for fold in np.unique(folds)[::-1]:
        is_test = folds == fold
        if (
            tested < ENOUGH_TEST_ROWS
            and len(equations.take(np.flatnonzero(~is_test)).rows) >= FEWEST_ROWS
        ):
            logging.info(f"Inferring the network again without {is_test.sum():,} held-out samples.")
            errors += _fold_errors(equations, shared, is_test, targets, fdr, most)
            tested += int(is_test[equations.rows].sum())
    if not errors[0]:
        return None
    return {
        "test_rows": tested,
        "targets": len(targets),
        "network_r2": 1 - errors[2] / errors[0],
        "no_edge_baseline_r2": 1 - errors[1] / errors[0],
    }
