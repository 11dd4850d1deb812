"""The stages' sections, and the parts of the report that draw on them all."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import pandas as pd

from genespan.account import Entry
from genespan.files.tables import read_table
from genespan.preprocess.section import sections as preprocessing_sections
from genespan.report.analysis import Analysis
from genespan.report.section import Section
from genespan.stages import STAGES
from genespan.version import VERSION

REFERENCES = {"Mölder et al. 2021": "F1000Research 10:33"}


def _distinct(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(groups)))


@dataclass(frozen=True)
class Methods:
    """A paragraph for a paper, and what it takes to repeat the run."""

    paragraph: str
    references: list[str]
    versions: str
    checksums: list[tuple[str, str]]


@dataclass(frozen=True)
class Contents:
    analysis: Analysis
    sections: list[Section]

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        stages = (STAGES[name].module("section").sections(analysis) for name in analysis.plan.steps)
        return cls(analysis, [*preprocessing_sections(analysis), *chain.from_iterable(stages)])

    @property
    def findings(self) -> dict[str, list[str]]:
        """Sentences under their topics."""
        topics = {each.topic or each.title: list(each.findings) for each in self.sections}
        attention = [*(each.attention for each in self.sections), self.analysis.plan.left_out]
        topics["Needs attention"] = _distinct(attention)
        return {topic: sentences for topic, sentences in topics.items() if sentences}

    @property
    def account(self) -> list[Entry]:
        entries = [entry for section in self.sections for entry in section.account]
        return [entry for k, entry in enumerate(entries) if entry not in entries[:k]]

    def methods(self, snakemake: str) -> Methods:
        opening = (
            f"Data were analysed with genespan {VERSION} on Snakemake {snakemake} "
            f"(Mölder et al. 2021), with seed {self.analysis.dataset['seed']}."
        )
        paragraph = " ".join([opening, *_distinct(each.methods for each in self.sections)])
        works = dict(REFERENCES)
        versions: dict[str, str] = {}
        for section in self.sections:
            works |= section.references
            versions |= section.versions
        checksums = self.analysis.results.preprocess.checksums
        return Methods(
            paragraph,
            [f"{key}. {work}" for key, work in works.items() if key in paragraph],
            ", ".join(f"{name} {version}" for name, version in versions.items()),
            # Folders are left out: the page gets mailed.
            [(Path(path).name, checksum) for path, checksum in checksums.items()],
        )

    def workbook_tables(self) -> dict[str, pd.DataFrame]:
        """By path."""
        paths = _distinct(
            [*section.exported, *(each.source for each in section.listings if len(each.table))]
            for section in self.sections
        )
        return {path: read_table(self.analysis.results.folder / path) for path in paths}
