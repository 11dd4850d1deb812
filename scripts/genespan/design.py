"""The experiment's design: the one reading of the sample sheet that tests, nulls and splits ask."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genespan.errors import InputError
from genespan.linear_models.batches import BatchModel
from genespan.linear_models.columns import design_columns, is_factor
from genespan.linear_models.structure import Structure
from genespan.roles import CONTROLS, Roles, plain_word
from genespan.targets import target_genes

MOST_DESIGN_VALUES = 200_000_000
# A batch with fewer samples than there are folds cannot be corrected from the training ones alone.
SMALL_BATCH = 5
FEWEST_GROUPS = 3
MANY_IN_GROUP = 10


@dataclass(frozen=True)
class Term:
    """An annotation in a linear model, as labels or as a slope."""

    column: pd.Series
    is_factor: bool

    def as_covariate(self) -> pd.Series:
        return self.column.astype("category") if self.is_factor else self.column


def _codes(labels: pd.Series) -> np.ndarray:
    """A sample without a label gets a code of its own."""
    codes, _ = pd.factorize(labels)
    alone = codes < 0
    codes[alone] = codes.max() + 1 + np.arange(alone.sum())
    return codes


def _is_control(labels: pd.Series) -> pd.Series:
    return labels.isin([label for label in labels.unique() if plain_word(label) in CONTROLS])


def _joined(groups: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Groups that keep both kinds whole, unless that leaves too few to hold one out."""
    links = np.ones(len(groups)), (groups, groups.max() + 1 + others)
    size = groups.max() + others.max() + 2
    _, components = connected_components(sparse.coo_array(links, (size, size)), directed=False)
    joined = pd.factorize(components[groups])[0]
    sizes = np.bincount(joined)
    is_usable = len(sizes) >= FEWEST_GROUPS and sizes.max() <= len(groups) / 2
    return joined if is_usable and len(sizes) <= groups.max() else groups


