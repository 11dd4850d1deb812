"""Which line of a table names its columns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from genespan.errors import InputError
from genespan.names import one_line
from genespan.reading.numbers import Cells
from genespan.reading.text import Row, record_skipped
from genespan.reading.vocabulary import names_rows

LEADING_COLUMNS = 100


@dataclass(frozen=True)
class Header:
    """Data rows come after `last_line`. They have `width` cells, of which the last may be empty."""

    names: list[str]
    last_line: int
    width: int


def cell_kinds(rows: list[Row], width: int) -> tuple[np.ndarray, np.ndarray]:
    """Which of the first `width` cells of each row are numbers, and which are words."""
    cells = Cells([cell for row in rows for cell in (row.cells + [""] * width)[:width]])
    return cells.is_number.reshape(-1, width), cells.is_word.reshape(-1, width)


def _column_names(row: Row, used: int, has_two_ids: bool = False) -> list[str]:
    """R leaves out the header of the row names, also where a column of ids follows them."""
    names = list(map(one_line, row.trimmed))
    if len(names) == used - 1 and names[0] and (has_two_ids or not names_rows(names[0])):
        return ["", *names]
    return names


def _could_be_header(row: Row, used: int) -> bool:
    if row.is_comment:
        return row.filled >= max(used - 1, 2)
    # A lone cell above two columns is a title, unless R wrote it as a sample's name.
    return len(row.trimmed) >= used - 1 and (row.filled > 1 or " " not in "".join(row.cells))


def _header_of_numbers(row: Row, used: int, numeric_columns: int) -> list[str] | None:
    """The header of a table whose first row is numeric too; None where that row is data."""
    if not row.cells[0] or len(row.trimmed) < used or names_rows(row.cells[0]):
        return _column_names(row, used)
    if numeric_columns == 1:
        return None
    raise InputError(
        f"line {row.line} starts with '{row.cells[0]}' and holds numbers, so there seems to be no "
        "header. Add a row of sample names or, if these are the names, call the first cell 'gene'."
    )


def find_header(head: list[Row]) -> Header:
    """The row above the numbers that repeats itself least: groups and units repeat, names do not.

    A lone column of numbers needs no header.
    """
    content = [row for row in head if not row.is_comment and row.filled > 1]
    if not content:
        raise InputError(
            "no row has a name and a number. Separate the columns by tabs, commas or semicolons."
        )
    width = Counter(len(row.cells) for row in reversed(content)).most_common(1)[0][0]
    body = [k for k, row in enumerate(head) if len(row.cells) == width and not row.is_comment]
    used = max(len(head[k].trimmed) for k in body)
    numbers, words = cell_kinds(head, min(used, LEADING_COLUMNS))
    later = body[len(body) // 2 :]
    numeric = np.flatnonzero(numbers[later].sum(0) > words[later].sum(0))
    has_two_ids = 0 in numeric or 1 not in numeric
    numeric = numeric[numeric > 0] if numeric.any() else numeric  # ids may be numbers too
    is_data = [
        len(row.cells) >= used - 1
        and row.filled >= min(used, 3)
        and not row.is_comment
        and 2 * words[k, numeric].sum() < len(numeric)
        and (numbers[k, numeric].any() or not words[k, numeric].any())  # not merged headings
        for k, row in enumerate(head)
    ]
    if not any(is_data):
        raise InputError("no header and rows of numbers were found. Is this the matrix?")
    first = is_data.index(True)
    candidates = [row for row in reversed(head[:first]) if _could_be_header(row, used)]
    if candidates and names_rows(head[first].cells[0]):
        candidates.append(head[first])  # samples named by numbers, under a row of groups
    if candidates:
        named = {row.line: _column_names(row, used, has_two_ids) for row in candidates}
        row = max(candidates, key=lambda r: (not r.is_comment, len({*named[r.line][1:], ""})))
        names = named[row.line]
        worded = [head[k].line for k in range(first) if words[k, 1:].any()]
        last_line = max([row.line, *worded])
    elif (own := _header_of_numbers(row := head[first], used, len(numeric))) is not None:
        names, last_line = own, row.line
    else:
        names = ["count" if column in numeric else "" for column in range(used)]
        last_line = row.line - 1
    if not used <= len(names) <= width:
        raise InputError(
            f"the header (line {row.line}) names {len(names)} columns, but the rows below it "
            f"have {used}. Give every column a name."
        )
    skipped = [other for other in head if other.line <= last_line and other is not row]
    record_skipped(skipped, "a title, comment or further header")
    return Header(names, last_line, width)
