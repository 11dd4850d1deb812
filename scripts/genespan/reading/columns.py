"""Whole columns of a table, each as text or as numbers."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from genespan.errors import InputError
from genespan.parallel import ordered_map
from genespan.reading.header import Header, cell_kinds
from genespan.reading.numbers import MISSING, Cells, Notation, are_mostly_numbers
from genespan.reading.text import COMMENT, Row, Table, lines_of, record_skipped, split_lines

CELLS_AT_ONCE = 1_000_000
REMARK = "a comment or footnote"


@dataclass(frozen=True)
class Columns:
    """`numbers[k]` is column `numeric[k]`; `text` has the others, under their positions.

    `faults` describes, for a numeric column, its first cell that is no number.
    """

    text: pd.DataFrame
    numeric: list[int]
    numbers: np.ndarray
    faults: dict[int, str] = field(default_factory=dict)


def _is_remark(row: Row) -> bool:
    """A comment or a footnote. A row that was cut short has a name, not a sentence."""
    is_name = " " not in row.cells[0] and any(map(str.isalnum, row.cells[0]))
    return row.is_comment or (row.filled == 1 and bool(row.cells[0]) and not is_name)


def _parse_tidy(
    table: Table, header: Header, labels: list[int], numeric: list[int], decimal: str
) -> tuple[Columns, list[Row]]:
    """With Arrow, in pieces of whole lines, each copied out while it is still in cache."""
    text, remarks = table.text, []

    def skip_remark(invalid: pyarrow.csv.InvalidRow) -> str:
        rows = list(split_lines([invalid.text], table.delimiter))
        remarks.extend(rows)
        return "skip" if all(map(_is_remark, rows)) else "error"

    types = {str(c): pa.float64() for c in numeric} | {str(c): pa.string() for c in labels}
    options = (
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=2**30, column_names=list(map(str, range(header.width)))
        ),
        pyarrow.csv.ParseOptions(delimiter=table.delimiter, invalid_row_handler=skip_remark),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=MISSING,
            decimal_point=decimal,
        ),
    )
    starts = np.cumsum([0, *map(len, lines_of(text))])[header.last_line :]
    numbers = np.empty((len(numeric), len(starts) - 1))

    def parse(lines: tuple[int, int]) -> tuple[np.ndarray, pa.Table]:
        piece = pa.py_buffer(text[starts[lines[0]] : starts[lines[1]]].encode())
        parsed = pyarrow.csv.read_csv(piece, *options)
        for batch in parsed.select(range(len(numbers))).combine_chunks().to_batches():
            numbers[:, lines[0] : lines[0] + len(batch)] = np.asarray(
                batch.to_tensor(True, False)
            ).T
        return lines[0] + np.arange(len(parsed)), parsed.select(list(map(str, labels)))

    # Each piece costs a fixed amount for every column.
    size = int(np.clip(header.width * 2**13, 2**20, 2**27))
    firsts = np.flatnonzero(np.diff(starts[:-1] // size, prepend=-1))
    places, pieces = zip(*ordered_map(parse, pairwise([*firsts, len(starts) - 1])), strict=True)
    written = pa.concat_tables(pieces).columns
    cells = pd.DataFrame(
        {c: pc.utf8_trim_whitespace(w).to_numpy() for c, w in zip(labels, written, strict=True)}
    )
    # Arrow took empty rows, and remarks that are padded to the table's width, for data.
    filled = np.concatenate(places)
    is_comment = np.asarray(pc.match_substring_regex(written[0], f"^[{''.join(COMMENT)}]"))
    suspects = np.flatnonzero(np.isnan(numbers[0, filled]) | is_comment)
    is_data = np.ones(len(filled), dtype=bool)
    for k, own in zip(suspects, cells.iloc[suspects].to_numpy().tolist(), strict=True):
        row = Row(0, own if np.isnan(numbers[:, filled[k]]).all() else [*own, "…"])
        is_data[k] = row.filled and not _is_remark(row)
        remarks.extend([row] if row.filled and not is_data[k] else [])
    if not is_data.all() or len(filled) < numbers.shape[1]:
        cells, numbers = cells[is_data].reset_index(drop=True), numbers[:, filled[is_data]]
    return Columns(cells, numeric, numbers), remarks


def _read_tidy(
    table: Table, header: Header, labels: set[int], numeric: set[int] | None, notation: Notation
) -> Columns | None:
    """The fast way. The first rows suggest each column's type; None unless all rows bear it out."""
    count = len(header.names)
    body = [row for row in table.head if row.line > header.last_line and not _is_remark(row)]
    if not table.text or not body:
        return None
    worded: set[int] = set()
    if numeric is None:
        numbers, words = cell_kinds(body, count)
        worded = set(np.flatnonzero(words.sum(0) > numbers.sum(0)).tolist()) - labels
        numeric = set(range(count)) - labels - worded
    if not numeric:
        return None
    some = sorted(numeric)[:40]
    has_commas = any("," in row.cells[c] for row in body for c in some if c < len(row.cells))
    decimal = "," if has_commas and table.delimiter != "," else "."
    try:
        columns, remarks = _parse_tidy(
            table, header, sorted(labels | worded), sorted(numeric), decimal
        )
    except pa.ArrowInvalid:
        return None
    if any(are_mostly_numbers(columns.text[c]) for c in worded):
        return None
    is_sure = decimal == "." and (notation.decimal_points or table.delimiter == ",")
    if (
        not is_sure
        and notation.may_be_thousands(columns.numbers)
        and re.search(rf"\{decimal}\d{{3}}\b", table.text)
    ):
        return None
    record_skipped(sorted(remarks), REMARK)
    return columns


