"""Each gene's estimate and its error, from the pairs, the units' means, or both."""

from dataclasses import dataclass

import numpy as np

from genespan.contrasts.comparison import Evidence
from genespan.linear_models.counts import LogValues
from genespan.linear_models.gene_sets import MOST_RESIDUALS
from genespan.linear_models.least_squares import GeneFits, fit_genes, independent_residuals
from genespan.linear_models.model import Stratum, indicators
from genespan.linear_models.moderation import moderated


@dataclass(frozen=True)
class Estimates:
    """For each gene: the contrast, its squared standard error, and the df of their t statistic."""

    change: np.ndarray
    variance: np.ndarray
    df: np.ndarray


@dataclass(frozen=True)
class StratumFit:
    evidence: Evidence
    fits: GeneFits
    weights: np.ndarray | None

    def independent_residuals(self) -> np.ndarray:
        regression, residuals = self.evidence.regression, self.fits.residuals
        if self.weights is not None:
            residuals = residuals * np.sqrt(np.nan_to_num(self.weights))
        design = np.hstack([indicators(regression.blocks).toarray(), regression.basis])
        return independent_residuals(design, residuals, MOST_RESIDUALS)


def _observations(stratum: Stratum, logs: LogValues) -> LogValues:
    if stratum.averaging.shape[0] == len(logs.values):
        return logs
    weights = None if logs.weights is None else 1 / (stratum.averaging @ (1 / logs.weights))
    return LogValues(stratum.averaging @ logs.values, weights)


def _fit(evidence: Evidence, logs: LogValues) -> StratumFit:
    return StratumFit(
        evidence, fit_genes(evidence.regression, logs.values, logs.weights), logs.weights
    )


def _unit_precisions(paired: GeneFits, of_units: GeneFits, rows: np.ndarray) -> np.ndarray:
    """A mean of more rows is more precise, by as much as a typical gene varies inside units."""
    both = (paired.variance > 0) & (of_units.variance > 0)
    if not both.any():
        return np.ones(len(rows))
    inside = np.median(paired.variance[both] / of_units.variance[both])
    among = max(1 - inside * np.mean(1 / rows), 0)
    return 1 / (among + inside / rows)


def fit_strata(evidence: list[Evidence], logs: LogValues) -> list[StratumFit]:
    observed = [_observations(each.stratum, logs) for each in evidence]
    fitted = [_fit(each, values) for each, values in zip(evidence, observed, strict=True)]
    if len(fitted) == 1:
        return fitted
    (paired, of_units), means = fitted, observed[1]
    rows = np.diff(of_units.evidence.stratum.averaging.indptr)
    precisions = _unit_precisions(paired.fits, of_units.fits, rows)[:, None]
    weights = precisions if means.weights is None else precisions * means.weights
    return [paired, _fit(of_units.evidence, LogValues(means.values, weights))]


def _joined(parts: list[Estimates]) -> Estimates:
    """A weighted mean of independent estimates, with Satterthwaite's degrees of freedom.

    All genes share the weights: a gene's own would favour the stratum whose variance came out
    too low. Its own variances still give its error, so the test holds whatever its correlation.
    """
    changes = np.array([part.change for part in parts])
    variances = np.array([part.variance for part in parts])
    dfs = np.array([part.df for part in parts])
    known = variances > 0
    typical = [np.median(each[each > 0]) if (each > 0).any() else 1 for each in variances]
    shares = known / np.array(typical)[:, None]
    shares /= np.where(known.any(0), shares.sum(0), np.nan)
    pieces = shares**2 * np.where(known, variances, 0)
    df = pieces.sum(0) ** 2 / np.sum(pieces**2 / np.where(known, dfs, 1), axis=0)
    return Estimates(np.sum(shares * np.where(known, changes, 0), axis=0), pieces.sum(0), df)


def moderated_estimates(strata: list[StratumFit], levels: np.ndarray | None) -> Estimates:
    """With `levels`, variances are shrunk towards their trend on those mean values."""
    parts = []
    for fits in (stratum.fits for stratum in strata):
        shrunk = moderated(fits.variance, fits.df, levels)
        parts.append(Estimates(fits.estimate, shrunk.variance * fits.unscaled_variance, shrunk.df))
    return parts[0] if len(parts) == 1 else _joined(parts)
