"""The settings of PCA."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PcaSettings:
    components: int
    centre: bool
    seed: int
