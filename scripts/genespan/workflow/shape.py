"""The size of a dataset, which decides what can run and what that needs."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Shape:
    """`stored` counts the values of a matrix that may be sparse; `groups` can be held out."""

    samples: int
    genes: int
    stored: int
    analysed: int
    groups: int

    @classmethod
    def of(cls, summary: dict) -> Self:
        samples, genes = summary["samples"], summary["genes"]
        analysed, groups = summary.get("analysed", genes), summary.get("groups", samples)
        return cls(samples, genes, summary["stored"], analysed, groups)

    def too_few(self, fewest_samples: int, fewest_groups: int = 1) -> str | None:
        """Why a step cannot hold samples out of this, if it cannot."""
        if self.genes < 2:
            return "it needs two genes"
        if self.samples < fewest_samples:
            return (
                f"it needs {fewest_samples} samples to hold some out, and there are {self.samples}"
            )
        if self.groups < fewest_groups:
            return (
                f"it needs {fewest_groups} series or groups to hold some out, and there are "
                f"{self.groups}; `design.group` can name smaller groups"
            )
        return None
