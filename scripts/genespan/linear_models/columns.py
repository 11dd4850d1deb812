"""An annotation as columns of a linear model: labels or numbers."""

import numpy as np
import pandas as pd
from scipy import sparse, special

MOST_CODED_LEVELS = 12


def is_factor(column: pd.Series) -> bool:
    """Labels, or a few repeated whole numbers, as batches are often coded."""
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return True
    values = column.dropna().to_numpy(dtype=float)
    levels = len(np.unique(values))
    return levels <= min(MOST_CODED_LEVELS, len(values) / 2) and bool((values % 1 == 0).all())


def is_informative(column: pd.Series) -> bool:
    """It varies, and is not a name for nearly every sample."""
    levels, present = column.nunique(), column.count()
    return levels > 1 and present > 2 and (levels <= 0.7 * present or not is_factor(column))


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
