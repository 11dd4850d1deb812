"""The roles that the config gives to sample annotations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed
from genespan.names import column_position, find_column

# Where several files make one dataset, this annotation says which a sample came from.
FILE_ANNOTATION = "file"
MOST_CODED_LEVELS = 12


def is_factor(column: pd.Series) -> bool:
    """Labels, or a few repeated whole numbers, as batches are often coded."""
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return True
    values = column.dropna().to_numpy(dtype=float)
    levels = len(np.unique(values))
    return levels <= min(MOST_CODED_LEVELS, len(values) / 2) and bool((values % 1 == 0).all())


def is_informative(column: pd.Series) -> bool:
    """It varies, and is not a name for nearly every sample."""
    levels, present = column.nunique(), column.count()
    return levels > 1 and present > 2 and (levels <= 0.7 * present or not is_factor(column))


@dataclass(frozen=True)
class Roles:
    """The `design` block: for each role, a column of the sample sheet."""

    series: str | None = None
    time: str | None = None
    target: str | None = None
    perturbation: str | None = None
    batch: str | None = None
    protect: Sequence[str] | None = None
    group: str | None = None
    label: str | None = None

    def column(self, role: str, samples: pd.DataFrame) -> pd.Series:
        """The annotation in a role; all empty where the role is not set."""
        name = getattr(self, role)
        if name is None:
            return pd.Series(np.nan, index=samples.index, dtype=object)
        return find_column(samples, name, f"design.{role}")

    def names(self) -> list[str]:
        """The columns whose values say what a sample is. Protected ones only describe it."""
        return [name for role, name in asdict(self).items() if name and role != "protect"]

    def columns(self, samples: pd.DataFrame) -> list[str]:
        """The same, as the annotations spell them."""
        return [samples.columns[column_position(name, samples.columns)] for name in self.names()]

    def check(self, samples: pd.DataFrame) -> None:
        """Stop early at a role whose column is not there, or is ambiguous."""
        for role in sorted(asdict(self).keys() - {"protect"}):
            self.column(role, samples)
        for role in ("series", "batch", "group"):
            labels = pd.Series(self.column(role, samples).dropna().unique()).astype(str)
            if len(alike := labels[labels.str.casefold().duplicated(keep=False)]):
                raise InputError(
                    f"`design.{role}` has labels that differ only in letter case: "
                    f"{listed(alike)}. Spell them alike, or rename one."
                )
        for name in self.protect or ():
            find_column(samples, name, "design.protect")

    def known_batches(self, annotations: Sequence[pd.DataFrame]) -> pd.Series:
        """New samples' batches, from the first table that has them. The last has every sample."""
        batches = pd.Series(np.nan, index=annotations[-1].index, dtype=object)
        for table in reversed(annotations):
            with suppress(InputError):
                batches.update(self.column("batch", table).astype(object))
        return batches


@dataclass(frozen=True)
class Design:
    """The sample annotations under their roles."""

    samples: pd.DataFrame
    roles: Roles = field(default_factory=Roles)

    def column(self, role: str) -> pd.Series:
        return self.roles.column(role, self.samples)

    @property
    def factors(self) -> tuple[str, ...]:
        """The columns that hold labels, even where those are numbers."""
        roles = (
            role for role in ("series", "batch", "group", "label") if getattr(self.roles, role)
        )
        return tuple(str(self.column(role).name) for role in roles)

    @cached_property
    def holdout_groups(self) -> np.ndarray:
        """Codes of the samples that must be held out together: a group, or else a series."""
        codes, _ = pd.factorize(self.column("group" if self.roles.group else "series"))
        alone = codes < 0
        codes[alone] = codes.max() + 1 + np.arange(alone.sum())
        return codes
