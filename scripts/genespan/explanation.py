"""What axes follow: sample annotations, and gene sets. Serves components and latent units."""

from dataclasses import dataclass

import pandas as pd

from genespan.axis_tests import annotation_associations, enrichment
from genespan.design import Design
from genespan.preprocess.batch import batch_covariates


@dataclass(frozen=True)
class Explanation:
    associations: pd.DataFrame
    enrichment: pd.DataFrame


def explain_axes(
    scores: pd.DataFrame, weights: pd.DataFrame, design: Design, gene_sets: dict[str, pd.Index]
) -> Explanation:
    """`scores` are samples by axes, and `weights` genes by axes."""
    covariates = batch_covariates(design.samples, design.roles)
    tests = annotation_associations(scores, design.samples, design.factors, covariates)
    return Explanation(tests, enrichment(weights, gene_sets))