@dataclass(frozen=True)
class Design:
    """The sample annotations under their roles."""

    samples: pd.DataFrame
    roles: Roles = field(default_factory=Roles)

    def column(self, role: str) -> pd.Series:
        return self.roles.column(role, self.samples)

    def take(self, rows: np.ndarray) -> Self:
        """The design of some samples, in increasing order."""
        is_all = len(rows) == len(self.samples)
        return self if is_all else type(self)(self.samples.iloc[rows], self.roles)

    @property
    def factors(self) -> tuple[str, ...]:
        """The columns that hold labels, even where those are numbers."""
        roles = (
            role for role in ("series", "batch", "group", "label") if getattr(self.roles, role)
        )
        return tuple(str(self.column(role).name) for role in roles)

    @property
    def unit_column(self) -> pd.Series:
        return self.column("group" if self.roles.group else "series")

    @cached_property
    def units(self) -> np.ndarray:
        """Codes of what was sampled independently: groups, or else series, or else samples."""
        return _codes(self.unit_column)

    @cached_property
    def lacks_unit(self) -> np.ndarray:
        """Cells without a `group` among groups of many: they are of some group, but which?."""
        groups = self.column("group")
        return (groups.isna() & (groups.count() > MANY_IN_GROUP * groups.nunique())).to_numpy()

    def structure(self, are_cells: bool = False) -> Structure:
        """What a test must allow for."""
        batch = self.column("batch") if self.roles.batch else None
        covariates = self.roles.listed("covariates", self.samples)
        return Structure(self.units, batch, covariates, are_cells)

    @cached_property
    def is_marked_control(self) -> np.ndarray:
        return _is_control(self.column("perturbation")).to_numpy()

    @cached_property
    def targets(self) -> pd.Series:
        """As text; empty for a sample that `perturbation` marks as a control."""
        labels = self.column("target").astype(object).map(str, na_action="ignore")
        return labels.mask(self.is_marked_control)

    def genes_of_targets(self, genes: pd.DataFrame) -> dict[str, list[int]]:
        return target_genes(self.targets.dropna().unique(), genes, any(self.is_marked_control))

    def perturbed(self, genes: pd.DataFrame) -> sparse.csr_array:
        """Samples by `genes`: 1 where the experimenter set that gene's level."""
        codes, labels = pd.factorize(self.targets)
        genes_of = self.genes_of_targets(genes)
        of_label = sparse.lil_array((len(labels) + 1, len(genes)))  # the last row is for no target
        for row, label in enumerate(labels):
            of_label[row, [gene for gene in genes_of[label] if gene >= 0]] = 1
        return of_label.tocsr()[codes]

    @cached_property
    def holdout_groups(self) -> np.ndarray:
        """Codes of the samples that are held out together, so that none has a twin in training.

        Twins are of one unit, have the same gene perturbed, or share a small batch's correction.
        """
        groups = self.units
        if self.roles.target:
            labels = self.targets.mask(_is_control(self.targets)).map(
                str.casefold, na_action="ignore"
            )
            groups = _joined(groups, _codes(labels))
        if self.roles.batch:
            batches = pd.Series(_codes(self.column("batch")))
            is_small = batches.map(batches.value_counts()) < SMALL_BATCH
            groups = _joined(groups, _codes(batches.where(is_small)))
        return groups

    def _batch_model(self, terms: list[Term]) -> BatchModel:
        count = len(self.samples)
        width = sum(term.column.nunique() if term.is_factor else 1 for term in terms)
        if width * count > MOST_DESIGN_VALUES:
            raise InputError(
                f"protecting {width:,} groups in {count:,} samples is over the limit of "
                f"{MOST_DESIGN_VALUES:,} values. Protect fewer columns, or drop `design.batch`."
            )
        columns = (design_columns(term.column, term.is_factor) for term in terms)
        return BatchModel.of(self.column("batch"), np.hstack([np.ones((count, 1)), *columns]))

    def hides_batch(self, term: Term) -> bool:
        """Whether the batch cannot be told apart from this term."""
        return self._batch_model([term]).is_confounded

    @cached_property
    def protected(self) -> list[Term]:
        """The effects that batch removal keeps.

        Series and covariates yield where they cannot be kept, as when the batch is the donor.
        """
        if not self.roles.batch:
            return []
        roles = [role for role in ("time", "target", "perturbation") if getattr(self.roles, role)]
        terms = [Term(self.column(r), r != "time" or is_factor(self.column(r))) for r in roles]
        terms += [Term(c, is_factor(c)) for c in self.roles.listed("protect", self.samples)]
        wished = [Term(self.column("series"), True)] if self.roles.series else []
        wished += [
            Term(column, not pd.api.types.is_numeric_dtype(column))
            for column in self.roles.listed("covariates", self.samples)
        ]
        return terms + [term for term in wished if not self.hides_batch(term)]

    @cached_property
    def batch_model(self) -> BatchModel | None:
        return self._batch_model(self.protected) if self.roles.batch else None

    @property
    def degrees_of_freedom(self) -> int:
        """What centring and batch removal leave of the samples."""
        return self.batch_model.degrees_of_freedom if self.batch_model else len(self.samples) - 1

    @cached_property
    def _shared_units(self) -> list[np.ndarray]:
        """The samples of each unit that has several."""
        order, sizes = np.argsort(self.units, kind="stable"), np.bincount(self.units)
        return [rows for rows in np.split(order, np.cumsum(sizes)[:-1]) if len(rows) > 1]

    def unit_means(self, values: np.ndarray) -> np.ndarray:
        """For each sample, the mean of its unit; 0 for a sample that is a unit by itself."""
        means = np.zeros_like(values)
        for rows in self._shared_units:
            means[rows] = values[rows].mean(0)
        return means

    def shuffled(self, centred: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Genes that follow nothing, but are as alike within units, and as corrected, as these.

        Samples swap places only within a unit, or with others that are a unit by themselves; the
        mean of a larger unit takes a random sign.
        """
        null = np.empty_like(centred)
        is_alone = np.bincount(self.units)[self.units] == 1
        null[is_alone] = rng.permuted(centred[is_alone], axis=0)
        for rows in self._shared_units:
            mean = centred[rows].mean(0)
            signs = rng.choice([-1, 1], len(mean))
            null[rows] = rng.permuted(centred[rows], axis=0) + (signs - 1) * mean
        if self.batch_model:
            null = self.batch_model.corrected(null).astype(centred.dtype)
        null -= null.mean(0)
        return null
