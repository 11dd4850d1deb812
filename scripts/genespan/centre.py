"""Which genes are analysed, and each one's baseline and scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from genespan.labels import with_symbols
from genespan.matrix import Block, Matrix, dense, gene_moments


def most_variable(variances: np.ndarray, top_genes: int | str) -> np.ndarray:
    """Positions in matrix order. Ties, to rounding, go to the earlier gene."""
    order = np.argsort(-np.log(variances + np.finfo(float).tiny).round(10), kind="stable")
    return np.sort(order if top_genes == "all" else order[: int(top_genes)])


@dataclass(frozen=True)
class Centring:
    """`columns` are the analysed genes' positions in the preprocessed matrix."""

    columns: np.ndarray
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, columns: np.ndarray, means: np.ndarray, variances: np.ndarray, scale: bool) -> Self:
        spread = np.sqrt(variances[columns]) if scale else np.ones(len(columns))
        return cls(columns, means[columns], np.where(spread > 0, spread, 1))

    @classmethod
    def fit(
        cls, matrix: Matrix, top_genes: int | str, scale: bool, include: np.ndarray | None = None
    ) -> Self:
        """Gene choice, means and scales from these samples alone, as held-out scoring needs."""
        means, variances = gene_moments(matrix)
        columns = most_variable(variances, top_genes)
        return cls.of(
            columns if include is None else np.union1d(columns, include), means, variances, scale
        )

    @classmethod
    def of_analysed(cls, genes: pd.DataFrame, scale: bool) -> Self:
        """From the moments that preprocessing found."""
        columns = np.flatnonzero(genes["highly_variable"])
        return cls.of(columns, genes["mean"].to_numpy(), genes["variance"].to_numpy(), scale)

    @classmethod
    def from_table(cls, table: pd.DataFrame, genes: pd.Index, centre: bool = True) -> Self:
        mean = table["mean"].to_numpy(float) if centre else np.zeros(len(table))
        return cls(genes.get_indexer(table.index), mean, table["scale"].to_numpy(float))

    def table(self, genes: pd.DataFrame) -> pd.DataFrame:
        table = pd.DataFrame({"mean": self.mean, "scale": self.scale}, genes.index[self.columns])
        return with_symbols(table, genes)

    def apply(self, block: Block) -> np.ndarray:
        """Centre and scale a block of the analysed genes."""
        centred = dense(block) - self.mean
        centred /= self.scale
        return centred

    def array(self, matrix: Matrix) -> np.ndarray:
        """The centred analysed genes of a preprocessed matrix, in memory."""
        return self.apply(matrix.genes(self.columns).to_array())
