"""The model that tests one term under a structure. Contrasts and annotation tests share it.

Samples of one unit with one value of the term are pooled into a row, so they never count as
replicates. The rows hold two kinds of evidence, each with its own variance: differences inside
units (the paired stratum), and differences between the units' means (the unit stratum).
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.linear_models.structure import Structure

# A term that keeps less of its variance than this after pooling is spread evenly over the rows.
EVENLY_SPREAD = 0.05


@dataclass(frozen=True)
class Model:
    """`term` and each named `nuisance` term are columns, with a row for each pool of samples."""

    row_of_sample: np.ndarray
    unit_of_row: np.ndarray
    term: sparse.csr_array
    nuisance: dict[str, sparse.csr_array]
    evenly_spread: frozenset[str]

    @property
    def rows_of_unit(self) -> np.ndarray:
        return np.bincount(self.unit_of_row)

    def without(self, names: frozenset[str] | set[str]) -> "Model":
        kept = {name: columns for name, columns in self.nuisance.items() if name not in names}
        return replace(self, nuisance=kept)


@dataclass(frozen=True)
class Stratum:
    """Independent observations: `averaging @ rows` of a model. Each block has its own baseline."""

    averaging: sparse.csr_array
    blocks: np.ndarray
    term: sparse.csr_array
    nuisance: dict[str, sparse.csr_array]
    is_paired: bool


def indicators(codes: np.ndarray) -> sparse.csr_array:
    """A column for each code, with 1 in the rows that have it."""
    shape = len(codes), codes.max(initial=-1) + 1
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), shape=shape)


def averaging(codes: np.ndarray) -> sparse.csr_array:
    """The matrix that takes the mean of the rows with each code."""
    members = indicators(codes)
    members.data /= np.bincount(codes)[codes]
    return members.T.tocsr()


def term_columns(column: pd.Series, as_factor: bool) -> sparse.csr_array:
    """Indicators of labels, or a standardised slope. Gaps get a mean of their own."""
    if as_factor:
        return indicators(pd.factorize(column, use_na_sentinel=False)[0])
    values = column.to_numpy(dtype=float, na_value=np.nan)
    gaps = ~np.isfinite(values)
    slope = np.zeros(len(values))
    if len(known := values[~gaps]) and np.ptp(known) > 0:
        slope[~gaps] = (known - known.mean()) / known.std()
    return sparse.csr_array(np.column_stack([slope, gaps]) if gaps.any() else slope[:, None])


def nuisance_columns(structure: Structure) -> dict[str, sparse.csr_array]:
    """The batch and the covariates, by name."""
    columns = {}
    for covariate in structure.covariates:
        is_slope = pd.api.types.is_numeric_dtype(covariate)
        columns[str(covariate.name)] = term_columns(covariate, as_factor=not is_slope)
    if structure.batch is not None:
        return {str(structure.batch.name): term_columns(structure.batch, True)} | {
            name: term for name, term in columns.items() if name != structure.batch.name
        }
    return columns


def _is_evenly_spread(
    columns: sparse.csr_array, pooled: sparse.csr_array, pool_sizes: np.ndarray
) -> bool:
    of_mean = np.sum(columns.sum(0) ** 2) / columns.shape[0]
    between_rows = pool_sizes @ pooled.power(2).sum(1) - of_mean
    return bool(between_rows < EVENLY_SPREAD * (np.sum(columns.data**2) - of_mean))


def build_model(term: pd.Series, as_factor: bool, structure: Structure) -> Model:
    """`term` has no gaps. A factor's columns are its levels, in the order of their appearance."""
    units, (values, distinct) = pd.factorize(structure.units)[0], pd.factorize(term)
    row_of_sample, pools = pd.factorize(units.astype(np.int64) * len(distinct) + values)
    unit_of_row = pools // len(distinct)
    columns, nuisance = term_columns(term, as_factor), nuisance_columns(structure)
    if len(pools) == len(term):
        return Model(row_of_sample, unit_of_row, columns, nuisance, frozenset())
    # Pooling is linear, so a row drawn from several batches carries a share of each one's effect.
    pooling, sizes = averaging(row_of_sample), np.bincount(row_of_sample)
    pooled = {name: pooling @ each for name, each in nuisance.items()}
    even = (name for name in pooled if _is_evenly_spread(nuisance[name], pooled[name], sizes))
    return Model(row_of_sample, unit_of_row, pooling @ columns, pooled, frozenset(even))


def _stratum(
    model: Model, means: sparse.csr_array, blocks: np.ndarray, is_paired: bool = False
) -> Stratum:
    nuisance = {name: means @ columns for name, columns in model.nuisance.items()}
    return Stratum(means, blocks, means @ model.term, nuisance, is_paired)


def row_stratum(model: Model) -> Stratum:
    """Every row as if it stood alone: for describing the values, not for testing them."""
    count = len(model.unit_of_row)
    every_row = sparse.eye_array(count, format="csr")
    return Stratum(every_row, np.zeros(count, dtype=int), model.term, model.nuisance, False)


def paired_stratum(model: Model) -> Stratum:
    """The rows of the units that have several, each unit with its own baseline."""
    rows = np.flatnonzero(model.rows_of_unit[model.unit_of_row] > 1)
    chosen = sparse.eye_array(len(model.unit_of_row), format="csr")[rows]
    return _stratum(model, chosen, pd.factorize(model.unit_of_row[rows])[0], is_paired=True)


def unit_stratum(model: Model, only_unpaired: bool = False) -> Stratum:
    """One observation a unit: the mean of its rows."""
    if model.rows_of_unit.max() == 1:
        return row_stratum(model)
    means = averaging(model.unit_of_row)
    if only_unpaired:
        means = means[np.flatnonzero(model.rows_of_unit == 1)]
    return _stratum(model, means, np.zeros(means.shape[0], dtype=int))
