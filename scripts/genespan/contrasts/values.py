"""From a matrix of any size to the log values of a comparison's rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genespan.contrasts.comparison import Comparison
from genespan.linear_models.counts import LogValues, expressed_genes, samples_needed, voom
from genespan.linear_models.least_squares import regression_of
from genespan.linear_models.model import indicators, paired_stratum, row_stratum
from genespan.matrix import Block, Matrix, dense, stored_values, with_values

# Abundances have no natural unit, so their lowest values stand for the limit of detection.
DETECTION_QUANTILE = 0.01


@dataclass(frozen=True)
class Expressed:
    """The positions of the expressed genes, and their values in the model's rows."""

    genes: np.ndarray
    logs: LogValues


def pool(matrix: Matrix, row_of_sample: np.ndarray, is_sum: bool) -> np.ndarray:
    """Each row's sum or mean. A mean skips gaps; a sum with a gap is itself a gap."""
    if row_of_sample.max() + 1 == len(row_of_sample):
        return matrix.to_array()

    def add_up(block: Block, samples: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray | int]:
        rows, codes = np.unique(row_of_sample[samples], return_inverse=True)
        summing = sparse.csr_array(indicators(codes).T)
        is_gap = np.isnan(stored_values(block))
        if not is_gap.any():
            return rows, dense(summing @ block), 0
        filled = with_values(block, np.where(is_gap, 0, stored_values(block)))
        return rows, dense(summing @ filled), dense(summing @ with_values(block, 1.0 * is_gap))

    sizes = np.bincount(row_of_sample)[:, None]
    sums, gaps = np.zeros((2, len(sizes), matrix.n_genes))
    for rows, block_sums, block_gaps in matrix.each(add_up):
        sums[rows] += block_sums
        gaps[rows] += block_gaps
    if is_sum:
        return np.where(gaps > 0, np.nan, sums)
    return sums / np.where(gaps < sizes, sizes - gaps, np.nan)


def _counts(counts: np.ndarray, comparison: Comparison) -> Expressed:
    genes = np.flatnonzero(expressed_genes(counts, comparison.smallest_condition))
    if not len(genes):
        return Expressed(genes, LogValues(counts[:, genes]))
    model = comparison.model
    regression = regression_of(paired_stratum(model), comparison.contrast)
    # The trend needs residuals in every row, and a baseline of its own leaves a lone row none.
    if model.rows_of_unit.min() == 1 or not regression.is_testable:
        regression = regression_of(row_stratum(model), comparison.contrast)
    return Expressed(genes, voom(counts.take(genes, axis=1), regression))


def _abundances(abundances: np.ndarray, comparison: Comparison) -> Expressed:
    """Positive values are logged as they are, so their ratios are true at every level."""
    is_positive = abundances > 0
    genes = np.flatnonzero(is_positive.sum(0) >= samples_needed(comparison.smallest_condition))
    if not len(genes):
        return Expressed(genes, LogValues(abundances[:, genes]))
    limit = np.quantile(abundances[is_positive], DETECTION_QUANTILE)
    least = np.min(abundances, axis=0, where=is_positive, initial=limit)
    return Expressed(genes, LogValues(np.log2(np.maximum(abundances, least / 2)[:, genes])))


def _transformed(values: np.ndarray) -> Expressed:
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    # Means of equal values may differ by rounding.
    genes = np.flatnonzero(highest - lowest > 1e-12 * np.abs(highest))
    return Expressed(genes, LogValues(values.take(genes, axis=1)))


def expressed_values(matrix: Matrix, comparison: Comparison, values: str) -> Expressed:
    used = matrix.samples(np.flatnonzero(comparison.used))
    rows = pool(used, comparison.model.row_of_sample, is_sum=values == "counts")
    if values == "counts":
        return _counts(rows, comparison)
    return _abundances(rows, comparison) if values == "abundance" else _transformed(rows)
