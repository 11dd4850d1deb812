"""What every method returns, and how targets are cut into pieces of work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

CHUNK = 32
LEAST_CALLABLE_SCORE = -4.0
DECOY_TARGETS = 1000
MOST_DECOY_ROUNDS = 50


@dataclass(frozen=True)
class Estimate:
    """Rows of J for some targets. Two-dimensional fields are targets by regulators."""

    weight: np.ndarray
    score: np.ndarray
    self_weight: np.ndarray
    violation: np.ndarray | float = 0.0
    decoy_scores: np.ndarray = field(default_factory=lambda: np.empty(0))


Estimator: TypeAlias = Callable[[np.ndarray], Estimate]


def chunks(targets: np.ndarray) -> list[np.ndarray]:
    """Fixed pieces: a target has the same companions whatever the blocks or threads."""
    return [targets[start : start + CHUNK] for start in range(0, len(targets), CHUNK)]


def decoy_rounds(genes: int) -> int:
    """How often each target is shuffled."""
    return min(-(-DECOY_TARGETS // genes), MOST_DECOY_ROUNDS)
