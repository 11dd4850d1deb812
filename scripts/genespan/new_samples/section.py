"""What the report says of the new samples."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from genespan.errors import listed
from genespan.labels import counted
from genespan.preprocess.recipe import MOST_MISSING_SHARE
from genespan.report.analysis import Analysis
from genespan.report.section import Section


def _findings(fit: pd.DataFrame, analysed: int) -> Iterator[str]:
    yield f"{counted(len(fit), 'new sample')} placed on the components."
    if len(odd := fit.index[fit["unlike_training"]]):
        yield f"Unlike the training data: {listed(odd)}."
    else:
        yield "None is unlike the training data."
    if len(empty := fit.index[fit["missing_genes"] > MOST_MISSING_SHARE * analysed]):
        yield f"Too many values are missing to place these: {listed(empty)}."


def sections(analysis: Analysis) -> Iterator[Section]:
    if "pca" not in analysis.plan.steps:
        return
    analysed = analysis.results.preprocess.summary["analysed"]
    fit = analysis.listing("Fit, worst first", "new_samples/fit.tsv", "-residual")
    yield Section(
        anchor="new_samples",
        title="New samples",
        findings=list(_findings(analysis.results.new_samples.fit, analysed)),
        note="Ratios compare a new sample with a typical held-out training sample, so 1 is usual.",
        listings=[replace(fit, is_open=True)],
        exported=["new_samples/pca_scores.tsv"],
    )
