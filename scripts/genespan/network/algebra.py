"""Small pieces of linear algebra that the network methods share."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from genespan.parallel import ordered_map

NEGLIGIBLE = 1e-10
GRAM_TILE = 1024


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS rounds differently on more threads, so the network's threads are its own."""
    with threadpool_limits(1, user_api="blas"):
        yield


def orthonormal_basis(columns: np.ndarray) -> np.ndarray:
    """A basis of the span of a few columns, whatever their scales and dependencies."""
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    unit = columns[:, lengths > 0] / lengths[lengths > 0]
    if unit.shape[1] <= 1:
        return unit
    left, values, _ = np.linalg.svd(unit, full_matrices=False)
    return left[:, values > NEGLIGIBLE * values[0]]


def without(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    """What is left of `values` outside the span of an orthonormal basis."""
    return values - basis @ (basis.T @ values)


def indicators(length: int, rows: np.ndarray) -> np.ndarray:
    """One column for each row. Left free, such a column takes that row out of a fit."""
    columns = np.zeros((length, len(rows)))
    columns[rows, np.arange(len(rows))] = 1
    return columns


def gram_matrix(vectors: np.ndarray) -> np.ndarray:
    """vectors · vectorsᵀ, in fixed tiles so that the thread count changes no digit."""
    gram = np.empty((len(vectors), len(vectors)), dtype=vectors.dtype)

    def fill(start: int) -> None:
        stop = start + GRAM_TILE
        gram[start:stop, :stop] = vectors[start:stop] @ vectors[:stop].T
        gram[:start, start:stop] = gram[start:stop, :start].T

    list(ordered_map(fill, range(0, len(vectors), GRAM_TILE)))
    return gram
