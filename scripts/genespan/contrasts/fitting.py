"""One contrast, from uncorrected values to tables of genes and gene sets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special, stats

from genespan.contrasts.comparison import Comparison, Evidence, plan_comparison
from genespan.contrasts.estimates import fit_strata, moderated_estimates
from genespan.contrasts.result import ContrastSummary
from genespan.contrasts.settings import Contrast
from genespan.contrasts.values import expressed_values
from genespan.errors import InputError
from genespan.labels import with_symbols
from genespan.linear_models.counts import gene_means
from genespan.linear_models.gene_sets import enrichment
from genespan.linear_models.structure import Structure
from genespan.matrix import Expression

METHODS = {
    "counts": "moderated t on TMM-normalised log counts with voom weights",
    "abundance": "moderated t on log2 abundances, with a trend in the prior variance",
    "transformed": "moderated t on the values as given",
}


@dataclass(frozen=True)
class ContrastResult:
    genes: pd.DataFrame
    enrichment: pd.DataFrame
    summary: ContrastSummary


def _summary(
    comparison: Comparison, evidence: list[Evidence], tested: int, genes: int, method: str
) -> ContrastSummary:
    model, conditions = comparison.model, comparison.conditions
    is_observed = np.any([each.stratum.averaging.sum(0) for each in evidence], axis=0)
    counts = (conditions.weights[comparison.used] != 0) & is_observed[model.row_of_sample]
    is_test, units = conditions.is_test[comparison.used], model.unit_of_row[model.row_of_sample]
    test, reference = units[counts & is_test], units[counts & ~is_test]
    pairing = "paired" if evidence[0].stratum.is_paired else "unpaired"
    return ContrastSummary(
        test_samples=len(test),
        reference_samples=len(reference),
        test_units=len(np.unique(test)),
        reference_units=len(np.unique(reference)),
        pairing="partly paired" if len(evidence) > 1 else pairing,
        terms=tuple(model.nuisance),
        residual_df=sum(each.regression.residual_df for each in evidence),
        tested_genes=tested,
        untested_genes=genes - tested,
        method=method,
    )


def _no_genes(name: str, values: str) -> InputError:
    return InputError(
        f"`contrasts.{name}` has no gene that is expressed, and varies, in enough samples to be "
        f"tested. Check that the matrix holds `values: {values}`, or compare more samples."
    )


def fit_contrast(
    name: str,
    contrast: Contrast,
    expression: Expression,
    structure: Structure,
    values: str,
    gene_sets: dict[str, pd.Index],
) -> ContrastResult:
    """Test every expressed gene, and every gene set on the genes' t statistics.

    `expression` is as it was read: not normalised, transformed or corrected for batch.
    `values` says what it holds: counts, abundance or transformed.
    """
    comparison = plan_comparison(name, contrast, expression.samples, structure)
    expressed = expressed_values(expression.matrix, comparison, values)
    if not len(expressed.genes):
        raise _no_genes(name, values)
    evidence = comparison.evidence()
    strata = fit_strata(evidence, expressed.logs)
    means = gene_means(expressed.logs.values)
    estimates = moderated_estimates(strata, means if values == "abundance" else None)
    tested = np.flatnonzero(estimates.variance > 0)
    if not len(tested):
        raise _no_genes(name, values)

    ids = expression.genes.index[expressed.genes[tested]]
    t = estimates.change[tested] / np.sqrt(estimates.variance[tested])
    p_values = 2 * special.stdtr(estimates.df[tested], -np.abs(t))
    genes = pd.DataFrame(
        {
            "gene": ids,
            "log2_fold_change": estimates.change[tested],
            "mean_expression": means[tested],
            "t": t,
            "p_value": p_values,
            "q_value": stats.false_discovery_control(p_values),
        }
    )
    residuals = np.empty((0, len(tested)))
    if gene_sets:
        fullest = max(strata, key=lambda stratum: stratum.evidence.regression.residual_df)
        residuals = fullest.independent_residuals()[:, tested]
    genes = genes.iloc[np.lexsort((-np.abs(t), p_values))].reset_index(drop=True)
    return ContrastResult(
        with_symbols(genes, expression.genes),
        enrichment(pd.DataFrame({name: t}, ids), gene_sets, residuals),
        _summary(comparison, evidence, len(tested), len(expression.genes), METHODS[values]),
    )
