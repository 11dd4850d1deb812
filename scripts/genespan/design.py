"""The roles that the config gives to sample annotations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.names import find_column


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


def holdout_groups(samples: pd.DataFrame, roles: Roles) -> np.ndarray:
    """Codes of the samples that must be held out together: a group, or else a series."""
    codes, _ = pd.factorize(roles.column("group" if roles.group else "series", samples))
    alone = codes < 0
    codes[alone] = codes.max() + 1 + np.arange(alone.sum())
    return codes
