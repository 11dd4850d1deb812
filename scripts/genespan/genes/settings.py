"""The settings of the gene panel."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class GenesSettings:
    panel_size: int
    include: Sequence[str]
    exclude: Sequence[str]
    top_genes: int | str
    scale: bool
    seed: int
