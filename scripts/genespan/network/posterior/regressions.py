"""The equations, integrated over each step, as one regression a target.

With a typical decay λ and carry = exp(−λ·Δt), a step obeys
    x(t + Δt) − carry·x(t) = (1 − carry)·(W·x + B) / λ.
A steady state is an endless step, with carry 0. Measured rates are regressed as they are.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from genespan.network.algebra import indicators, orthonormal_basis, without
from genespan.network.equations.model import Equations
from genespan.network.posterior.parameters import Specification

POWER_OFFSET = 0.02
MOST_INPUTS = 1000
MOST_CHANGES = 12
STEADY_WEIGHT = 0.5
# The linear model is an approximation: no edge is needed to explain this last share of variance.
MODEL_ERROR = 0.02


def _relative_level(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    level = np.maximum(values, 0)
    mean = np.maximum(level.mean(0), np.finfo(float).tiny)
    return (level / mean + POWER_OFFSET) / (1 + POWER_OFFSET), mean * (1 + POWER_OFFSET)


def box_cox(values: np.ndarray, power: float) -> np.ndarray:
    """A power (0 is the log) with slope 1 at each gene's mean, so that weights keep their units."""
    if power == 1:
        return values
    level, unit = _relative_level(values)
    return unit * (np.log(level) if power == 0 else (level**power - 1) / power)


def log_slopes(values: np.ndarray, power: float) -> np.ndarray:
    return (power - 1) * np.log(_relative_level(values)[0])


def typical_decay(equations: Equations) -> float:
    """The λ under which genes, on average, best predict their own next value."""
    steps = np.flatnonzero(equations.previous >= 0)
    if not len(steps):
        return 1.0
    states = equations.states[equations.series >= 0]
    spread = np.maximum(states.std(0), np.finfo(float).tiny)
    after = (equations.states[steps] - states.mean(0)) / spread
    before = (equations.states[equations.previous[steps]] - states.mean(0)) / spread
    decays = np.geomspace(0.02, 3, 100) / np.median(equations.step[steps])
    carry = np.exp(-np.outer(decays, equations.step[steps]))
    errors = carry**2 @ np.sum(before**2, axis=1) - 2 * carry @ np.sum(after * before, axis=1)
    return float(decays[errors.argmin()])


def hidden_inputs(equations: Equations) -> np.ndarray:
    """Candidate unknown stimuli: each acts on one series, from its start until some time."""
    series = equations.series[equations.rows]
    names = np.unique(series[series >= 0])
    changes = int(np.clip(MOST_INPUTS // max(len(names), 1), 1, MOST_CHANGES))
    columns: list[np.ndarray] = [np.zeros((len(series), 0))]
    for name in names:
        rows = np.flatnonzero(series == name)
        stride = max(2, -(-len(rows) // changes))
        for end in range(len(rows), 1, -stride):
            columns.append(np.isin(np.arange(len(series)), rows[:end])[:, None])
    return np.hstack(columns)


@dataclass(frozen=True)
class Target:
    """A response and its free columns: first the gene's own level, then its stimulus."""

    response: np.ndarray
    own: np.ndarray
    skipped: np.ndarray


@dataclass(frozen=True)
class Regressions:
    """What all targets' regressions have in common.

    `drivers` has the regulators, then the hidden inputs, each divided by its `spread`. The sparse
    matrices turn a gene's values at the points into a column over the rows: `change` gives the
    left side of the equation, `own_levels` the gene's own terms, and `midpoint` its stimulus.
    """

    equations: Equations
    specification: Specification
    decay: float
    change: sparse.csr_array
    own_levels: tuple[sparse.csr_array, ...]
    midpoint: sparse.csr_array
    intercepts: np.ndarray
    drivers: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(
        cls, equations: Equations, specification: Specification, decay: float | None = None
    ) -> Self:
        rows, before = equations.rows, equations.before
        is_step = equations.previous[rows] >= 0
        decay = decay or typical_decay(equations)
        carry = np.where(is_step, np.exp(-decay * equations.step[rows]), 0)
        # Beside time steps, steady states count for less: they lie further from the baseline,
        # where the model holds, and the perturbed ones have a say in the prior as well.
        weight = np.where(is_step | ~is_step.any(), 1, STEADY_WEIGHT)
        gain = weight * (1 - carry)

        def pick(points: np.ndarray, factor: np.ndarray) -> sparse.csr_array:
            positions = (np.arange(len(rows)), points)
            return sparse.csr_array((factor, positions), shape=(len(rows), len(before)))

        start, earlier = before[rows], before[before[rows]]
        reading = pick(start, gain * (1 - abs(specification.lag)))
        reading += pick(earlier if specification.lag > 0 else rows, gain * abs(specification.lag))
        has_own = is_step if equations.rates is None else np.ones(len(rows))
        has_earlier = earlier != start
        intercepts = orthonormal_basis(np.column_stack([gain * is_step, gain * ~is_step]))
        levels = box_cox(equations.states[:, equations.regulators], specification.driver_power)
        drivers = np.hstack([reading @ levels, gain[:, None] * hidden_inputs(equations)])
        drivers = without(intercepts, drivers)
        spread = np.sqrt(np.mean(drivers**2, axis=0))
        spread[spread <= 1e-12 * np.abs(levels).max()] = np.inf
        return cls(
            equations=equations,
            specification=specification,
            decay=decay,
            change=pick(rows, weight) - pick(start, carry),
            own_levels=(
                pick(start, gain * has_own),
                # The step before tells measurement noise in the own level from real change.
                pick(earlier, gain * has_earlier) - pick(start, gain * has_earlier),
            ),
            midpoint=pick(rows, gain / 2) + pick(start, gain / 2),
            intercepts=intercepts,
            drivers=drivers / spread,
            spread=spread,
        )

    def targets(self, genes: np.ndarray, states: np.ndarray) -> list[Target]:
        """The regressions of some genes, given their `states` (which may be shuffled)."""
        equations = self.equations
        levels = box_cox(states, self.specification.response_power)
        levels = levels - levels.mean(0)
        stimuli = (
            np.zeros_like(levels) if equations.stimuli is None else equations.stimuli[:, genes]
        )
        forcing = self.midpoint @ stimuli
        if equations.rates is None:
            responses = self.change @ levels
        else:
            responses, forcing = equations.rates[:, genes] - stimuli, 0 * forcing
        own = [self.own_levels[0] @ levels, forcing, self.own_levels[1] @ levels]
        targets = []
        for k, gene in enumerate(genes):
            skipped = equations.perturbed_rows(gene)
            columns = [*(side[:, k] for side in own), indicators(len(responses), skipped)]
            response = without(self.intercepts, responses[:, k])
            free = without(self.intercepts, np.column_stack(columns))
            targets.append(Target(response, free, skipped))
        return targets

    def rate_and_self_weight(self, target: Target, fitted: np.ndarray) -> tuple[float, float]:
        """What turns coefficients into entries of J, and J[i, i], given the drivers' part."""
        level, stimulus = np.linalg.lstsq(target.own, target.response - fitted, 1e-8)[0][:2]
        if self.equations.rates is not None:
            return 1.0, level
        steps = self.equations.step[self.equations.previous >= 0]
        if not len(steps):
            rate = 1 / stimulus if stimulus > 1e-8 else 1.0
            return rate, -rate
        # The gene's own carry over a typical step gives its own decay.
        step = np.median(steps)
        gain = -np.expm1(-self.decay * step)
        own_gain = float(np.clip(gain * (1 - level), 1e-6, 0.99))
        decay = -np.log1p(-own_gain) / step
        return gain * decay / own_gain, -decay
