"""A dataset's finished run, as the report's sections see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from genespan.files.tables import read_table
from genespan.labels import SYMBOL_COLUMNS, gene_labels, share_label
from genespan.report.section import Listing
from genespan.results import Results
from genespan.workflow.plan import Plan
from genespan.workflow.stage import typed

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Analysis:
    """`results` may hold folders of earlier runs as well; `plan` says what this one made."""

    name: str
    dataset: Mapping[str, Any]
    plan: Plan
    results: Results

    def settings(self, kind: type[Settings]) -> Settings:
        return typed(kind, self.dataset)

    @cached_property
    def labels(self) -> pd.Series:
        return gene_labels(self.results.preprocess.expression.genes)

    def share_of(self, is_centred: bool = True) -> str:
        return share_label(self.results.preprocess.summary["analysed"], is_centred)

    def listing(self, title: str, path: str, order: str | None = None) -> Listing:
        """A whole table, with genes by their labels. `order` is a column, after - if it falls."""
        table = read_table(self.results.folder / path)
        named = {
            column: table[column].map(self.labels) for column in SYMBOL_COLUMNS if column in table
        }
        table = table.assign(**named).drop(columns=SYMBOL_COLUMNS.values(), errors="ignore")
        if order:
            table = table.sort_values(order.lstrip("-"), ascending=order[0] != "-", kind="stable")
        return Listing(title, path, table)

    def explanations(self, axes: str, folder: str) -> list[Listing]:
        return [
            self.listing(f"{axes} against annotations", f"{folder}/associations.tsv", "p_value"),
            self.listing(f"{axes} against gene sets", f"{folder}/enrichment.tsv"),
        ]