def _data_rows(table: Table, header: Header) -> Iterator[Row]:
    count, remarks = len(header.names), []
    for row in table.rows():
        if row.line <= header.last_line:
            continue
        if _is_remark(row):
            remarks.append(row)
        elif len(row.cells) < count or any(row.cells[count:]):
            raise InputError(
                f"line {row.line} ('{row.cells[0][:40]}') has {len(row.cells)} cells where the "
                f"header has {count}: the row is ragged or the file is truncated. "
                "Mend the row, or copy the file again."
            )
        else:
            yield row
    record_skipped(remarks, REMARK)


def _read_any(
    table: Table, header: Header, labels: set[int], numeric: set[int] | None, notation: Notation
) -> Columns:
    """Slower, but judges every distinct cell, and knows the place of a fault."""
    count, lines, chunks = len(header.names), [], []
    rows = _data_rows(table, header)
    while some := list(islice(rows, CELLS_AT_ONCE // count + 1)):
        lines += [row.line for row in some]
        chunks.append(pa.array([c for row in some for c in row.cells[:count]], pa.large_string()))
    if not lines:
        raise InputError("the table has a header but no rows. Is this the matrix?")
    encoded = pa.concat_arrays(chunks).dictionary_encode()
    distinct, codes = encoded.dictionary, np.asarray(encoded.indices).reshape(-1, count).T
    cells = Cells(distinct)
    if numeric is None:
        is_text = cells.is_word[codes].sum(1) > cells.is_number[codes].sum(1)
        labels = labels | set(np.flatnonzero(is_text).tolist())
        numeric = set(range(count)) - labels
    order = sorted(numeric)
    is_used = np.zeros(len(distinct), dtype=bool)
    is_used[codes[order]] = True
    decimal = notation.decimal_mark(Cells(distinct.filter(is_used)))
    is_fault = ~(cells.fits[decimal] | cells.is_missing)[codes[order]]
    faults = {
        column: f"line {lines[row]}, column '{header.names[column]}': "
        f"'{distinct[codes[column, row]].as_py()[:40]}' is not a number like the others"
        for column, row, has_fault in zip(order, is_fault.argmax(1), is_fault.any(1), strict=True)
        if has_fault
    }
    text = {c: distinct.take(codes[c]).to_numpy(zero_copy_only=False) for c in sorted(labels)}
    return Columns(pd.DataFrame(text), order, cells.values(decimal)[codes[order]], faults)


def read_columns(
    table: Table,
    header: Header,
    notation: Notation,
    labels: Collection[int],
    numeric: Collection[int] | None = None,
) -> Columns:
    """The `labels` as text, and `numeric` as numbers.

    Without `numeric`, each other column is numbers unless most of its cells are words.
    """
    arguments = table, header, set(labels), None if numeric is None else set(numeric), notation
    return _read_tidy(*arguments) or _read_any(*arguments)
