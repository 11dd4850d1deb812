"""A contrast as the config states it. Snakemake's process reads this, so it imports no numerics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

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
    between: Sequence[Any] | None = None

    def __str__(self) -> str:
        limits = "".join(f", in {column} {level}" for column, level in self.within.items())
        if self.between:
            column, first, second = self.between
            limits += f", as it differs in {column} {first} from {second}"
        return f"{self.column} {self.test} against {self.reference}{limits}"


@dataclass(frozen=True)
class ContrastsSettings:
    contrasts: Mapping[str, Mapping[str, Any]]

    @property
    def named(self) -> dict[str, Contrast]:
        return {name: Contrast(**keys) for name, keys in self.contrasts.items()}
