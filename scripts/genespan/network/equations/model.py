"""Observed points, and which of them are rows of dX/dt = J·X + B."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

FEWEST_ROWS = 4


@dataclass(frozen=True)
class Equations:
    """Observed points, and how they link up.

    A point is a steady state, or the mean of a series' replicates at one time. A point with
    measured rates is an equation; so is a steady state; so is the step from `previous` to a point.
    A gene's own equation does not hold where `push` is non-zero.
    """

    genes: pd.DataFrame
    regulators: np.ndarray
    states: np.ndarray
    rates: np.ndarray | None
    stimuli: np.ndarray | None
    series: np.ndarray
    time: np.ndarray
    previous: np.ndarray
    push: sparse.csc_array
    control: np.ndarray
    group: np.ndarray
    is_abundance: bool

    @property
    def rows(self) -> np.ndarray:
        """The points that are equations: all but the first of each series."""
        return np.flatnonzero((self.series < 0) | (self.previous >= 0))

    @property
    def before(self) -> np.ndarray:
        """Each point's predecessor, or the point itself where it has none."""
        return np.where(self.previous >= 0, self.previous, np.arange(len(self.previous)))

    @property
    def step(self) -> np.ndarray:
        return self.time - self.time[self.before]

    def summary(self) -> dict:
        return {
            "targets": len(self.genes),
            "regulators": len(self.regulators),
            "equations": len(self.rows),
            "time_steps": int(np.sum(self.previous >= 0)),
            "perturbed_genes": int(np.count_nonzero(np.diff(self.push.indptr))),
        }

    def perturbed_points(self, gene: int) -> np.ndarray:
        return self.push.indices[self.push.indptr[gene] : self.push.indptr[gene + 1]]

    def perturbed_rows(self, gene: int) -> np.ndarray:
        """Positions in `rows` where the gene's own equation does not hold."""
        points = self.perturbed_points(gene)
        return np.flatnonzero(np.isin(self.rows, points)) if len(points) else points

    def regulator_position(self, gene: int) -> int:
        """Where a gene stands among the regulators, or -1."""
        position = int(np.searchsorted(self.regulators, gene))
        found = position < len(self.regulators) and self.regulators[position] == gene
        return position if found else -1

    def take(self, points: np.ndarray) -> "Equations":
        """Some points only. A step whose start is left out is no longer an equation."""
        position = np.full(len(self.states) + 1, -1)
        position[points] = np.arange(len(points))
        return replace(
            self,
            states=self.states[points],
            rates=None if self.rates is None else self.rates[points],
            stimuli=None if self.stimuli is None else self.stimuli[points],
            series=self.series[points],
            time=self.time[points],
            previous=position[self.previous[points]],
            push=self.push[points],
            control=self.control[points],
            group=self.group[points],
        )
