"""The preprocessing steps in order, with an account of every gene and sample."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.account import record
from genespan.centre import most_variable
from genespan.design import Design
from genespan.errors import InputError, listed
from genespan.log import log
from genespan.matrix import Expression, Matrix, gene_moments
from genespan.preprocess.batch import fit_batch_effects
from genespan.preprocess.profile import Profile, check_values
from genespan.preprocess.recipe import MOST_MISSING_SHARE, Recipe, fill_gaps, merge_repeats
from genespan.preprocess.settings import PreprocessSettings
from genespan.preprocess.transform import DESCRIPTIONS, are_cells, choose_method, fit_transform
from genespan.roles import Roles

MOST_MISSING_IN_SAMPLE = 0.5
CONSTANT = 1e-24


@dataclass(frozen=True)
class Preprocessing:
    expression: Expression
    recipe: Recipe
    sample_fates: pd.DataFrame
    gene_fates: pd.DataFrame
    design: Design
    are_cells: bool

    def summary(self) -> dict:
        matrix, method = self.expression.matrix, self.recipe.transform.method
        detected = self.sample_fates["detected"].sum()
        return {
            "samples": matrix.n_samples,
            "genes": matrix.n_genes,
            "stored": detected if matrix.is_sparse else matrix.n_samples * matrix.n_genes,
            "analysed": self.expression.genes["highly_variable"].sum(),
            "groups": len(np.unique(self.design.holdout_groups)),
            "protected": [term.column.name for term in self.design.protected],
            "are_cells": self.are_cells,
            "normalisation": method,
            "description": DESCRIPTIONS[method],
            "sample_fates": self.sample_fates["fate"].value_counts().to_dict(),
            "gene_fates": self.gene_fates["fate"].value_counts().to_dict(),
        }


def _sample_fates(names: pd.Index, profile: Profile, values: str) -> pd.DataFrame:
    fate = np.full(len(names), "kept", dtype=object)
    if values != "transformed":
        fate[profile.sample_detected == 0] = "dropped: all zero"
    # Genes that no sample measures say nothing about any one sample.
    usual = profile.sample_missing.min()
    measurable = max(len(profile.gene_total) - usual, 1)
    fate[(profile.sample_missing - usual) / measurable > MOST_MISSING_IN_SAMPLE] = (
        "dropped: missing"
    )
    for reason in sorted(set(fate) - {"kept"}):
        log.warning(f"Samples {reason}: {listed(names[fate == reason])}.")
    if (fate == "kept").sum() < 2:
        raise InputError(
            f"{(fate == 'kept').sum()} sample with values is too few to compare. Add samples, "
            "or set `samples_in_rows: true` if the table is transposed."
        )
    columns = {"total": profile.sample_total, "detected": profile.sample_detected}
    return pd.DataFrame({"fate": fate, **columns, "missing": profile.sample_missing}, index=names)


def _raw_spread(matrix: Matrix) -> np.ndarray:
    """Each gene's range. Size factors would otherwise make a constant count vary."""
    extremes = list(matrix.each(lambda b, _: (np.fmin.reduce(b), np.fmax.reduce(b))))
    lows, highs = zip(*extremes, strict=True)
    return np.fmax.reduce(highs) - np.fmin.reduce(lows)


def _gene_fates(
    read: pd.DataFrame, codes: np.ndarray, fate: np.ndarray, **columns: np.ndarray
) -> pd.DataFrame:
    table = read.assign(
        fate=fate[codes], **{name: values[codes] for name, values in columns.items()}
    )
    table.loc[read.index.duplicated(), "fate"] = "merged"
    dates = read.index[read.index.str.fullmatch(r"\d{1,2}-(Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d.*")]
    if len(dates):
        log.warning(f"A spreadsheet has turned gene names into dates: {listed(dates)}.")
    return table


def preprocess(
    read: Expression, profile: Profile, roles: Roles, settings: PreprocessSettings
) -> Preprocessing:
    values = settings.values
    check_values(profile, values, settings.has_equations)
    sample_fates = _sample_fates(read.samples.index, profile, values)
    rows = np.flatnonzero(sample_fates["fate"] == "kept")
    merged, codes = merge_repeats(read, values)
    raw, samples = merged.matrix.samples(rows), read.samples.iloc[rows]

    method = choose_method(profile, values, settings.normalisation)
    log.info(f"Normalisation: {method} ({DESCRIPTIONS[method]}).")
    gene_totals = np.bincount(codes, profile.gene_total)
    transform, factors = fit_transform(raw, method, profile.sample_total[rows], gene_totals)
    sample_fates["size_factor"] = pd.Series(factors, index=samples.index)
    matrix = transform.apply(raw)

    fate = np.full(matrix.n_genes, "kept", dtype=object)
    missing = np.zeros(matrix.n_genes, dtype=int)
    if profile.sample_missing[rows].any():
        array = matrix.to_array()
        missing = np.isnan(array).sum(0)
        present_means = np.nansum(array, axis=0) / np.maximum(len(rows) - missing, 1)
        matrix = fill_gaps(Matrix.of(array), present_means)
    means, variances = gene_moments(matrix)
    fate[variances <= CONSTANT * means**2] = "dropped: constant"
    if not raw.is_sparse:
        fate[_raw_spread(raw) == 0] = "dropped: constant"
    fate[missing > MOST_MISSING_SHARE * len(rows)] = "dropped: missing"
    kept = np.flatnonzero(fate == "kept")
    if not len(kept):
        raise InputError("every gene is constant or mostly missing, so nothing can be analysed.")
    matrix, fill, means, variances = matrix.genes(kept), means[kept], means[kept], variances[kept]

    design, effects = Design(samples, roles), None
    ungrouped = samples.index[design.lacks_unit]
    if entry := record("sample", ungrouped, "left out of annotation tests", "no `design.group`"):
        log.warning(str(entry))
    if roles.batch:
        effects = fit_batch_effects(matrix, design)
        matrix = effects.remove(matrix, design.column("batch"))
        means, variances = gene_moments(matrix)

    chosen = np.isin(np.arange(len(kept)), most_variable(variances, settings.top_genes))
    genes = merged.genes.iloc[kept].assign(mean=means, variance=variances, highly_variable=chosen)
    analysed = np.isin(np.arange(len(fate)), kept[chosen])
    return Preprocessing(
        Expression(matrix, samples, genes),
        Recipe(values, merged.genes, transform, kept, fill, effects),
        sample_fates,
        _gene_fates(read.genes, codes, fate, missing=missing, highly_variable=analysed),
        design,
        are_cells(profile, values, settings.normalisation),
    )
