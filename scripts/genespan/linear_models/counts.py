"""From counts, samples by genes, to log values with precision weights. Gaps are NaN."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genespan.linear_models.least_squares import Regression, fit_genes
from genespan.linear_models.lowess import lowess
from genespan.parallel import ordered_map

# The defaults of edgeR's filterByExpr (Chen, Lun and Smyth 2016) and of TMM.
LEAST_COUNT = 10
LEAST_TOTAL = 15
LARGE_GROUP = 10
SHARE_OF_LARGE_GROUP = 0.7
RATIO_TRIM = 0.3
ABUNDANCE_TRIM = 0.05
MILLION = 1e6


@dataclass(frozen=True)
class LogValues:
    """Samples by genes on a log2 scale, with their precisions where those differ."""

    values: np.ndarray
    weights: np.ndarray | None = None


def samples_needed(smallest_group: int) -> float:
    """In how many samples an expressed gene is seen: a whole group, or most of a large one."""
    return smallest_group - (1 - SHARE_OF_LARGE_GROUP) * max(smallest_group - LARGE_GROUP, 0) - 1e-9


def _totals(values: np.ndarray, axis: int) -> np.ndarray:
    """As np.nansum, which copies the whole matrix even if it has no gaps."""
    totals = values.sum(axis)
    return np.nansum(values, axis) if np.isnan(totals).any() else totals


def gene_means(values: np.ndarray) -> np.ndarray:
    """Of the values that are present; NaN for a gene with none."""
    present = np.count_nonzero(~np.isnan(values), axis=0)
    return _totals(values, axis=0) / np.where(present > 0, present, np.nan)


def expressed_genes(counts: np.ndarray, smallest_group: int) -> np.ndarray:
    """Genes that reach `LEAST_COUNT`, at the median depth, in enough samples."""
    depths = _totals(counts, axis=1)
    if not depths.any():
        return np.zeros(counts.shape[1], dtype=bool)
    least = np.where(depths > 0, LEAST_COUNT * (depths / np.median(depths[depths > 0])), np.inf)
    is_seen = np.sum(counts >= least[:, None], axis=0) >= samples_needed(smallest_group)
    return is_seen & (_totals(counts, axis=0) >= LEAST_TOTAL)


def _central(values: np.ndarray, trim: float) -> np.ndarray:
    """Those whose rank is outside both tails. Ties share their mean rank, and so their fate."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    ends = ordered[[cut, -1 - cut]]
    ranks = (np.searchsorted(ordered, ends) + np.searchsorted(ordered, ends, "right") + 1) / 2
    above = values >= ends[0] if ranks[0] > cut + 0.5 else values > ends[0]
    below = values <= ends[1] if ranks[1] <= len(values) - cut else values < ends[1]
    return above & below


def _trimmed_mean_ratio(
    sample: np.ndarray, depth: float, reference: np.ndarray, reference_depth: float
) -> float:
    both = (sample > 0) & (reference > 0)
    if not both.any():
        return 0.0
    shares, reference_shares = sample[both] / depth, reference[both] / reference_depth
    ratios = np.log2(shares / reference_shares)
    abundances = np.log2(shares) + np.log2(reference_shares)
    variances = (1 / shares - 1) / depth + (1 / reference_shares - 1) / reference_depth
    kept = _central(ratios, RATIO_TRIM) & _central(abundances, ABUNDANCE_TRIM) & (variances > 0)
    return float(np.average(ratios[kept], weights=1 / variances[kept])) if kept.any() else 0.0


def _for_each(statistic: Callable[[int], float], samples: np.ndarray) -> np.ndarray:
    return np.fromiter(ordered_map(statistic, samples), float)


def effective_depths(counts: np.ndarray) -> np.ndarray:
    """Depths scaled by the trimmed mean of M-values, TMM (Robinson and Oshlack 2010)."""
    depths = _totals(counts, axis=1)
    used = np.flatnonzero(depths > 0)
    quartiles = _for_each(lambda i: np.quantile(np.nan_to_num(counts[i]), 0.75), used)
    quartiles /= depths[used]
    if np.median(quartiles) > 0:
        typical = used[np.argmin(np.abs(quartiles - quartiles.mean()))]
    else:
        typical = np.argmax(np.nansum(np.sqrt(counts), axis=1))
    reference = counts[typical], depths[typical]
    ratios = _for_each(lambda i: _trimmed_mean_ratio(counts[i], depths[i], *reference), used)
    depths[used] *= 2 ** (ratios - ratios.mean())
    return depths


def voom(counts: np.ndarray, regression: Regression) -> LogValues:
    """Log2 counts per million, weighted by the trend of variance on count (Law et al. 2014)."""
    depths = effective_depths(counts)
    log_millions = np.log2((depths + 1) / MILLION)[:, None]
    # Work is done in place: at hundreds of samples, fresh matrices cost more than the arithmetic.
    values = counts + 0.5
    np.log2(values, out=values)
    values -= log_millions
    values[depths == 0] = np.nan  # an empty sample says nothing of any gene
    fits = fit_genes(regression, values)
    varies = fits.variance > 0
    if varies.sum() < 2:
        return LogValues(values)
    means = gene_means(values)[varies]
    root_sd = fits.variance[varies] ** 0.25
    trend = lowess(means + log_millions[depths > 0].mean(), root_sd)

    def weights_of(sample: int) -> np.ndarray:
        fitted_log_counts = values[sample] - fits.residuals[sample] + log_millions[sample]
        # With few genes, a local line can pass below every point.
        expected = np.maximum(trend.at(fitted_log_counts), root_sd.min())
        return 1 / np.square(np.square(expected))

    weights = fits.residuals
    for sample, row in enumerate(ordered_map(weights_of, range(len(values)))):
        weights[sample] = row
    return LogValues(values, weights)
