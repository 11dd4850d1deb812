"""Competitive tests of gene sets that allow for correlated genes: camera (Wu and Smyth 2012)."""

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from genespan.associations import SET_SIZES
from genespan.linear_models.least_squares import independent_residuals
from genespan.matrix import Matrix
from genespan.sampling import subsample

COLUMNS = ["component", "gene_set", "genes", "auc", "p_value", "q_value"]
# These give a set's variance to within 5%, and the t distribution allows for that error.
MOST_RESIDUALS = 1000


def _membership(genes: pd.Index, gene_sets: dict[str, pd.Index]) -> sparse.csr_array:
    """Sets by genes."""
    members = [np.asarray(each, dtype=object) for each in gene_sets.values()]
    columns = genes.get_indexer(np.concatenate([np.empty(0, dtype=object), *members]))
    rows = np.repeat(np.arange(len(members)), [len(each) for each in members])[columns >= 0]
    entries = np.ones(len(rows)), (rows, columns[columns >= 0])
    return sparse.csr_array(entries, shape=(len(members), len(genes))).sign()


def _mean_correlations(members: sparse.csr_array, residuals: np.ndarray) -> np.ndarray:
    """The mean correlation between two genes of each set, but at least 0."""
    lengths = np.linalg.norm(residuals, axis=0)
    directions = np.ascontiguousarray((residuals / np.where(lengths > 0, lengths, 1)).T)
    sums, sizes = members @ directions, members.sum(1)
    between_genes = np.einsum("sr,sr->s", sums, sums) - members @ (lengths > 0)
    return np.clip(between_genes / (sizes * (sizes - 1)), 0, 1)


def _rank_sum_variance(inside: np.ndarray, outside: np.ndarray, rho: np.ndarray) -> np.ndarray:
    """That of the rank sum of `inside` genes with correlation `rho`, among independent others."""
    same_gene = np.arcsin(1) + (outside - 1) * np.arcsin(1 / 2)
    two_genes = np.arcsin((rho + 1) / 2) + (outside - 1) * np.arcsin(rho / 2)
    return inside * outside * (same_gene + (inside - 1) * two_genes) / (2 * np.pi)


def enrichment(
    weights: pd.DataFrame, gene_sets: dict[str, pd.Index], residuals: np.ndarray
) -> pd.DataFrame:
    """Rank-sum tests of each set's gene weights against the other genes, for each axis.

    `weights` is genes by axes, and `residuals` is independent rows by the same genes.
    An AUC above 0.5 means that the set's weights are high.
    """
    count, members = len(weights), _membership(weights.index, gene_sets)
    sizes = members.sum(1)
    tested = np.flatnonzero((sizes >= SET_SIZES[0]) & (sizes <= min(SET_SIZES[1], count - 1)))
    if not len(tested) or weights.empty or not len(residuals):
        return pd.DataFrame(columns=COLUMNS).astype(dict.fromkeys(COLUMNS[2:], float))
    members, inside = members[tested], sizes[tested, None]
    ranks = stats.rankdata(weights, axis=0)
    excess = members @ ranks - inside * (count + 1) / 2
    rho = _mean_correlations(members, residuals)[:, None]
    left_by_ties = ranks.var(0) / ((count**2 - 1) / 12)
    spread = np.sqrt(_rank_sum_variance(inside, count - inside, rho) * left_by_ties)
    # Rank sums move in steps, hence the half.
    t = np.maximum(np.abs(excess) - 0.5, 0) / np.where(spread > 0, spread, 1)
    p_values = 2 * special.stdtr(min(len(residuals), count - 2), -t).ravel()
    axes = weights.shape[1]
    table = {
        "component": np.tile(weights.columns, len(tested)),
        "gene_set": np.repeat(np.array(list(gene_sets), dtype=object)[tested], axes),
        "genes": np.repeat(inside.astype(int), axes),
        "auc": (0.5 + excess / (inside * (count - inside))).ravel(),
        "p_value": p_values,
        "q_value": stats.false_discovery_control(p_values),
    }
    return pd.DataFrame(table).sort_values("p_value", kind="stable", ignore_index=True)


def axis_enrichment(
    matrix: Matrix,
    genes: pd.Index,
    scores: pd.DataFrame,
    gene_sets: dict[str, pd.Index],
    seed: int,
) -> pd.DataFrame:
    """Enrichment of every gene's covariance with each axis, which is in proportion to its loading.

    Correlations come from what the axes leave. `scores` has the leading axes first.
    """
    if not gene_sets or scores.empty:
        return enrichment(pd.DataFrame(index=genes), {}, np.empty((0, len(genes))))
    axes = scores.to_numpy(dtype=float)
    axes = axes - axes.mean(0)
    products = sum(matrix.each(lambda block, rows: block.T @ axes[rows]))
    weights = pd.DataFrame(products / (len(axes) - 1), genes, scores.columns)
    chosen = subsample(len(axes), seed, MOST_RESIDUALS)
    # A small study can have as many axes as degrees of freedom. The later axes then stay in the
    # residuals, which errs towards higher correlations.
    removed = axes[chosen, : (len(chosen) - 1) // 2]
    lengths = np.linalg.norm(removed, axis=0)
    design = np.column_stack([np.ones(len(chosen)), removed / np.where(lengths > 0, lengths, 1)])
    values = matrix.samples(chosen).to_array()
    values -= values[0]  # so that a constant gene leaves exact zeros, not rounding error
    return enrichment(weights, gene_sets, independent_residuals(design, values, MOST_RESIDUALS))
