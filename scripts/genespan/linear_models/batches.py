"""The model of batch removal: a shift for each batch, fitted beside the effects that must stay."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.matrix import Matrix, dense

# A held-out score gains at most one direction a batch from a correction that saw its samples.
NEGLIGIBLE_LEAK = 0.01


def _residual(columns: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return columns - kept @ np.linalg.lstsq(kept, columns, rcond=1e-10)[0]


def shifted(matrix: Matrix, shifts: np.ndarray, codes: np.ndarray) -> Matrix:
    """Each sample less the shift of its batch; one with the code −1 stays as it is."""
    shifts = np.vstack([shifts, np.zeros(matrix.n_genes)])
    kind = np.float32 if matrix.is_sparse else np.float64
    return matrix.densified().map(
        lambda block, rows: (dense(block) - shifts[codes[rows]]).astype(kind, copy=False)
    )


@dataclass(frozen=True)
class BatchModel:
    """`codes` index `names`; −1 marks a sample alone in its batch, whose shift cannot be known.

    `protected` is the design of what stays, with the intercept first.
    """

    codes: np.ndarray
    names: np.ndarray
    protected: np.ndarray

    @classmethod
    def of(cls, batch: pd.Series, protected: np.ndarray) -> Self:
        labels = batch.astype(object).map(str)
        codes, names = pd.factorize(labels.where(labels.duplicated(keep=False)), sort=True)
        return cls(codes, names.to_numpy(), protected)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.codes[rows], self.names, self.protected[rows])

    @cached_property
    def _contrasts(self) -> tuple[np.ndarray, np.ndarray]:
        """The map from coefficients to shifts that sum to 0; its columns, less the protected."""
        is_known = self.codes >= 0
        present = np.unique(self.codes[is_known])
        to_shifts = np.zeros((len(self.names), max(len(present) - 1, 0)))
        to_shifts[present[:-1]], to_shifts[present[-1:]] = np.eye(to_shifts.shape[1]), -1
        distinct = np.zeros((len(self.codes), to_shifts.shape[1]))
        if distinct.size:
            distinct[is_known] = _residual(
                to_shifts[self.codes[is_known]], self.protected[is_known]
            )
        return to_shifts, distinct

    @property
    def is_confounded(self) -> bool:
        _, distinct = self._contrasts
        return bool((np.linalg.svd(distinct, compute_uv=False) < 1e-6).any())

    @cached_property
    def _estimator(self) -> np.ndarray:
        # Rounding clears what a confounded column leaves, which training rows alone may have.
        return np.linalg.pinv(self._contrasts[1].round(12), rcond=1e-9)

    def shifts(self, matrix: Matrix) -> np.ndarray:
        """Batches by genes, as limma's `removeBatchEffect` fits them."""
        to_shifts, estimator = self._contrasts[0], self._estimator
        return to_shifts @ sum(matrix.each(lambda block, rows: estimator[:, rows] @ block))

    def corrected(self, values: np.ndarray) -> np.ndarray:
        matrix = Matrix.of(values)
        return shifted(matrix, self.shifts(matrix), self.codes).to_array()

    def refitted(self, matrix: Matrix, train: np.ndarray) -> Matrix:
        """A corrected matrix as it would be had only the `train` rows set the shifts.

        Shifts add up, so the first correction need not be undone.
        """
        if len(self.names) < NEGLIGIBLE_LEAK * (matrix.n_samples - len(train)):
            return matrix
        return shifted(matrix, self.take(train).shifts(matrix.samples(train)), self.codes)

    def within_batches(self, centred: np.ndarray) -> np.ndarray:
        """Deviations from the batches' means: there, noise is alike in every direction.

        Corrected values also hold the protected effects' errors, which look like a pattern.
        """
        rows = np.flatnonzero(self.codes >= 0)
        members = sparse.csr_array(
            (np.ones(len(rows)), (self.codes[rows], rows)), (len(self.names), len(centred))
        )
        means = members @ centred / np.maximum(members.sum(1), 1)[:, None]
        return centred - members.T @ means

    @property
    def degrees_of_freedom(self) -> int:
        """Of `within_batches`."""
        return len(self.codes) - max(len(np.unique(self.codes[self.codes >= 0])), 1)
