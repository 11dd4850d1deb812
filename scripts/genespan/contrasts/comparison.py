"""How a contrast will be tested, or why it cannot be. This needs the annotations only."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genespan.contrasts.conditions import Conditions, find_conditions
from genespan.contrasts.settings import Contrast
from genespan.errors import InputError, listed
from genespan.linear_models.least_squares import Regression, regression_of
from genespan.linear_models.model import (
    Model,
    Stratum,
    build_model,
    paired_stratum,
    row_stratum,
    unit_stratum,
)
from genespan.linear_models.structure import Structure


@dataclass(frozen=True)
class Evidence:
    """A stratum in which the contrast can be tested."""

    stratum: Stratum
    regression: Regression


@dataclass(frozen=True)
class Comparison:
    """`used` marks the samples in the model. `contrast` weighs the columns of its term."""

    conditions: Conditions
    used: np.ndarray
    model: Model
    contrast: np.ndarray

    @property
    def smallest_condition(self) -> int:
        """The fewest rows that one of the compared conditions has."""
        return round(self.model.term.sum(0)[self.contrast != 0].min())

    def evidence(self) -> list[Evidence]:
        """The pairs, and the units' means if some unit has no pair. Empty if neither will do."""
        model = self.model
        is_compared = model.term @ np.abs(self.contrast) > 0
        has_unpaired = (np.bincount(model.unit_of_row[is_compared]) == 1).any()
        found = self._testable(paired_stratum(model))
        if has_unpaired or not found:
            found += self._testable(unit_stratum(model))
        return found

    def _testable(self, stratum: Stratum) -> list[Evidence]:
        regression = regression_of(stratum, self.contrast)
        return [Evidence(stratum, regression)] if regression.is_testable else []

    def without(self, names: frozenset[str] | set[str]) -> "Comparison":
        return replace(self, model=self.model.without(names))

    def is_aliased(self) -> bool:
        return regression_of(row_stratum(self.model), self.contrast).contrast is None


def _comparison(conditions: Conditions, used: np.ndarray, structure: Structure) -> Comparison:
    codes = pd.Series(conditions.codes[used])
    model = build_model(codes, True, structure.of_samples(used).without_nested_batch())
    contrast = conditions.weights[used][~codes.duplicated()].astype(float)
    comparison = Comparison(conditions, used, model, contrast)
    # Donors mixed over many lanes leave more lanes than rows, but the lanes favour no row.
    if model.evenly_spread and not comparison.evidence():
        return comparison.without(model.evenly_spread)
    return comparison


def _cell_units(structure: Structure) -> np.ndarray:
    """Cells' groups or, where they have none, their batches. A cell with neither gets -1."""
    units = pd.factorize(structure.units)[0]
    is_grouped = np.bincount(units)[units] > 1
    if not is_grouped.any() and structure.batch is not None:
        return pd.factorize(structure.batch)[0]
    return np.where(is_grouped, units, -1)


def _refusal(name: str, comparison: Comparison, structure: Structure) -> InputError:
    terms = set(comparison.model.nuisance)
    if not comparison.without(terms).evidence():
        if structure.are_cells:
            return _too_few_groups(name)
        return InputError(
            f"`contrasts.{name}` has no replication, so nothing shows how much genes vary by "
            "chance. It needs two independent samples in at least one condition, or two pairs; "
            "samples of one `design.group` or `design.series` in one condition count once. "
            "Add replicates or, if those samples are independent, point `design.group` at a column "
            "that tells them apart."
        )
    if not comparison.is_aliased():
        return InputError(
            f"`contrasts.{name}` has no replication left after adjusting for "
            f"{listed(sorted(terms))}. Add samples, or take terms out of `design.batch` or "
            "`design.covariates`."
        )
    culprits = {term for term in terms if comparison.without(terms - {term}).is_aliased()} or terms
    batch = None if structure.batch is None else str(structure.batch.name)
    described = " and ".join(
        f"the batch '{term}' (`design.batch`)"
        if term == batch
        else f"the covariate '{term}' (`design.covariates`)"
        for term in sorted(culprits)
    )
    return InputError(
        f"`contrasts.{name}` is confounded with {described}: no model can tell their effects "
        "apart. Add samples in which they vary separately, or remove that setting and read the "
        "result as the sum of both effects."
    )


def _too_few_groups(name: str) -> InputError:
    return InputError(
        f"`contrasts.{name}` has no replication: cells of one sample are not independent, so "
        "they count once. Set `design.group` to the column that names each cell's donor or "
        "sample. At least one condition needs two of them."
    )


def plan_comparison(
    name: str, contrast: Contrast, samples: pd.DataFrame, structure: Structure
) -> Comparison:
    conditions = find_conditions(name, contrast, samples)
    used, is_compared = conditions.codes >= 0, conditions.weights != 0
    if structure.are_cells:
        structure = replace(structure, units=_cell_units(structure))
        used &= structure.units >= 0
        if not np.isin(conditions.codes[is_compared], conditions.codes[used]).all():
            raise _too_few_groups(name)
    comparison = _comparison(conditions, used, structure)
    # Other conditions help to estimate the variance if they have units of their own. Inside a
    # unit they mislead: near time points differ less than far ones, so no one variance fits.
    is_other = used & ~is_compared
    if is_other.any() and comparison.model.rows_of_unit.max() > 1:
        alone = _comparison(conditions, used & is_compared, structure)
        if alone.evidence():
            return alone
    if not comparison.evidence():
        raise _refusal(name, comparison, structure)
    return comparison


def check_contrast(
    name: str, contrast: Contrast, samples: pd.DataFrame, structure: Structure
) -> None:
    """Stop early at a missing column or level, at confounding, or at a lack of replication."""
    plan_comparison(name, contrast, samples, structure)
