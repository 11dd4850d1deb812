"""A dataset's finished results, read as the report asks for them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from genespan.account import Entry
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_json, read_table
from genespan.labels import gene_labels, share_label
from genespan.matrix import Expression
from genespan.workflow.plan import Plan

FATES = {
    "dropped: constant": "constant",
    "dropped: missing": "too many missing values",
    "dropped: all zero": "all zero",
}


@dataclass(frozen=True)
class Analysis:
    name: str
    folder: Path
    settings: dict
    plan: Plan
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def table(self, path: str) -> pd.DataFrame:
        if path not in self.tables:
            self.tables[path] = read_table(self.folder / f"{path}.tsv")
        return self.tables[path]

    def json(self, path: str) -> dict:
        return read_json(self.folder / f"{path}.json")

    @cached_property
    def account(self) -> list[Entry]:
        """All that was not used as it stood: in reading, in preprocessing and in the network."""
        summaries = ["input/summary", *["network/summary"] * self.ran("network")]
        read, *later = ([Entry(**e) for e in self.json(path)["account"]] for path in summaries)
        dropped = [
            Entry(kind, "dropped", FATES[fate], names.tolist(), [])
            for kind in ("sample", "gene")
            for fate, names in self.table(f"preprocess/{kind}s").groupby("fate")[kind]
            if fate in FATES
        ]
        return [*read, *dropped, *(entry for entries in later for entry in entries)]

    def ran(self, step: str) -> bool:
        return step in self.plan.steps

    @cached_property
    def expression(self) -> Expression:
        return read_h5ad(self.folder / "preprocess/expression.h5ad")

    @cached_property
    def labels(self) -> pd.Series:
        return gene_labels(self.expression.genes)

    @property
    def methods(self) -> list[str]:
        return (
            list(dict.fromkeys(self.settings["network"]["methods"])) if self.ran("network") else []
        )

    @property
    def has_new_samples(self) -> bool:
        return self.ran("pca") and bool(self.settings["new_samples"])

    def share_of(self, is_centred: bool = True) -> str:
        return share_label(self.json("preprocess/summary")["analysed"], is_centred)
