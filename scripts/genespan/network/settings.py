"""The settings of the network, and the limits that both its equations and its plan go by."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

MOST_REGULATORS = 20_000
LEAST_DETECTED_SHARE = 0.05


@dataclass(frozen=True)
class NetworkSettings:
    """`target` is the design's column; `regulators` is None without a list."""

    methods: Sequence[str]
    noise: float | str
    fdr: float
    max_edges: int
    seed: int
    has_equations: bool
    target: str | None
    regulators: Any
