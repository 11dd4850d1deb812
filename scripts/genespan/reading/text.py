"""Rows of cells from a text table or a workbook, however it was saved."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
import pyarrow as pa
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from genespan.account import record, set_aside
from genespan.errors import InputError, listed

# A path or, from Python, the table, list or dictionary itself.
Source: TypeAlias = str | Path | Iterable[Any]
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
COMMENT = ("#", "!")
HEAD_ROWS = 200
QUOTED_LENGTH = 40
LARGEST_TEXT = 4 * 2**30
csv.field_size_limit(2**30)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith(COMMENT) and self.cells[0] != "#N/A"

    @property
    def trimmed(self) -> list[str]:
        """The cells up to the last that is filled."""
        return self.cells[: max(k for k, cell in enumerate(self.cells) if cell) + 1]


def record_skipped(rows: Iterable[Row], reason: str) -> None:
    beginnings = (" ".join(filter(None, row.cells[:8]))[:QUOTED_LENGTH] for row in rows)
    record("line", beginnings, "skipped", reason)


def read_text(path: str | Path) -> str:
    """A file's text, decompressed, with plain line ends."""
    try:
        with pa.input_stream(path) as stream:
            # A plain file comes in one part, which need not be joined.
            parts, size, step = [], 0, min(Path(path).stat().st_size, LARGEST_TEXT) + 2**16
            while size <= LARGEST_TEXT and (part := stream.read(step)):
                parts.append(part)
                size += len(part)
    except OSError as error:
        raise InputError(
            f"the file is truncated or cannot be read ({error}). Copy or download it again."
        ) from error
    if size > LARGEST_TEXT:
        raise InputError("text is limited to 4 GB. Save the matrix as .h5ad, which is streamed.")
    decoded = UnicodeDammit(b"".join(parts), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text[:10_000]:
        raise InputError("this is not a text table. Save it as UTF-8 TSV or CSV, or as .xlsx.")
    return re.sub(r"\r+\n?", "\n", text) if "\r" in text else text


def lines_of(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def split_lines(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # A stray quote in a comment must not swallow the lines after it.
    safe = (
        line.replace('"', "") if line.startswith(COMMENT) and line.count('"') % 2 else line
        for line in lines
    )
    reader = csv.reader(safe, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield Row(reader.line_num, cells)


def _delimiter(text: str) -> str:
    """The one that gives the most rows a common width, above one cell."""
    content = (line for line in lines_of(text) if line.strip() and not line.startswith(COMMENT))
    head = list(islice(content, 30))

    def agreement(delimiter: str) -> float:
        if not any(delimiter in line for line in head):
            return 0
        widths = Counter(len(row.cells) for row in split_lines(head, delimiter))
        del widths[1]
        alike = max((widths[width] + widths[width - 1] for width in list(widths)), default=0)
        return alike / len(head)

    best = max("\t;,|", key=agreement)
    return best if agreement(best) >= 0.3 else " " if agreement(" ") >= 0.6 else "\t"


def cell_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _worksheet(path: str | Path, name: str | None) -> list[Row]:
    """The named worksheet, or else the first that is more than a few notes."""
    try:
        book = CalamineWorkbook.from_path(path)
        if name is not None and name not in book.sheet_names:
            raise InputError(
                f"no worksheet is '{name}'. Set `layer` to {listed(book.sheet_names)}."
            )
        names = [name] if name else book.sheet_names
        sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in names]
    except (CalamineError, OSError) as error:
        raise InputError(f"the workbook cannot be read ({error}). Save it again.") from error
    largest = max(sheet.width * sheet.height for sheet in sheets)
    sheet = next(sheet for sheet in sheets if sheet.width * sheet.height >= largest / 2)
    others = [each.name for each in sheets if each is not sheet and each.height]
    set_aside("worksheet", others, f"'{sheet.name}' was read")
    top = sheet.start[0] + 1 if sheet.start else 1
    rows = (Row(top + i, list(map(cell_text, cells))) for i, cells in enumerate(sheet.to_python()))
    return [row for row in rows if row.filled]


@dataclass(frozen=True)
class Table:
    """Delimited `text`, or the cells of a `worksheet`."""

    text: str = ""
    delimiter: str = "\t"
    worksheet: list[Row] | None = None

    def rows(self) -> Iterator[Row]:
        """The rows that are not empty."""
        if self.worksheet is not None:
            return iter(self.worksheet)
        return split_lines(lines_of(self.text), self.delimiter)

    @cached_property
    def head(self) -> list[Row]:
        """Leading comments, and enough further rows to show the layout."""
        rows, cells, content = [], 0, 0
        for row in self.rows():
            rows.append(row)
            if not row.is_comment:
                cells, content = cells + len(row.cells), content + 1
            if content >= HEAD_ROWS or (content >= 12 and cells > 50_000):
                break
        return rows


def _rows_in_memory(content: Any) -> list[Row]:
    """A table as if it had been saved, with its header and any index of its own."""
    if isinstance(content, Mapping):
        content = pd.Series(content)
    if isinstance(content, pd.Series | pd.DataFrame):
        frame = pd.DataFrame(content).astype(object)
        if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
            frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
        header = [] if content.ndim == 1 else [list(frame.columns)]
        lines = [*header, *frame.where(frame.notna(), "").to_numpy().tolist()]
    else:
        lines = [list(item) if isinstance(item, tuple | list) else [item] for item in content]
    rows = (Row(k, list(map(cell_text, cells))) for k, cells in enumerate(lines, start=1))
    return [row for row in rows if row.filled]


def open_table(source: Source, worksheet: str | None = None) -> Table:
    if not isinstance(source, str | Path):
        table = Table(worksheet=_rows_in_memory(source))
    elif Path(source).suffix.lower() in WORKBOOKS:
        table = Table(worksheet=_worksheet(source, worksheet))
    else:
        text = read_text(source)
        table = Table(text, _delimiter(text))
    if next(table.rows(), None) is None:
        raise InputError("the file is empty. Point the config at the right one.")
    return table
