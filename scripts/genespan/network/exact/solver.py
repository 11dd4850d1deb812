"""Solutions of D·β + F·θ = y for many y and one D: of least L2 norm, and of least L1 norm.

F holds one target's few free columns, whose coefficients θ cost nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genespan.network.algebra import NEGLIGIBLE, gram_matrix, orthonormal_basis, without
from genespan.network.exact.homotopy import follow_path

LARGEST_GRAM = 8192


@dataclass(frozen=True)
class Factors:
    """D = left · diag(values) · rightᵀ, without the directions that are zero to rounding."""

    left: np.ndarray
    values: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, design: np.ndarray) -> Self:
        right, values, left = np.linalg.svd(design.T, full_matrices=False)
        kept = values > values[0] * max(design.shape) * np.finfo(float).eps
        return cls(left[kept].T, values[kept], np.ascontiguousarray(right[:, kept]))

    def whiten(self, response: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """y′ and F′ such that the least-squares fits are the solutions of rightᵀ·β + F′·θ = y′."""
        if free.shape[1]:
            free = orthonormal_basis(free)
            outside, lengths, mixes = np.linalg.svd(without(self.left, free), full_matrices=False)
            # What D cannot imitate of the free columns is fixed by the data alone.
            fixed = lengths > np.sqrt(NEGLIGIBLE)
            theta = mixes[fixed].T @ (outside[:, fixed].T @ response / lengths[fixed])
            response, free = response - free @ theta, free @ mixes[~fixed].T
        return self.left.T @ response / self.values, self.left.T @ free / self.values[:, None]

    def least_norm(self, response: np.ndarray, free: np.ndarray) -> np.ndarray:
        response, free = self.whiten(response, free)
        return self.right @ without(orthonormal_basis(free), response)

    def least_norm_from_others(self, column: int, free: np.ndarray) -> np.ndarray:
        """The least-norm regression of one column of D on the others."""
        own = np.eye(1, len(self.right), column)[0]
        imitation = self.least_norm(self.left @ (self.values * self.right[column]), free)
        if imitation[column] < 1 - np.sqrt(NEGLIGIBLE):
            relation = own - imitation
        else:
            # The others cannot reproduce it: take its row of the inverse Gram matrix.
            dual = self.left @ (self.right[column] / self.values)
            dual -= np.linalg.pinv(without(self.left, free), NEGLIGIBLE).T @ (free.T @ dual)
            relation = self.least_norm(dual, free)
        return own - relation / relation[column]


@dataclass(frozen=True)
class Solution:
    coefficients: np.ndarray
    violation: float


@dataclass(frozen=True)
class L1Solver:
    """A design prepared once. With `factors` it solves equalities; without, noisy regressions."""

    design: np.ndarray
    columns: np.ndarray
    gram: np.ndarray
    factors: Factors | None

    @classmethod
    def prepare(cls, design: np.ndarray, *, exact: bool) -> Self:
        # Whitening shortens the path and keeps it well conditioned, but would amplify noise.
        factors = Factors.of(design) if exact else None
        columns = factors.right if factors else np.ascontiguousarray(design.T)
        gram = gram_matrix(columns) if len(columns) <= LARGEST_GRAM else np.empty((0, 0))
        return cls(design, columns, gram, factors)

    def solve(
        self,
        response: np.ndarray,
        weights: np.ndarray,
        free: np.ndarray | None = None,
        *,
        stop_squares: float = 0.0,
        edge_cost: float = 0.0,
    ) -> Solution:
        """Least Σ weights·|β|. A weight of 0 frees a coefficient; infinity forbids it."""
        unpenalised = np.flatnonzero(weights == 0)
        free = np.empty((len(response), 0)) if free is None else free
        if len(unpenalised):
            weights = np.where(weights == 0, np.inf, weights)
            free = np.column_stack([self.design[:, unpenalised], free])
        target, own = self.factors.whiten(response, free) if self.factors else (response, free)
        basis = orthonormal_basis(own) if own.shape[1] else own
        rest = without(basis, target)
        if rest @ rest <= NEGLIGIBLE**2 * (target @ target):
            rest = np.zeros_like(rest)
        dimension = len(rest) - basis.shape[1]
        coefficients, violation = follow_path(
            self.columns,
            self.gram,
            np.ascontiguousarray(basis.T @ self.columns.T),
            self.columns @ rest,
            rest @ rest,
            weights,
            stop_squares,
            edge_cost,
            min(len(weights), dimension // 2 if edge_cost else dimension),
        )
        if len(unpenalised):
            used = np.flatnonzero(coefficients)
            remainder = response - self.design[:, used] @ coefficients[used]
            coefficients[unpenalised] = np.linalg.lstsq(free, remainder)[0][: len(unpenalised)]
        return Solution(coefficients, violation)
