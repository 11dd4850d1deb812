"""Method `l1`: the member of Ĵ + Y·Vᵀ with the least L1 norm, row by row."""

from functools import partial

import numpy as np

from genespan.network.algebra import NEGLIGIBLE, orthonormal_basis, without
from genespan.network.equations.model import Equations
from genespan.network.estimate import Estimate, Estimator
from genespan.network.exact.rows import LinearRows, Row
from genespan.network.exact.solver import L1Solver, Solution
from genespan.parallel import ordered_map
from genespan.sampling import subsample

REWEIGHTINGS = 6
NOISY_REWEIGHTINGS = 2
WRITTEN_PRECISION = 1e-5
EXACTNESS_TARGETS = 16
SPARE_EQUATIONS = 3


def _penalties(lengths: np.ndarray, row: Row, previous: np.ndarray | None = None) -> np.ndarray:
    """Column lengths, so that units do not matter; lower where the last solution was large."""
    weights = np.where(lengths > 0, lengths, np.inf)
    if previous is not None and previous.any():
        size = np.abs(previous) * lengths
        weights = weights / (1 + size / (0.5 * size.max()))
    if row.position >= 0:
        weights[row.position] = np.inf
    return weights


def _refit(design: np.ndarray, row: Row, support: np.ndarray) -> tuple[np.ndarray, float]:
    """Least squares on a support, and the share of the response's length that it leaves."""
    columns = np.column_stack([design[:, support], row.free])
    lengths = np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    fitted = np.linalg.lstsq(columns / lengths, row.response)[0] / lengths
    coefficients = np.zeros(design.shape[1])
    coefficients[support] = fitted[: len(support)]
    left = np.linalg.norm(row.response - columns @ fitted)
    return coefficients, float(left / (np.linalg.norm(row.response) or 1))


def _exact_row(solver: L1Solver, lengths: np.ndarray, row: Row) -> tuple[Solution, bool]:
    """The equalities' solution, and whether it is sparse: exact with equations to spare."""
    assert solver.factors
    rank = len(solver.factors.values)
    # With full column rank there is one solution, and the spare equations are in the rows.
    spare = rank if rank < len(lengths) else len(row.response) - 1
    previous = None
    for _ in range(1 + REWEIGHTINGS):
        solution = solver.solve(row.response, _penalties(lengths, row, previous), row.free)
        previous = solution.coefficients
        size = np.abs(previous) * lengths / (np.linalg.norm(row.response) or 1)
        # Files round their numbers, which leaves tiny stray weights in an exact solution.
        for tolerance in (NEGLIGIBLE, WRITTEN_PRECISION):
            support = np.flatnonzero(size > tolerance)
            if len(support) + row.free.shape[1] + SPARE_EQUATIONS <= spare:
                coefficients, relative_residual = _refit(solver.design, row, support)
                if relative_residual <= 10 * tolerance:
                    return Solution(coefficients, solution.violation), True
        if rank == len(lengths):
            break
    return solution, False


def _prune(design: np.ndarray, row: Row, support: np.ndarray, edge_cost: float) -> np.ndarray:
    """Drop edges, weakest first, while one is not worth its cost."""
    basis = orthonormal_basis(row.free)
    response = without(basis, row.response)
    while len(support):
        columns = without(basis, design[:, support])
        inverse = np.linalg.pinv(columns)
        fitted = inverse @ response
        squares = np.sum((response - columns @ fitted) ** 2) + 1e-20 * (response @ response)
        loss = fitted**2 / np.sum(inverse**2, axis=1)
        if np.log1p(loss.min() / squares) >= edge_cost:
            break
        support = np.delete(support, loss.argmin())
    return support


def _noisy_row(solver: L1Solver, lengths: np.ndarray, row: Row, noise: float | None) -> Solution:
    """Stop at a given residual, or where the extended BIC is least.

    For n equations and p regulators that is log(RSS) + edges·(log n + 2·log p) / n.
    """
    equations = max(len(row.response) - row.invalid.shape[1], 2)
    edge_cost = (np.log(equations) + 2 * np.log(len(lengths))) / equations
    previous = None
    for _ in range(1 + NOISY_REWEIGHTINGS):
        solution = solver.solve(
            row.response,
            _penalties(lengths, row, previous),
            row.free,
            stop_squares=equations * noise**2 if noise else 0.0,
            # Half the cost here: the path takes in stray edges that pruning then removes.
            edge_cost=0.0 if noise else edge_cost / 2,
        )
        previous = solution.coefficients
    if noise:
        return solution
    support = _prune(solver.design, row, np.flatnonzero(solution.coefficients), edge_cost)
    return Solution(_refit(solver.design, row, support)[0], solution.violation)


def has_exact_solutions(equations: Equations, seed: int) -> bool:
    """Whether any of a few targets has a sparse exact solution, so that all are worth trying."""
    linear = LinearRows.of(equations)
    solver = L1Solver.prepare(linear.design, exact=True)
    attempt = partial(_exact_row, solver, np.linalg.norm(linear.design, axis=0))
    sampled_targets = subsample(len(equations.genes), seed, EXACTNESS_TARGETS)
    return any(found for _, found in ordered_map(attempt, map(linear.row, sampled_targets)))


def l1_estimator(equations: Equations, noise: float | None, try_exact: bool) -> Estimator:
    """`noise` is the residual standard deviation; None chooses each row's from the data."""
    linear = LinearRows.of(equations)
    lengths = np.linalg.norm(linear.design, axis=0)
    exact = L1Solver.prepare(linear.design, exact=True) if noise == 0 or try_exact else None
    noisy = L1Solver.prepare(linear.design, exact=False) if noise != 0 else None

    def sparsest(row: Row) -> Solution:
        if exact:
            solution, is_sparse = _exact_row(exact, lengths, row)
            if is_sparse or not noisy:
                return solution
        assert noisy
        return _noisy_row(noisy, lengths, row, noise)

    def estimate(targets: np.ndarray) -> Estimate:
        rows = [linear.row(target) for target in targets]
        solutions = [sparsest(row) for row in rows]
        weights = np.array([solution.coefficients for solution in solutions])
        violations = np.array([solution.violation for solution in solutions])
        return linear.estimate(rows, weights, violations)

    return estimate
