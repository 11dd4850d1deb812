"""A contrast as the config states it. Snakemake's process reads this, so it imports no numerics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

Level: TypeAlias = str | int | float | bool


@dataclass(frozen=True)
class Contrast:
    """`test` minus `reference`, two levels of `column`, among the samples that match `within`.

    `between` is (column, a, b), and asks for that difference in a minus the same in b.
    """

    column: str
    test: Level
    reference: Level
    within: Mapping[str, Level] = field(default_factory=dict)
    between: tuple[str, Level, Level] | None = None
