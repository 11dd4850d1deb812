"""What an axis follows: sample annotations, and gene sets. Serves components and latent units."""

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.stats import false_discovery_control

from genespan.associations import SET_SIZES
from genespan.design import is_factor, is_informative

ASSOCIATION_COLUMNS = ["component", "annotation", "test", "effect_size", "p_value", "samples"]
ENRICHMENT_COLUMNS = ["component", "gene_set", "genes", "auc", "p_value"]


def design_columns(column: pd.Series, as_factor: bool) -> np.ndarray:
    """Indicators of a factor's levels, or a covariate and an indicator of its gaps."""
    if as_factor:
        codes, levels = pd.factorize(column)
        return (codes[:, None] == np.arange(len(levels))).astype(float)
    values = column.to_numpy(dtype=float, na_value=np.nan)
    gaps = np.isnan(values)
    values = np.where(gaps, 0, (values - np.nanmean(values)) / (np.nanstd(values) or 1))
    return np.column_stack([values, gaps]) if gaps.any() else values[:, None]


def explained_share(
    values: np.ndarray, column: pd.Series, as_factor: bool, adjusted: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """R² of each column of `values` on one complete annotation, and its F-test."""
    values = values - values.mean(0)
    if as_factor:
        codes, levels = pd.factorize(column)
        members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
        explained, terms = (1 / np.bincount(codes)) @ (members @ values) ** 2, len(levels) - 1
    else:
        explained, terms = (design_columns(column, False)[:, 0] @ values) ** 2 / len(values), 1
    share = np.minimum(explained / np.maximum(np.sum(values**2, axis=0), 1e-300), 1)
    spare = len(values) - terms - 1
    if not terms or not spare:
        return 0 * share, np.ones(len(share))
    p_values = special.betainc(spare / 2, terms / 2, 1 - share)
    return 1 - (1 - share) * (len(values) - 1) / spare if adjusted else share, p_values


def _partial_share(
    values: np.ndarray, column: pd.Series, covariates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The share of variance that a factor explains beyond some covariates, and its F-test."""
    left, ranks = [], []
    for design in (covariates, np.hstack([covariates, design_columns(column, True)])):
        fitted, _, rank, _ = np.linalg.lstsq(design, values, 1e-10)
        left.append(np.sum((values - design @ fitted) ** 2, axis=0) + 1e-300)
        ranks.append(rank)
    share = np.maximum(left[0] - left[1], 0) / np.maximum(values.var(0) * len(values), 1e-300)
    spare, terms = max(len(values) - ranks[1], 1), ranks[1] - ranks[0]
    return share, special.betainc(spare / 2, terms / 2, np.minimum(left[1] / left[0], 1))


def _with_q_values(parts: list[tuple], columns: list[str]) -> pd.DataFrame:
    tables = [pd.DataFrame(dict(zip(columns, part, strict=True))) for part in parts]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
    return table.assign(q_value=false_discovery_control(table["p_value"].to_numpy(dtype=float)))


def annotation_associations(
    scores: pd.DataFrame,
    samples: pd.DataFrame,
    factors: tuple[str, ...] = (),
    covariates: dict[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """Each axis against each annotation. The effect size is the share of its variance explained."""
    parts = []
    for name, column in samples.items():
        if covariates and name in covariates and is_informative(column):
            tested = _partial_share(scores.to_numpy(), column, covariates[name])
            parts.append((scores.columns, name, "anova beyond protected", *tested, len(column)))
        elif is_informative(column):
            present = column.notna().to_numpy()
            as_factor = name in factors or is_factor(column)
            tested = explained_share(scores.to_numpy()[present], column[present], as_factor)
            test = "anova" if as_factor else "correlation"
            parts.append((scores.columns, name, test, *tested, present.sum()))
    table = _with_q_values(parts, ASSOCIATION_COLUMNS)
    return table.assign(samples=table.pop("samples"))


def enrichment(weights: pd.DataFrame, gene_sets: dict[str, pd.Index]) -> pd.DataFrame:
    """Rank-sum tests of each set's gene weights against the other analysed genes.

    An AUC above 0.5 means that the set's weights are high.
    """
    ranks, count = weights.rank().to_numpy(), len(weights)
    spread = ranks.std(0, ddof=1) + 1e-300 if count > 1 else 1
    parts = []
    for name, genes in gene_sets.items():
        members = weights.index.get_indexer(genes)
        members = members[members >= 0]
        size = len(members)
        if SET_SIZES[0] <= size <= min(SET_SIZES[1], count - 1):
            excess = ranks[members].sum(0) - size * (count + 1) / 2
            z = excess / spread / np.sqrt(size * (count - size) / count)
            auc = 0.5 + excess / (size * (count - size))
            parts.append((weights.columns, name, size, auc, 2 * special.ndtr(-np.abs(z))))
    return _with_q_values(parts, ENRICHMENT_COLUMNS).sort_values("p_value", kind="stable")
