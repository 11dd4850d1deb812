"""What a stage gives to the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from genespan.account import Entry

MOST_ROWS = 300


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.4g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Listing:
    """A table on the page. `source` is the file that has every row, and goes into the workbook."""

    title: str
    source: str
    table: pd.DataFrame
    is_open: bool = False

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(_text, row)) for row in self.table.head(MOST_ROWS).itertuples(index=False)]


@dataclass(frozen=True)
class Scatter:
    """Samples on axes of the reader's choice, first coloured as `associations` suggest."""

    key: str
    title: str
    coordinates: pd.DataFrame
    associations: pd.DataFrame
    note: str = ""


@dataclass(frozen=True)
class Section:
    """A part of the page, with its share of the opening findings and of the closing methods.

    Attributes
    ----------
    topic
        The heading of its findings, where that is not its title.
    references
        The works that its `methods` may cite, by the words that cite them.
    figures
        The folder, under the dataset's, whose `figures/` it shows.
    network
        The data of the network explorer.
    exported
        Tables for the workbook, besides those of its listings.
    """

    anchor: str
    title: str
    findings: Sequence[str]
    topic: str | None = None
    attention: Sequence[str] = ()
    account: Sequence[Entry] = ()
    methods: Sequence[str] = ()
    references: Mapping[str, str] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    figures: str | None = None
    scatters: Sequence[Scatter] = ()
    network: dict | None = None
    listings: Sequence[Listing] = ()
    exported: Sequence[str] = ()
