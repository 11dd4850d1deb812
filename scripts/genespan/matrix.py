"""A samples-by-genes matrix as blocks of rows: dense or sparse, in memory or on disk."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.errors import InputError
from genespan.parallel import ordered_map

Block: TypeAlias = np.ndarray | sparse.csr_array
Result = TypeVar("Result")
BLOCK_VALUES = 4_000_000
MOST_KEPT_VALUES = 40_000_000
MOST_DENSE_VALUES = 1_000_000_000


def dense(block: Block) -> np.ndarray:
    return np.asarray(block if isinstance(block, np.ndarray) else block.toarray(), dtype=np.float64)


def stored_values(block: Block) -> np.ndarray:
    """Every value of a dense block; the non-zero ones of a sparse block."""
    return block if isinstance(block, np.ndarray) else block.data


def with_values(block: Block, values: np.ndarray) -> Block:
    """A block with the layout of `block` and other stored values."""
    if isinstance(block, np.ndarray):
        return values
    return sparse.csr_array((values, block.indices, block.indptr), shape=block.shape)


@dataclass(frozen=True)
class Matrix:
    """`load(i)` gives rows `bounds[i]` to `bounds[i + 1]`; nothing is read before that."""

    bounds: np.ndarray
    n_genes: int
    is_sparse: bool
    load: Callable[[int], Block]

    @classmethod
    def from_reader(
        cls, read: Callable[[int, int], Block], shape: tuple[int, int], stored: int | None = None
    ) -> Self:
        """`read(start, stop)` gives rows; `stored` counts the values of a sparse matrix."""
        per_row = shape[1] if stored is None else stored / max(shape[0], 1)
        step = int(np.clip(BLOCK_VALUES // max(per_row, 1), 1, 8192))
        bounds = np.append(np.arange(0, shape[0], step), shape[0])
        return cls(bounds, shape[1], stored is not None, lambda i: read(bounds[i], bounds[i + 1]))

    @classmethod
    def of(cls, values: Block) -> Self:
        stored = None if isinstance(values, np.ndarray) else values.nnz
        return cls.from_reader(lambda start, stop: values[start:stop], values.shape, stored)

    @classmethod
    def stacked(cls, parts: Sequence["Matrix"]) -> Self:
        """The samples of each in turn. Sparse if any of them is."""
        is_sparse = any(part.is_sparse for part in parts)
        blocks = [(part, i) for part in parts for i in range(len(part.row_slices))]
        sizes = np.concatenate([np.diff(part.bounds) for part in parts])

        def load(i: int) -> Block:
            part, position = blocks[i]
            block = part.load(position)
            return sparse.csr_array(block) if is_sparse and not part.is_sparse else block

        return cls(np.append(0, np.cumsum(sizes)), parts[0].n_genes, is_sparse, load)

    @property
    def n_samples(self) -> int:
        return int(self.bounds[-1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_samples, self.n_genes

    @property
    def row_slices(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise(self.bounds)]

    def each(self, function: Callable[[Block, slice], Result]) -> Iterator[Result]:
        """`function(block, rows)` for each block, in order, computed on threads."""
        rows = self.row_slices
        return ordered_map(lambda i: function(self.load(i), rows[i]), range(len(rows)))

    def __iter__(self) -> Iterator[Block]:
        return self.each(lambda block, _: block)

    def map(
        self,
        function: Callable[[Block, slice], Block],
        n_genes: int | None = None,
        is_sparse: bool | None = None,
    ) -> "Matrix":
        """A matrix whose blocks are `function(block, rows)`, computed when they are read."""
        rows = self.row_slices
        return Matrix(
            self.bounds,
            self.n_genes if n_genes is None else n_genes,
            self.is_sparse if is_sparse is None else is_sparse,
            lambda i: function(self.load(i), rows[i]),
        )

    def genes(self, columns: np.ndarray) -> "Matrix":
        if np.array_equal(columns, np.arange(self.n_genes)):
            return self
        return self.map(lambda block, _: block[:, columns], n_genes=len(columns))

    def samples(self, rows: np.ndarray) -> "Matrix":
        """The given rows, which must be in increasing order."""
        if len(rows) == self.n_samples:
            return self
        cuts = np.searchsorted(rows, self.bounds)
        used = np.flatnonzero(np.diff(cuts))

        def load(i: int) -> Block:
            source = used[i]
            return self.load(source)[rows[cuts[source] : cuts[source + 1]] - self.bounds[source]]

        return Matrix(np.append(cuts[used], len(rows)), self.n_genes, self.is_sparse, load)

    def densified(self) -> "Matrix":
        """The same values in dense blocks, cut small enough to hold."""
        if not self.is_sparse:
            return self
        step = max(BLOCK_VALUES // self.n_genes, 1)
        starts = np.concatenate([np.arange(a, b, step) for a, b in pairwise(self.bounds)])
        bounds = np.append(starts, self.n_samples)
        return Matrix(bounds, self.n_genes, False, partial(self._dense_rows, bounds))

    def _dense_rows(self, bounds: np.ndarray, i: int) -> np.ndarray:
        source = int(np.searchsorted(self.bounds, bounds[i], side="right")) - 1
        start, stop = bounds[i : i + 2] - self.bounds[source]
        return dense(self.load(source)[start:stop])

    def in_memory(self) -> "Matrix":
        """Read once, for work that passes over the matrix many times."""
        return Matrix(self.bounds, self.n_genes, self.is_sparse, list(self).__getitem__)

    def kept_if_small(self) -> "Matrix":
        """The same matrix, whose blocks stay in memory once read, up to a total size."""
        kept: dict[int, Block] = {}

        def load(i: int) -> Block:
            block = kept[i] if i in kept else self.load(i)
            if block.size * len(self.row_slices) <= MOST_KEPT_VALUES:
                kept[i] = block
            return block

        return Matrix(self.bounds, self.n_genes, self.is_sparse, load)

    def to_array(self) -> np.ndarray:
        if self.n_samples * self.n_genes > MOST_DENSE_VALUES:
            raise InputError(
                f"this step needs {self.n_samples:,} samples by {self.n_genes:,} genes in memory, "
                f"over the limit of {MOST_DENSE_VALUES:,} values. Lower `preprocess.top_genes` "
                "or, for cells, set `preprocess.normalisation: single_cell`."
            )
        values = np.empty(self.shape)
        for rows, block in zip(self.row_slices, self, strict=True):
            values[rows] = dense(block)
        return values


@dataclass(frozen=True)
class Expression:
    """A matrix with its annotations, each indexed by name. `genes` has a `symbol` column."""

    matrix: Matrix
    samples: pd.DataFrame
    genes: pd.DataFrame


def gene_moments(matrix: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's mean and sample variance."""

    def moments(block: Block, _: slice) -> tuple[int, np.ndarray, np.ndarray]:
        count = block.shape[0]
        if isinstance(block, np.ndarray):
            return count, block.mean(0, dtype=float), block.var(0, dtype=float) * count
        values, ones = block.data.astype(float), np.ones(count)
        mean = ones @ with_values(block, values) / count
        squares = ones @ with_values(block, np.square(values, out=values))
        return count, mean, np.maximum(squares - count * mean**2, 0)

    seen, mean, squares = 0, np.zeros(matrix.n_genes), np.zeros(matrix.n_genes)
    for count, block_mean, block_squares in matrix.each(moments):
        shift = block_mean - mean
        squares += block_squares + shift**2 * seen * count / (seen + count)
        seen += count
        mean += shift * count / seen
    return mean, squares / max(seen - 1, 1)
