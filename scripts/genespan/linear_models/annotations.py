"""Which sample annotations an axis follows. Serves components and latent units."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from genespan.linear_models.anova import FTest, TooManyLevels, f_test
from genespan.linear_models.columns import is_factor, is_informative
from genespan.linear_models.model import (
    Model,
    averaging,
    build_model,
    paired_stratum,
    row_stratum,
    unit_stratum,
)
from genespan.linear_models.structure import Structure, is_nested
from genespan.log import log

COLUMNS = ["component", "annotation", "test", "effect_size", "p_value", "samples"]


def _structure_for(column: pd.Series, structure: Structure, has_role: bool) -> Structure:
    """Nothing is adjusted for itself, and the units themselves are compared by their samples."""
    is_batch = structure.batch is not None and structure.batch.name == column.name
    structure = structure.without(column.name)
    may_be_units = is_batch or (has_role and is_nested(structure.units, column))
    if may_be_units and is_nested(column, structure.units):
        return replace(structure.without_nested_batch(), units=np.arange(len(column)))
    return structure


def _p_values(model: Model, rows: np.ndarray) -> np.ndarray | None:
    paired = f_test(paired_stratum(model), rows)
    unpaired = f_test(unit_stratum(model, only_unpaired=paired is not None), rows)
    if paired and unpaired:
        # The two tests share no unit, so Fisher's method joins them.
        with np.errstate(divide="ignore"):
            return special.chdtrc(4, -2 * (np.log(paired.p_values) + np.log(unpaired.p_values)))
    test = paired or unpaired
    return test.p_values if test else None


def _test(
    values: np.ndarray, column: pd.Series, as_factor: bool, structure: Structure
) -> FTest | None:
    """The share is of the variance among samples, whatever the units of the test."""
    alone = replace(structure, units=np.arange(len(column)))
    among_samples = f_test(row_stratum(build_model(column, as_factor, alone)), values)
    if among_samples is None or pd.Index(structure.units).is_unique:
        return among_samples
    model = build_model(column, as_factor, structure)
    rows = averaging(model.row_of_sample) @ values
    p_values = _p_values(model, rows)
    if p_values is None and model.evenly_spread:
        p_values = _p_values(model.without(model.evenly_spread), rows)
    return None if p_values is None else FTest(among_samples.share, p_values)


def annotation_tests(
    scores: pd.DataFrame,
    samples: pd.DataFrame,
    structure: Structure,
    factors: Collection[str] = (),
) -> pd.DataFrame:
    """An F-test of each axis against each annotation that can be tested.

    The effect size is the share of the axis's variance that the annotation explains beyond the
    batch and covariates. `factors` are labels even if numeric, and include the units' column.
    """
    every_sample = np.array(scores, dtype=float, order="C")
    every_sample -= every_sample.mean(0)
    tables = []
    for name, column in samples.items():
        if not is_informative(column):
            continue
        # Six donors' ages are no codes, though each is repeated in the donor's samples.
        once_a_unit = ~pd.DataFrame({"unit": structure.units, "value": column.array}).duplicated()
        as_factor = name in factors or is_factor(column[once_a_unit.to_numpy()])
        present = column.notna().to_numpy()
        if not as_factor:
            present = np.isfinite(column.to_numpy(dtype=float, na_value=np.nan))
        values = every_sample
        if not present.all():
            column, values = column[present], values[present]
            values -= values.mean(0)
        adjusted = _structure_for(column, structure.of_samples(present), name in factors)
        try:
            test = _test(values, column, as_factor, adjusted)
        except TooManyLevels:
            log.warning(f"'{name}' is not tested: it and the design have too many levels.")
            continue
        if test:
            kind = "anova" if as_factor else "correlation"
            cells = scores.columns, name, kind, test.share, test.p_values, len(column)
            tables.append(pd.DataFrame(dict(zip(COLUMNS, cells, strict=True))))
    if not tables:
        return pd.DataFrame(columns=COLUMNS).astype({"effect_size": float, "p_value": float})
    return pd.concat(tables, ignore_index=True)
