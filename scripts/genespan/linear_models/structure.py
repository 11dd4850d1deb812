"""What a test must know of an experiment besides the thing that it tests."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Structure:
    """Each member has an entry for each sample, in the order of the matrix.

    `units` are codes of the independent units; a sample without a group has one of its own.
    A numeric covariate is a slope, unless its dtype is categorical. Gaps are allowed.
    """

    units: np.ndarray
    batch: pd.Series | None = None
    covariates: list[pd.Series] = field(default_factory=list)
    are_cells: bool = False

    def of_samples(self, chosen: np.ndarray) -> Self:
        """The structure of the samples that a mask chooses."""
        if chosen.all():
            return self
        return replace(
            self,
            units=self.units[chosen],
            batch=None if self.batch is None else self.batch[chosen],
            covariates=[covariate[chosen] for covariate in self.covariates],
        )

    def without(self, name: object) -> Self:
        """The same, with no adjustment for the named annotation."""
        return replace(
            self,
            batch=None if self.batch is None or self.batch.name == name else self.batch,
            covariates=[covariate for covariate in self.covariates if covariate.name != name],
        )

    def without_nested_batch(self) -> Self:
        """A batch that lies inside one unit is part of that unit's own variation."""
        if self.batch is not None and is_nested(self.batch, self.units):
            return replace(self, batch=None)
        return self


def is_nested(inner: pd.Series | np.ndarray, outer: pd.Series | np.ndarray) -> bool:
    """Whether each label of `inner` occurs with only one label of `outer`."""
    inner_codes, outer_codes = pd.factorize(inner)[0], pd.factorize(outer)[0]
    labelled = inner_codes >= 0
    inner_codes, outer_codes = inner_codes[labelled], outer_codes[labelled]
    partner = np.empty(len(inner_codes), dtype=int)
    partner[inner_codes] = outer_codes
    return bool((partner[inner_codes] == outer_codes).all())
