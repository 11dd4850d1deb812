"""GEO series matrices: lines about the samples, then a table of ids and values."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import pandas as pd

from genespan.errors import InputError
from genespan.names import one_line
from genespan.reading.header import Header
from genespan.reading.layout import Layout
from genespan.reading.text import Table

LAST_LINE = "!series_matrix_table_end"
KEPT_FIELDS = re.compile(r"!Sample_(title|source_name_ch\d|characteristics(?:_ch(\d))?)")


def is_geo_series(table: Table) -> bool:
    return bool(table.text) and table.head[0].cells[0].startswith("!Series_")


def without_last_line(table: Table) -> Table:
    if LAST_LINE not in table.text[-1000:]:
        raise InputError("this GEO series is truncated: its last line is missing. Fetch it again.")
    end = table.text.rindex("\n", 0, table.text.rindex(LAST_LINE))
    return replace(table, text=table.text[: end + 1])


def geo_layout(table: Table) -> Layout:
    rows = [row for row in table.head if not row.is_comment]
    if len(rows) < 2:
        raise InputError(
            "this GEO series matrix is empty: its table has no rows, as is usual for RNA-seq. "
            "Point `matrix` at the counts among the series' supplementary files."
        )
    names = list(map(one_line, rows[0].trimmed))
    return Layout(Header(names, rows[0].line, len(rows[0].cells)), 0, list(range(1, len(names))))


def geo_annotations(table: Table, layout: Layout) -> pd.DataFrame:
    """Titles, sources, and each `name: value` characteristic as a column, by column position.

    A name that a sample has again, in a second channel or on a further line, gets a suffix.
    """
    found: dict[tuple[str, str, int], dict[int, str]] = defaultdict(dict)
    seen: Counter[tuple[str, str, int]] = Counter()
    for row in table.head:
        if not (field := KEPT_FIELDS.fullmatch(row.cells[0])):
            continue
        for column, cell in enumerate(row.cells[1:], start=1):
            name, value, channel = field[1], cell, field[2] or "1"
            if name.startswith("characteristics") and ": " in cell:
                name, _, value = cell.partition(": ")
            if value:
                seen[name, channel, column] += 1
                found[name, channel, seen[name, channel, column]][column] = value
    columns: dict[str, dict[int, str]] = {}
    for (name, channel, repeat), cells in sorted(found.items(), key=lambda item: item[0][1]):
        if name in columns:
            name += ("" if channel == "1" else f"_ch{channel}") + (f"_{repeat}" * (repeat > 1))
        columns[name] = cells
    return pd.DataFrame(columns, index=layout.values).fillna("")
