"""F-tests of a term with any number of levels, from sparse normal equations."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse, special

from genespan.linear_models.model import Stratum, averaging, indicators

# Columns hold values near 1, so a sum of squares below this for each row is rounding error.
ROUNDING = 1e-11
# The widest factor costs nothing. The other columns share one dense square matrix.
MOST_CROSSED_COLUMNS = 6000


class TooManyLevels(Exception):
    """Two crossed factors each have too many levels to be fitted together."""


@dataclass(frozen=True)
class Projection:
    """The sum of squares that a design explains in each column of values, and the design's rank."""

    explained: np.ndarray
    rank: int


@dataclass(frozen=True)
class FTest:
    """`share` is the part of each column's variance that the term explains beyond the others."""

    share: np.ndarray
    p_values: np.ndarray


def project(terms: list[sparse.csr_array], values: np.ndarray) -> Projection:
    """Least squares on all the terms, of which at least one must be a plain factor."""
    factors = [term for term in terms if np.diff(term.indptr).max() <= 1]
    widest = max(factors, key=lambda term: term.shape[1])
    # A factor's columns are orthogonal, so it is solved by division and taken out of the rest.
    squares = widest.power(2).sum(0)
    inverse = np.divide(1, squares, out=np.zeros(len(squares)), where=squares > ROUNDING)
    sums = widest.T @ values
    explained, rank = inverse @ sums**2, int(np.count_nonzero(inverse))
    if len(terms) == 1:
        return Projection(explained, rank)
    others = sparse.hstack([term for term in terms if term is not widest], format="csr")
    if np.count_nonzero(used := others.count_nonzero(axis=0)) > MOST_CROSSED_COLUMNS:
        raise TooManyLevels
    if not used.any():
        return Projection(explained, rank)
    others = others if used.all() else others[:, np.flatnonzero(used)]
    crossed = others.T @ widest
    scaled = crossed @ sparse.diags_array(inverse)
    gram = (others.T @ others - scaled @ crossed.T).toarray()
    tolerance = ROUNDING * len(values)
    if gram.diagonal().max() <= tolerance:
        return Projection(explained, rank)
    root, pivots, added, _ = linalg.lapack.dpstrf(gram, tol=tolerance, lower=True)
    products = (others.T @ values - scaled @ sums)[pivots[:added] - 1]
    effects = linalg.solve_triangular(root[:added, :added], products, lower=True)
    return Projection(explained + np.sum(effects**2, axis=0), rank + added)


def _own_slopes(stratum: Stratum) -> sparse.csr_array:
    """A column for each block, with the term's deviations from its mean in that block."""
    slope = stratum.term.toarray().ravel()
    columns = indicators(stratum.blocks)
    columns.data = slope - (averaging(stratum.blocks) @ slope)[stratum.blocks]
    return columns


def f_test(stratum: Stratum, rows: np.ndarray) -> FTest | None:
    """None where the term is aliased with the others, or leaves no residual degrees of freedom.

    `rows` are the model's rows of values, which are centred. A slope inside units is judged by
    how the units' own slopes differ, since the points of one unit's course are not replicates.
    """
    if len(stratum.blocks) < 3:
        return None
    values = rows
    if stratum.averaging.shape[0] < len(rows):
        values = stratum.averaging @ rows
    mean = values.mean(0)
    squares = np.einsum("ij,ij->j", values, values)
    others = [indicators(stratum.blocks), *stratum.nuisance.values()]
    reduced, full = project(others, values), project([*others, stratum.term], values)
    term_df, residual_df = full.rank - reduced.rank, len(values) - full.rank
    if term_df < 1 or residual_df < 1:
        return None
    error = squares - full.explained
    if stratum.is_paired and stratum.term.shape[1] == 1:
        own = project([*others, _own_slopes(stratum)], values)
        if own.rank > full.rank:
            error, residual_df = own.explained - full.explained, own.rank - full.rank
    gain, error = np.maximum(full.explained - reduced.explained, 0), np.maximum(error, 0)
    # Nothing is left to explain where a correction has made the values all alike.
    varies = gain + error > ROUNDING * np.einsum("ij,ij->j", rows, rows)
    unexplained = np.divide(error, gain + error, out=np.ones(len(gain)), where=varies)
    share = np.divide(gain, squares - len(values) * mean**2, out=np.zeros(len(gain)), where=varies)
    return FTest(np.minimum(share, 1), special.betainc(residual_df / 2, term_df / 2, unexplained))
