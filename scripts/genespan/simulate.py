"""Networks with a known truth, and the experiments that observe them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

SUBSTEPS = 20
REMAINING = {"knockout": 0.0, "knockdown": 0.4, "overexpression": 2.0}


@dataclass(frozen=True)
class System:
    """dX/dt = production(X) − decay·X + B. `weights[i, j]` is the effect of gene j on gene i."""

    weights: np.ndarray
    decay: np.ndarray
    production: Callable[[np.ndarray], np.ndarray]

    @property
    def jacobian(self) -> np.ndarray:
        """Exact for linear systems; for Hill systems only its signs are."""
        return self.weights - np.diag(self.decay)

    @property
    def genes(self) -> pd.Index:
        return pd.Index([f"G{i + 1}" for i in range(len(self.decay))], name="gene")

    def rates(self, states: np.ndarray, stimuli: np.ndarray | float = 0.0) -> np.ndarray:
        return self.production(states) - self.decay * states + stimuli

    def advance(
        self,
        states: np.ndarray,
        duration: float,
        stimuli: np.ndarray | float = 0.0,
        free: np.ndarray | float = 1.0,
    ) -> np.ndarray:
        """Integrate by the midpoint rule. Genes with `free` 0 are held where they are."""
        steps = int(np.ceil(duration * SUBSTEPS))
        step = duration / steps * free
        for _ in range(steps):
            middle = states + step / 2 * self.rates(states, stimuli)
            states = states + step * self.rates(middle, stimuli)
        return states

    def baseline(self) -> np.ndarray:
        return self.advance(np.ones((1, len(self.decay))), 40)

    def edges(self) -> pd.DataFrame:
        target, regulator = np.nonzero(self.weights)
        sign = np.where(self.weights[target, regulator] > 0, "+", "-")
        return pd.DataFrame(
            {"regulator": self.genes[regulator], "target": self.genes[target], "sign": sign}
        )


@dataclass(frozen=True)
class Experiment:
    states: np.ndarray
    samples: pd.DataFrame
    stimuli: np.ndarray
    rates: np.ndarray | None = None


def _random_weights(genes: int, most_regulators: int, rng: np.random.Generator) -> np.ndarray:
    weights = np.zeros((genes, genes))
    for target in range(genes):
        count = rng.integers(1, most_regulators + 1)
        regulators = (target + 1 + rng.choice(genes - 1, count, replace=False)) % genes
        weights[target, regulators] = rng.choice([-1, 1], count) * rng.uniform(0.4, 1, count)
    return weights


def linear_network(genes: int, rng: np.random.Generator, most_regulators: int = 3) -> System:
    """A sparse network at rest where every gene is 1, stable because decay dominates each row."""
    weights = _random_weights(genes, most_regulators, rng)
    decay = rng.uniform(0.8, 1.2, genes)
    weights *= np.minimum(1, 0.95 * decay / np.abs(weights).sum(1))[:, None]
    effects = sparse.csr_array(weights.T)
    return System(weights, decay, lambda states: decay + (states - 1) @ effects)


def _hill_system(weights: np.ndarray, decay: np.ndarray) -> System:
    def production(states: np.ndarray) -> np.ndarray:
        squared = np.maximum(states, 0) ** 2
        bound = squared / (1 + squared)
        drive = bound @ np.maximum(weights, 0).T + (1 - bound) @ np.maximum(-weights, 0).T
        return decay * (0.15 + 1.7 * drive / np.maximum(np.abs(weights).sum(1), 1e-9))

    return System(weights, decay, production)


def hill_network(genes: int, rng: np.random.Generator, most_regulators: int = 3) -> System:
    """A random network whose regulators act through saturating Hill functions."""
    return _hill_system(_random_weights(genes, most_regulators, rng), rng.uniform(0.8, 1.2, genes))


def repression_cascade(genes: int, rng: np.random.Generator) -> System:
    """A chain in which each gene represses the next."""
    return _hill_system(-np.eye(genes, k=-1), rng.uniform(0.8, 1.2, genes))


def _names(prefix: str, count: int) -> pd.Index:
    return pd.Index([f"{prefix}{i + 1}" for i in range(count)], name="sample")


def measured_rates(system: System, samples: int, rng: np.random.Generator) -> Experiment:
    """Gaussian states around the baseline, with their exact rates."""
    states = 1 + 0.3 * rng.normal(size=(samples, len(system.decay)))
    sheet = pd.DataFrame(index=_names("state", samples))
    return Experiment(states, sheet, np.zeros_like(states), system.rates(states))


def time_series(
    system: System, series: int, times: Sequence[float], rng: np.random.Generator
) -> Experiment:
    """Relaxations from random states."""
    path = [system.baseline() * rng.lognormal(0, 0.5, (series, len(system.decay)))]
    for step in np.diff(times):
        path.append(system.advance(path[-1], step))
    states = np.stack(path, axis=1).reshape(series * len(times), -1)
    sheet = pd.DataFrame(
        {"series": np.repeat(_names("series", series), len(times)), "time": np.tile(times, series)},
        index=_names("point", len(states)),
    )
    return Experiment(states, sheet, np.zeros_like(states))


def stimulated(system: System, samples: int, rng: np.random.Generator) -> Experiment:
    """Steady states under random constant stimuli."""
    stimuli = 0.2 * rng.normal(size=(samples, len(system.decay)))
    states = system.advance(np.repeat(system.baseline(), samples, axis=0), 40, stimuli)
    return Experiment(states, pd.DataFrame(index=_names("stimulus", samples)), stimuli)


def perturbed(
    system: System, kind: str = "knockout", replicates: int = 1, controls: int = 4
) -> Experiment:
    """Steady states with each gene in turn held at another level, and unperturbed controls."""
    genes = len(system.decay)
    held = np.vstack([np.tile(np.eye(genes), (replicates, 1)), np.zeros((controls, genes))])
    start = system.baseline() * (1 - held + held * REMAINING[kind])
    sheet = pd.DataFrame(
        {
            "target": [*system.genes] * replicates + [None] * controls,
            "perturbation": [kind] * (genes * replicates) + ["control"] * controls,
        },
        index=_names(kind, len(held)),
    )
    return Experiment(system.advance(start, 40, free=1 - held), sheet, np.zeros_like(held))


def observe(
    experiments: Sequence[Experiment], noise: float, rng: np.random.Generator
) -> Experiment:
    """Several experiments as one dataset, measured with Gaussian noise."""

    def measured(parts: Sequence[np.ndarray]) -> np.ndarray:
        values = np.vstack(parts)
        return values + noise * rng.normal(size=values.shape)

    rates = [part.rates for part in experiments if part.rates is not None]
    return Experiment(
        measured([part.states for part in experiments]),
        pd.concat([part.samples for part in experiments]),
        np.vstack([part.stimuli for part in experiments]),
        measured(rates) if len(rates) == len(experiments) else None,
    )
