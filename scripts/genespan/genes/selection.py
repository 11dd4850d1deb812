"""Column subset selection: a few real genes from which all can be rebuilt.

Genes are chosen greedily on C = (1 − s)·XᵀX + s·diag(XᵀX). The shrinkage s discounts chance
covariances, which a greedy choice would otherwise chase when independent samples are few.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

LARGEST_COVARIANCE = 3000
# Keeps C invertible once the panel spans every sample.
LEAST_SHRINKAGE = 1e-9


def winsorise(centred: np.ndarray) -> np.ndarray:
    """Cap each gene's largest deviation at its second largest, and centre again.

    A value seen once, such as the gene's own knockout, says little about the next sample.
    """
    deviations = np.abs(centred)
    deviations[deviations.argmax(0), np.arange(centred.shape[1])] = 0
    cap = deviations.max(0)
    capped = np.clip(centred, -cap, cap)
    capped -= capped.mean(0)
    return capped


@dataclass(frozen=True)
class Covariance:
    """XᵀX, held as a `matrix` only where that is faster than going through X.

    `shared` is the sum of each gene's squared covariances with the others.
    """

    centred: np.ndarray
    matrix: np.ndarray | None
    variance: np.ndarray
    shared: np.ndarray

    @classmethod
    def of(cls, centred: np.ndarray) -> Self:
        samples, genes = centred.shape
        variance = np.sum(centred**2, axis=0)
        if samples > genes / 2 and genes <= LARGEST_COVARIANCE:
            matrix = centred.T @ centred
            return cls(centred, matrix, variance, np.sum(matrix**2, axis=0) - variance**2)
        squares = np.sum(centred * (centred @ centred.T @ centred), axis=0)
        return cls(centred, None, variance, squares - variance**2)

    def times(self, vector: np.ndarray) -> np.ndarray:
        if self.matrix is None:
            return (self.centred @ vector) @ self.centred
        return self.matrix @ vector

    def shrinkage(self, groups: np.ndarray) -> float:
        """The share of the squared covariances that does not repeat between groups of samples.

        It estimates the s that brings C closest to the true covariance, in squared error.
        """
        if len(np.unique(groups)) < 2:
            groups = np.arange(len(groups))
        labels, counts = np.unique(groups, return_counts=True)
        total = self.shared.sum()
        within = sum(Covariance.of(self.centred[groups == label]).shared.sum() for label in labels)
        # Products between two groups share no noise, but they are only this share of all products.
        pairs_between = 1 - np.sum((counts / len(groups)) ** 2)
        if total <= 0 or pairs_between == 0:
            return 1.0
        return float(np.clip(1 - (total - within) / pairs_between / total, 0, 1))


def greedy_columns(
    centred: np.ndarray,
    size: int,
    include: Sequence[int] = (),
    exclude: Sequence[int] = (),
    *,
    groups: np.ndarray | None = None,
) -> np.ndarray:
    """Genes in order of choice, the included ones first.

    `groups` are the independent units that s is estimated from. Without them s is 0, which is
    plain greedy least squares.

    With R = C − FᵀF the covariance that the chosen genes leave, gene j would explain
    ‖R[:, j]‖² / R[j, j] more: its `energy` over its `residual`. F is the Cholesky `factor`.
    """
    covariance, genes = Covariance.of(centred), centred.shape[1]
    shrinkage = max(0.0 if groups is None else covariance.shrinkage(groups), LEAST_SHRINKAGE)
    unshared = shrinkage * covariance.variance + np.finfo(float).tiny
    energy = (1 - shrinkage) ** 2 * covariance.shared + covariance.variance**2
    residual = covariance.variance

    def shrunk_times(vector: np.ndarray) -> np.ndarray:
        return (1 - shrinkage) * covariance.times(vector) + unshared * vector

    allowed = covariance.variance > 0
    allowed[[*include, *exclude]] = False
    chosen = list(include)
    size = len(chosen) + min(max(size - len(chosen), 0), int(allowed.sum()))
    factor = np.zeros((size, genes))
    for step in range(size):
        residual = np.maximum(residual, unshared)  # rounding can take it lower
        if step >= len(include):
            chosen.append(int(np.where(allowed, energy / residual, -np.inf).argmax()))
        gene, earlier = chosen[step], factor[:step]
        allowed[gene] = False
        column = shrunk_times(np.eye(1, genes, gene)[0]) - earlier[:, gene] @ earlier
        direction = column / np.sqrt(residual[gene])
        image = shrunk_times(direction) - (earlier @ direction) @ earlier
        energy += direction * (direction * (direction @ direction) - 2 * image)
        residual -= direction**2
        factor[step] = direction
    return np.array(chosen, dtype=int)
