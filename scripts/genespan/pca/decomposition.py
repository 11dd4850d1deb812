"""The leading singular vectors of a centred matrix, by an exact route that suits its shape.

Small matrices get LAPACK's SVD. Larger ones get a partial eigendecomposition of the smaller Gram
matrix, which for many samples is summed over blocks, with sparse blocks centred implicitly. That
squares the condition number, so where the wanted values span too much the SVD is used after all.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from genespan.centre import Centring
from genespan.errors import InputError
from genespan.matrix import Block, Matrix, dense

SMALL_WORK = 2e8
GRAM_RANGE = 1e-3
LARGEST_GRAM = 12_000
DENSE_ENOUGH = 0.3


@dataclass(frozen=True)
class Components:
    """`loadings` is V, genes by components; `total_squares` is the sum of all squared values."""

    centring: Centring
    loadings: np.ndarray
    singular_values: np.ndarray
    total_squares: float

    @property
    def names(self) -> pd.Index:
        return pd.Index([f"PC{k + 1}" for k in range(len(self.singular_values))], name="component")

    @property
    def variance_ratio(self) -> np.ndarray:
        return self.singular_values**2 / self.total_squares

    def project(self, block: Block) -> np.ndarray:
        """Scores U·E of a block of the analysed genes."""
        weights = self.loadings / self.centring.scale[:, None]
        if isinstance(block, np.ndarray):
            return (block - self.centring.mean) @ weights
        return block @ weights - self.centring.mean @ weights

    def scores(self, matrix: Matrix) -> np.ndarray:
        scores = np.empty((matrix.n_samples, len(self.singular_values)))
        for rows, part in matrix.each(lambda block, rows: (rows, self.project(block))):
            scores[rows] = part
        return scores

    def table(self, matrix: Matrix, samples: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(self.scores(matrix), samples, list(self.names))


def _centred(matrix: Matrix, centring: Centring) -> np.ndarray:
    values = matrix.to_array()
    values -= centring.mean
    if (centring.scale != 1).any():
        values /= centring.scale
    return values


def _gene_gram(matrix: Matrix, centring: Centring) -> np.ndarray:
    """The upper triangle of XᵀX."""
    gram = np.zeros((matrix.n_genes, matrix.n_genes))
    if not matrix.is_sparse:
        for centred in matrix.each(lambda block, _: centring.apply(block)):
            gram += centred.T @ centred
        return gram

    from genespan.pca.sparse_gram import upper_gram  # numba is slow to import

    def products(block: Block, _: slice) -> tuple[np.ndarray, np.ndarray]:
        sums = np.ones(block.shape[0]) @ block
        if block.size < DENSE_ENOUGH * np.prod(block.shape):
            return upper_gram(block), sums
        return (values := dense(block)).T @ values, sums

    sums, mean = np.zeros(matrix.n_genes), centring.mean
    for part, part_sums in matrix.each(products):
        gram += part
        sums += part_sums
    gram -= np.outer(sums - matrix.n_samples * mean, mean) + np.outer(mean, sums)
    gram /= np.outer(centring.scale, centring.scale)
    return gram


def _smaller_gram(matrix: Matrix, centring: Centring) -> tuple[np.ndarray, np.ndarray | None]:
    """The Gram matrix, with the centred matrix where it is that of the samples."""
    if min(matrix.shape) > LARGEST_GRAM:
        raise InputError(
            f"PCA of {matrix.n_samples:,} samples is limited to {LARGEST_GRAM:,} genes, not "
            f"{matrix.n_genes:,}. Lower `preprocess.top_genes`."
        )
    if matrix.n_samples >= matrix.n_genes:
        return _gene_gram(matrix, centring), None
    values = _centred(matrix, centring)
    return values @ values.T, values


def _true_svd(matrix: Matrix, centring: Centring) -> tuple[np.ndarray, np.ndarray]:
    """All singular values and right vectors. Tall matrices are first reduced by QR, in blocks."""
    if matrix.n_samples <= matrix.n_genes:
        values = _centred(matrix, centring)
    else:
        values = np.empty((0, matrix.n_genes))
        blocks: Iterator[np.ndarray] = matrix.densified().each(lambda b, _: centring.apply(b))
        for block in blocks:
            values = linalg.qr(np.vstack([values, block]), mode="r")[0][: matrix.n_genes]
    vectors, singular_values, _ = np.linalg.svd(values.T, full_matrices=False)
    return singular_values, vectors


def _is_small(matrix: Matrix) -> bool:
    return min(matrix.shape) ** 2 * max(matrix.shape) < SMALL_WORK


def decompose(matrix: Matrix, centring: Centring, components: int) -> Components:
    """At most that many components of the analysed genes; each one's largest loading is > 0."""
    count, size = min(components, *matrix.shape), min(matrix.shape)
    vectors = None
    if not _is_small(matrix):
        gram, centred = _smaller_gram(matrix, centring)
        total = float(np.trace(gram))
        squares, basis = linalg.eigh(
            gram.T, subset_by_index=(size - count, size - 1), overwrite_a=True, check_finite=False
        )
        if squares[0] > GRAM_RANGE**2 * squares[-1]:
            values, basis = np.sqrt(squares[::-1]), basis[:, ::-1].copy()
            vectors = basis if centred is None else ((basis / values).T @ centred).T
    if vectors is None:
        values, vectors = _true_svd(matrix, centring)
        total = float(values @ values)
        offset = np.sqrt(matrix.n_samples) * np.linalg.norm(centring.mean / centring.scale)
        rounding = (values[0] + offset) * max(matrix.shape) * np.finfo(float).eps
        count = max(min(count, int(np.sum(values > rounding))), 1)
        values, vectors = values[:count], vectors[:, :count]
    signs = np.sign(vectors[np.abs(vectors).round(10).argmax(0), np.arange(count)])
    return Components(centring, np.ascontiguousarray(vectors * signs), values, total)


def approximation(matrix: Matrix, centring: Centring, rank: int) -> Matrix:
    """The best matrix of that rank around the means, in the genes' own units."""
    components = decompose(matrix, centring, max(rank, 1))
    back = components.loadings[:, :rank].T * centring.scale
    return matrix.densified().map(
        lambda block, _: components.project(block)[:, :rank] @ back + centring.mean
    )


def spectrum(matrix: Matrix, centring: Centring) -> np.ndarray:
    """Every singular value, largest first."""
    if _is_small(matrix):
        return _true_svd(matrix, centring)[0]
    squares = linalg.eigvalsh(_smaller_gram(matrix, centring)[0].T, overwrite_a=True)
    return np.sqrt(np.maximum(squares[::-1], 0))
