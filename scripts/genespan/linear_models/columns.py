"""An annotation as columns of a linear model: labels or numbers."""

import numpy as np
import pandas as pd
from scipy import special

from genespan.linear_models.model import term_columns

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
    return term_columns(column, as_factor).toarray()


def explained_share(
    values: np.ndarray, column: pd.Series, as_factor: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Adjusted R² of each column of `values` on one complete annotation, and its F-test."""
    values, term = values - values.mean(0), term_columns(column, as_factor)
    # Indicators of levels are orthogonal, and so is a lone slope.
    explained = (1 / np.maximum(term.power(2).sum(0), 1)) @ (term.T @ values) ** 2
    share = np.minimum(explained / np.maximum(np.sum(values**2, axis=0), 1e-300), 1)
    terms = term.shape[1] - as_factor
    spare = len(values) - terms - 1
    if not terms or not spare:
        return 0 * share, np.ones(len(share))
    p_values = special.betainc(spare / 2, terms / 2, 1 - share)
    return 1 - (1 - share) * (len(values) - 1) / spare, p_values
