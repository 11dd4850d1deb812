"""What preprocessing fitted, and the same treatment for samples that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.errors import InputError, listed
from genespan.log import log
from genespan.matrix import Block, Expression, Matrix, dense, stored_values, with_values
from genespan.names import find_genes, require_distinct
from genespan.preprocess.batch import BatchEffects
from genespan.preprocess.transform import Transform

MOST_MISSING_SHARE = 0.2


@dataclass(frozen=True)
class Recipe:
    """`genes` are all that were read; `kept` indexes them; `means` fill the kept ones' gaps."""

    values: str
    genes: pd.DataFrame
    transform: Transform
    kept: np.ndarray
    means: np.ndarray
    batch: BatchEffects | None


def merge_repeats(expression: Expression, values: str | None) -> tuple[Expression, np.ndarray]:
    """Sum the rows of a repeated id, or average transformed ones. Also gives each row's gene."""
    codes, ids = pd.factorize(expression.genes.index)
    if len(ids) == len(codes):
        return expression, codes
    members = sparse.csr_array((np.ones(len(codes), np.float32), (np.arange(len(codes)), codes)))
    rows = np.bincount(codes)

    def merged(block: Block, _: slice) -> Block:
        if isinstance(block, np.ndarray):
            present = ~np.isnan(block) @ members
            mean = np.nan_to_num(block) @ members / np.where(present > 0, present, np.nan)
            return mean if values == "transformed" else mean * rows
        return block @ (members.multiply(1 / rows).tocsr() if values == "transformed" else members)

    genes = expression.genes[~expression.genes.index.duplicated()]
    return Expression(expression.matrix.map(merged, len(ids)), expression.samples, genes), codes


def fill_gaps(matrix: Matrix, means: np.ndarray) -> Matrix:
    return matrix.densified().map(lambda block, _: np.where(np.isnan(block), means, block))


def gene_sources(genes: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Where each of the matrix's genes stands among the new ones, by id or by symbol; or -1."""
    source = new.index.get_indexer(genes.index)
    for names in (genes.index, genes["symbol"]):
        source = np.where(source >= 0, source, find_genes(names, new))
    return source


def _lacking(matrix: Matrix, analysed: np.ndarray, absent: int, values: str) -> np.ndarray:
    """How many analysed genes each sample lacks. An empty library has measured none."""

    def count(block: Block, _: slice) -> np.ndarray:
        gaps = with_values(block, np.isnan(stored_values(block)))[:, analysed].sum(1)
        is_empty = with_values(block, stored_values(block) > 0).sum(1) == 0
        return np.where(is_empty & (values != "transformed"), len(analysed), gaps) + absent

    return np.concatenate(list(matrix.each(count)))


def treat_new_samples(
    new: Expression, recipe: Recipe, analysed: pd.Index, batches: pd.Series
) -> Expression:
    """New samples over the `analysed` genes, with how many of those each one lacked."""
    require_distinct(new.samples.index)
    wanted = recipe.genes.index[recipe.kept].get_indexer(analysed)
    new, _ = merge_repeats(new, recipe.values)
    source = gene_sources(recipe.genes, new.genes)
    absent, columns = source < 0, recipe.kept[wanted]
    if absent[columns].mean() > MOST_MISSING_SHARE:
        raise InputError(
            f"{absent[columns].sum():,} of the {len(columns):,} analysed genes are missing "
            f"({listed(recipe.genes.index[columns][absent[columns]])}); the limit is "
            f"{MOST_MISSING_SHARE:.0%}. Give the new samples the matrix's gene names."
        )
    transform = recipe.transform
    if transform.method == "single_cell":
        transform = replace(transform, scale=transform.scale * transform.reference[~absent].sum())
    if transform.method == "bulk":
        transform = replace(transform, reference=transform.reference[~absent])
    treated = transform.apply(new.matrix.genes(source[~absent]))
    treated = treated.genes(np.maximum(np.cumsum(~absent) - 1, 0)[columns]).densified()
    treated = treated.map(lambda block, _: np.where(absent[columns], np.nan, dense(block)))
    lacking = _lacking(
        new.matrix, source[columns][~absent[columns]], absent[columns].sum(), recipe.values
    )
    if len(mostly_empty := new.samples.index[lacking > MOST_MISSING_SHARE * len(columns)]):
        log.warning(
            f"These new samples lack over {MOST_MISSING_SHARE:.0%} of the analysed genes, so their "
            f"scores mean little: {listed(mostly_empty)}."
        )
    treated = fill_gaps(treated, recipe.means[wanted])
    if recipe.batch:
        effects = replace(recipe.batch, shifts=recipe.batch.shifts[:, wanted])
        treated = effects.remove(treated, batches)
    samples = pd.DataFrame({"missing_genes": lacking}, index=new.samples.index)
    return Expression(treated, samples, recipe.genes.iloc[columns])
