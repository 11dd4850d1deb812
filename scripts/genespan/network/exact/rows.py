"""The equations as one linear system a target, which both exact methods solve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genespan.network.algebra import NEGLIGIBLE, indicators
from genespan.network.equations.model import Equations
from genespan.network.estimate import Estimate


@dataclass(frozen=True)
class Row:
    """One target's equation. Where it is `relative`, J[i, i] = −1 and the response is the gene.

    `invalid` has a column for each sample in which the gene was perturbed, and `position` is the
    gene's place among the regulators, or −1.
    """

    response: np.ndarray
    own_state: np.ndarray
    invalid: np.ndarray
    relative: bool
    position: int

    @property
    def free(self) -> np.ndarray:
        """The columns whose coefficients are not penalised."""
        return self.invalid if self.relative else np.column_stack([self.own_state, self.invalid])


@dataclass(frozen=True)
class LinearRows:
    """Both sides of dX/dt − B = J·X, centred. A step is taken at its midpoint."""

    equations: Equations
    states: np.ndarray
    responses: np.ndarray
    design: np.ndarray

    @classmethod
    def of(cls, equations: Equations) -> Self:
        rows = equations.rows
        before, step = equations.before[rows], equations.step[rows, None]
        states = (equations.states[rows] + equations.states[before]) / 2
        if equations.rates is None:
            change = equations.states[rows] - equations.states[before]
            responses = change / np.where(step > 0, step, 1)
        else:
            responses = equations.rates[rows]
        if equations.stimuli is not None:
            responses = responses - (equations.stimuli[rows] + equations.stimuli[before]) / 2
        # Centring twice leaves the mean direction zero to rounding, even far from the origin.
        for side in (states, states, responses):
            side -= side.mean(0)
        return cls(equations, states, responses, states[:, equations.regulators])

    def row(self, target: int) -> Row:
        skipped = self.equations.perturbed_rows(target)
        invalid = indicators(len(self.states), skipped)
        response, own = self.responses[:, target], self.states[:, target]
        valid = np.delete(response, skipped)
        relative = not len(valid) or np.ptp(valid) <= NEGLIGIBLE * np.abs(valid).max()
        position = self.equations.regulator_position(target)
        return Row(
            own if relative else response, own, invalid - invalid.mean(0), relative, position
        )

    def self_weight(self, row: Row, weights: np.ndarray) -> float:
        if row.relative:
            return -1.0
        used = np.flatnonzero(weights)
        rest = row.response - self.design[:, used] @ weights[used]
        return float(np.linalg.lstsq(row.free, rest)[0][0])

    def estimate(self, rows: list[Row], weights: np.ndarray, violation: np.ndarray) -> Estimate:
        """Edges are scored by the share of the response's spread that they supply."""
        spread = np.array([np.linalg.norm(row.response) or 1.0 for row in rows])
        score = np.abs(weights) * np.linalg.norm(self.design, axis=0) / spread[:, None]
        diagonal = np.array([self.self_weight(*pair) for pair in zip(rows, weights, strict=True)])
        return Estimate(weights, np.where(weights == 0, -np.inf, score), diagonal, violation)
