"""Variances shrunk towards what all genes have in common (Smyth 2004)."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from genespan.linear_models.lowess import lowess

# Variances of zero would decide the prior, so they count as this share of the median.
LEAST_VARIANCE = 1e-5
FEWEST_TREND_GENES = 50


@dataclass(frozen=True)
class Variances:
    """Each gene's variance, and the degrees of freedom of its t statistic."""

    variance: np.ndarray
    df: np.ndarray


def _log_bias(df: np.ndarray | float) -> np.ndarray:
    """The mean of log(χ² / df)."""
    return special.digamma(df / 2) - np.log(df / 2)


def _df_with_log_variance(variance: float) -> float:
    """The df at which log χ² has this variance. As 1/x < ψ′(x) < 1/x + 1/x², it is bracketed."""
    low, high = 0.5 / variance, 2 * (1 / variance + 1 / np.sqrt(variance))
    return 2 * optimize.brentq(lambda half: special.polygamma(1, half) - variance, low, high)


def moderated(variance: np.ndarray, df: np.ndarray, levels: np.ndarray | None = None) -> Variances:
    """Posterior variances under a scaled inverse χ² prior, fitted by the moments of the logs.

    With `levels`, each gene's mean expression, the prior follows the trend of variance on them.
    """
    known = df > 0
    if known.sum() < 2 or not variance[known].any():
        return Variances(variance, df)
    typical = np.median(variance[known]) or np.median(variance[variance > 0])
    floored = np.maximum(variance[known], LEAST_VARIANCE * typical)
    trend = np.ones(len(variance))
    if levels is not None and known.sum() >= FEWEST_TREND_GENES:
        trend = np.exp(lowess(levels[known], np.log(floored)).at(levels))
    relative = floored / trend[known]
    logs = np.log(relative) - _log_bias(df[known])
    excess = logs.var(ddof=1) - special.polygamma(1, df[known] / 2).mean()
    if excess <= 0:  # the variances differ no more than sampling makes them
        return Variances(relative.mean() * trend, np.full(len(df), float(df.sum())))
    prior_df = _df_with_log_variance(excess)
    prior = np.exp(logs.mean() + _log_bias(prior_df)) * trend
    squares = prior_df * prior + df * np.where(known, variance, 0)
    return Variances(squares / (prior_df + df), np.minimum(prior_df + df, df.sum()))
