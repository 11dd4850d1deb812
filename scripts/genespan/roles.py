"""The roles that the config gives to sample annotations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed
from genespan.names import column_position, find_column, header_key

# Where several files make one dataset, this annotation says which a sample came from.
FILE_ANNOTATION = "file"
# What a `target` or a `perturbation` says of a sample that was left alone, as a `plain_word`.
CONTROLS = {"control", "ctrl", "wildtype", "wt", "none", "nontargeting", "nt", "ntc"}
LIST_ROLES = ("protect", "technical", "covariates")


def plain_word(text: object) -> str:
    return "" if pd.isna(text) else header_key(str(text))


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
    technical: Sequence[str] = ()
    covariates: Sequence[str] = ()

    def column(self, role: str, samples: pd.DataFrame) -> pd.Series:
        """The annotation in a role; all empty where the role is not set."""
        name = getattr(self, role)
        if name is None:
            return pd.Series(np.nan, index=samples.index, dtype=object)
        return find_column(samples, name, f"design.{role}")

    def listed(self, role: str, samples: pd.DataFrame) -> list[pd.Series]:
        """The annotations in a role that takes several."""
        return [find_column(samples, name, f"design.{role}") for name in getattr(self, role) or ()]

    def names(self) -> list[str]:
        """The columns whose values say what a sample is. Those in lists only describe it."""
        return [name for role, name in asdict(self).items() if name and role not in LIST_ROLES]

    def columns(self, samples: pd.DataFrame) -> list[str]:
        """The same, as the annotations spell them."""
        return [samples.columns[column_position(name, samples.columns)] for name in self.names()]

    def check(self, samples: pd.DataFrame) -> None:
        """Stop early at a role whose column is not there, or is ambiguous."""
        for role in sorted(asdict(self).keys() - {*LIST_ROLES}):
            self.column(role, samples)
        for role in ("series", "batch", "group"):
            labels = pd.Series(self.column(role, samples).dropna().unique()).astype(str)
            if len(alike := labels[labels.str.casefold().duplicated(keep=False)]):
                raise InputError(
                    f"`design.{role}` has labels that differ only in letter case: "
                    f"{listed(alike)}. Spell them alike, or rename one."
                )
        for role in LIST_ROLES:
            self.listed(role, samples)

    def known_batches(self, annotations: Sequence[pd.DataFrame]) -> pd.Series:
        """New samples' batches, from the first table that has them. The last has every sample."""
        batches = pd.Series(np.nan, index=annotations[-1].index, dtype=object)
        for table in reversed(annotations):
            with suppress(InputError):
                batches.update(self.column("batch", table).astype(object))
        return batches
