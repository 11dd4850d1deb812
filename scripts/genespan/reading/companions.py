"""Rates and stimuli: matrices with the genes and samples of the main one."""

from dataclasses import replace

import numpy as np

from genespan.errors import InputError, concerning, listed
from genespan.matrix import Expression
from genespan.names import find_samples, require_genes
from genespan.reading.in_memory import Data, read_data
from genespan.reading.options import MatrixOptions


def read_companion(
    data: Data, setting: str, like: Expression, options: MatrixOptions
) -> np.ndarray:
    """In the order of the matrix's samples and genes."""
    given = read_data(data, replace(options, layer=None, is_companion=True))
    with concerning(data):
        rows = find_samples(like.samples.index, given.samples.index)
        if (rows < 0).any():
            raise InputError(
                f"`{setting}` lacks the samples {listed(like.samples.index[rows < 0])}. "
                "Shape it like the matrix."
            )
        columns = require_genes(like.genes.index, given.genes, f"`{setting}` lacks these genes")
        values = given.matrix.to_array()[np.ix_(rows, columns)]
        # A gap in the matrix excuses one here: that gene or sample may yet be dropped.
        is_gap = ~np.isfinite(values)
        if is_gap.any() and (is_gap := is_gap & np.isfinite(like.matrix.to_array())).any():
            row, column = np.argwhere(is_gap)[0]
            raise InputError(
                f"gene '{like.genes.index[column]}' has no finite value in sample "
                f"'{like.samples.index[row]}'. Fill it in; an absent stimulus is 0."
            )
    return values
