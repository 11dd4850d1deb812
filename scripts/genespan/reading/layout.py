"""Which column of a table is what, and the matrix that follows from that."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from genespan.account import set_aside
from genespan.errors import InputError, listed
from genespan.names import FORMATTED_NUMBER, one_line_each, plain_number
from genespan.reading.columns import Columns
from genespan.reading.header import Header
from genespan.reading.vocabulary import COUNTING_SUMMARIES, SAMPLE_PROPERTIES, is_named, names_rows

IGNORED = "listed in `ignore_columns`"
DESCRIBES_GENES = "about the genes, not a sample"
NO_NAME = ["", "NA", "na", "N/A", "#N/A", "---", "-", "-666"]
FEW_ROWS = 20
TOTALS = re.compile(r"(row|col(umn)?|grand)?[ _.]?(total|sum)s?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Positions of columns. `unused` gives the reason for each that is neither id nor value.

    A row without an id is named by the first of `spare_ids` that has one.
    """

    header: Header
    ids: int
    values: list[int]
    symbols: int | None = None
    spare_ids: list[int] = field(default_factory=list)
    unused: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Grid:
    """`numbers[c, r]` is column c of row r. `rows` and `columns` hold their annotations."""

    numbers: np.ndarray
    rows: pd.DataFrame
    columns: pd.DataFrame


def gene_table(ids: pd.Index, symbols: pd.Series | None = None) -> pd.DataFrame:
    """Genes with their symbols; the id stands in where there is none."""
    ids = pd.Index(ids.astype(str), name="gene")
    if symbols is None:
        return pd.DataFrame({"symbol": ids}, index=ids)
    given = pd.Index(
        one_line_each(symbols.astype(object).where(symbols.notna(), "").map(str).tolist())
    )
    return pd.DataFrame({"symbol": given.where(~given.isin(NO_NAME), ids)}, index=ids)


def lacks_name(cells: pd.Series) -> pd.Series:
    """A gene may be called NA, but only one."""
    lacking = cells.isin(NO_NAME)
    return lacking & (cells.duplicated(keep=False) | (cells == "")) if lacking.any() else lacking


def is_total(names: list[str], numbers: np.ndarray) -> np.ndarray:
    """The rows of `numbers` that are called a total, and are one: of the others, or of more."""
    found = np.zeros(len(names), dtype=bool)
    if len(names) < 3 or not any(word in "".join(names).lower() for word in ("total", "sum")):
        return found
    for k in (k for k, name in enumerate(names) if TOTALS.fullmatch(name)):
        own, others = numbers[k], np.nansum(numbers, axis=0) - np.nan_to_num(numbers[k])
        adds_up = np.isclose(own, others, rtol=0.01, atol=0.01) | np.isnan(own)
        # A library's total outlasts the filtering of its genes.
        found[k] = (adds_up | ((own > others) & (len(names) > FEW_ROWS))).all()
    return found


def _row_names(layout: Layout, text: pd.DataFrame) -> pd.Series:
    """Empty for a row that has no name."""
    names = text[layout.ids]
    is_unnamed = lacks_name(names)
    if is_unnamed.any():
        names = names.mask(is_unnamed, "")
        for spare in layout.spare_ids:
            names = names.mask(is_unnamed & ~text[spare].isin(NO_NAME), text[spare])
            is_unnamed = names == ""
    if is_unnamed.mean() > 0.5:
        raise InputError(
            f"most rows have no name in the column '{layout.header.names[layout.ids]}'. "
            "Name the column of ids in `gene_column`."
        )
    ids = one_line_each(names.tolist())
    are_numbers = all(FORMATTED_NUMBER.fullmatch(name) for name in ids if name)
    if are_numbers and not all(map(str.isdigit, ids)):
        ids = list(map(plain_number, ids))
    return pd.Series(ids, dtype=object)


def _headings(names: pd.Series, numbers: np.ndarray) -> np.ndarray:
    """The rows right under the header that continue it, such as a `batch` in numbers."""
    is_heading = np.zeros(len(names), dtype=bool)
    for row, name in enumerate(names[:-1]):
        is_empty_title = names_rows(name) and np.isnan(numbers[:, row]).all()
        if not (is_empty_title or is_named(name, SAMPLE_PROPERTIES)):
            break
        is_heading[row] = True
    return is_heading


def record_unused(layout: Layout) -> None:
    by_reason = defaultdict(list)
    for column, reason in sorted(layout.unused.items()):
        by_reason[reason].append(layout.header.names[column] or f"column {column + 1}")
    for reason, names in by_reason.items():
        set_aside("column", names, reason)


def assemble(layout: Layout, columns: Columns) -> Grid:
    """The layout's values, without the rows that are not genes."""
    header = layout.header.names
    if not layout.values:
        raise InputError("no column holds expression values. Is this the matrix?")
    if unnamed := [column + 1 for column in layout.values if not header[column]]:
        raise InputError(f"column {listed(unnamed)} holds numbers but has no name. Give it one.")
    if faults := [columns.faults[c] for c in layout.values if c in columns.faults]:
        raise InputError(
            f"{faults[0]}. Correct it, or empty the cell if it is missing. If the column is not a "
            "sample, list it in `ignore_columns`."
        )
    numbers = columns.numbers
    if layout.values != columns.numeric:
        numbers = numbers[np.searchsorted(columns.numeric, layout.values)]

    names = _row_names(layout, columns.text)
    is_unnamed = names.to_numpy() == ""
    is_summary = names.isin(COUNTING_SUMMARIES).to_numpy() | is_total(names.tolist(), numbers.T)
    is_heading = _headings(names, numbers)
    set_aside("row", names[is_heading], "about the samples, not a gene")
    places = np.flatnonzero(is_unnamed) + 1
    set_aside("row", (f"row {place} under the header" for place in places), "no id")
    set_aside("row", names[is_summary], "a summary, not a gene")
    rows = columns.text.set_axis(pd.Index(names))
    if (is_left_out := is_unnamed | is_summary | is_heading).any():
        numbers, rows = numbers[:, ~is_left_out], rows[~is_left_out]
    samples = pd.DataFrame(index=pd.Index([header[c] for c in layout.values], dtype=object))
    return Grid(numbers, rows, samples)
