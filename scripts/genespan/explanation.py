"""What axes follow: sample annotations, and gene sets. Serves components and latent units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from genespan.centre import Centring
from genespan.design import Design
from genespan.linear_models.annotations import annotation_tests
from genespan.linear_models.gene_sets import axis_enrichment
from genespan.matrix import Expression, Matrix
from genespan.pca.decomposition import decompose
from genespan.sampling import subsample

SCREENED_COMPONENTS = 50


@dataclass(frozen=True)
class Explanation:
    associations: pd.DataFrame
    enrichment: pd.DataFrame


def _tests(scores: pd.DataFrame, design: Design) -> pd.DataFrame:
    """The batch is tested beyond the protected effects, which stay however they lie in it."""
    samples, structure = design.samples, design.structure()
    if structure.batch is None:
        return annotation_tests(scores, samples, structure, design.factors)
    batch = structure.batch.name
    beyond = replace(structure, covariates=[term.as_covariate() for term in design.protected])
    parts = [
        annotation_tests(scores, samples.drop(columns=batch), structure, design.factors),
        annotation_tests(scores, samples[[batch]], beyond, design.factors),
    ]
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)


def _p_values_of_any_effect(expression: Expression, design: Design, seed: int) -> pd.Series:
    """For each annotation, whether it goes with any component of the variation within batches.

    A correction that protects an effect keeps that effect's estimation error, in every gene. Even
    in pure noise an axis then follows the annotation, so the axis's own test cannot tell.
    """
    rows = subsample(len(design.samples), seed)
    some = design.take(rows)
    assert some.batch_model is not None
    centring = Centring.of_analysed(expression.genes, scale=False)
    within = some.batch_model.within_batches(centring.array(expression.matrix.samples(rows)))
    matrix, genes = Matrix.of(within), within.shape[1]
    identity = Centring(np.arange(genes), np.zeros(genes), np.ones(genes))
    count = min(SCREENED_COMPONENTS, some.degrees_of_freedom)
    scores = decompose(matrix, identity, max(count, 1)).table(matrix, some.samples.index)
    tests = annotation_tests(scores, some.samples, some.structure(), some.factors)
    # The least adjusted p-value is Simes's test of them all.
    return tests.groupby("annotation")["p_value"].agg(lambda p: false_discovery_control(p).min())


def _q_values(tests: pd.DataFrame, design: Design) -> np.ndarray:
    """Benjamini-Hochberg, over all tests or, where samples share units, for each annotation.

    Most axes then follow the units, and those sure findings would pay for false ones elsewhere.
    """
    if tests.empty or pd.Index(design.units).is_unique:
        return false_discovery_control(tests["p_value"].to_numpy(dtype=float))
    families = tests.groupby("annotation")["p_value"]
    return np.minimum(families.transform(false_discovery_control) * families.ngroups, 1).to_numpy()


def associations(
    scores: pd.DataFrame, expression: Expression, design: Design, seed: int
) -> pd.DataFrame:
    known = np.flatnonzero(~design.lacks_unit)
    tests = _tests(scores.iloc[known], design.take(known))
    if design.batch_model and design.protected and len(tests):
        least = tests["annotation"].map(_p_values_of_any_effect(expression, design, seed))
        tests["p_value"] = np.fmax(tests["p_value"], least)
    return tests.assign(q_value=_q_values(tests, design), samples=tests.pop("samples"))


def explain_axes(
    scores: pd.DataFrame,
    expression: Expression,
    design: Design,
    gene_sets: dict[str, pd.Index],
    seed: int,
    rank: int | None = None,
) -> Explanation:
    """`scores` are samples by axes. Those beyond the `rank` are noise, and get no gene sets."""
    signal = scores.iloc[:, :rank]
    return Explanation(
        associations(scores, expression, design, seed),
        axis_enrichment(expression.matrix, expression.genes.index, signal, gene_sets, seed),
    )
