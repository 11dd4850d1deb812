"""The numbers of a table whose layout is known."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from genespan.errors import InputError, listed
from genespan.files.layout import SYMBOL_HEADERS, Layout
from genespan.files.numbers import MISSING, NumberStyle, is_missing, number_style
from genespan.files.text import COMMENT, Row, Table, header_key, lines_of, one_line
from genespan.parallel import ordered_map


@dataclass(frozen=True)
class Grid:
    """`values[c, r]` is column c of row r. `rows` holds the annotations, indexed by name."""

    values: np.ndarray
    columns: pd.Index
    rows: pd.DataFrame


def _is_remark(cells: list[str]) -> bool:
    """A comment or a footnote. A row that was cut short has a name, not a sentence."""
    lone = not any(cells[1:]) and (" " in cells[0] or not cells[0])
    return lone or (cells[0].startswith(COMMENT) and not is_missing(cells[0]))


def _read_with_arrow(table: Table, layout: Layout, style: NumberStyle) -> tuple[np.ndarray, list]:
    """In pieces of whole lines, each parsed and copied out while it is still in cache."""
    text, labels = table.text, [layout.names, *layout.annotations]
    types = {str(c): pa.float64() for c in layout.values} | {str(c): pa.string() for c in labels}
    # Each piece costs a fixed amount for every column.
    size = int(np.clip(layout.width * 2**13, 2**20, 2**27))
    options = (
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=2**30, column_names=list(map(str, range(layout.width)))
        ),
        pyarrow.csv.ParseOptions(
            delimiter=table.delimiter,
            invalid_row_handler=lambda row: "skip" if row.text.startswith(COMMENT) else "error",
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=list(MISSING),
            decimal_point=style.decimal,
        ),
    )
    ends = np.cumsum([len(line) for line in lines_of(text)])
    starts = np.append(0, ends)[layout.last_header_line :]
    values = np.empty((len(layout.values), len(starts) - 1))

    def parse(lines: tuple[int, int]) -> tuple[np.ndarray, pa.Table]:
        piece = pa.py_buffer(text[starts[lines[0]] : starts[lines[1]]].encode())
        parsed = pyarrow.csv.read_csv(piece, *options)
        for batch in parsed.select(range(len(values))).combine_chunks().to_batches():
            values[:, lines[0] : lines[0] + len(batch)] = np.asarray(batch.to_tensor(True, False)).T
        return lines[0] + np.arange(len(parsed)), parsed.select(list(map(str, labels)))

    firsts = np.flatnonzero(np.diff(starts[:-1] // size, prepend=-1))
    places, names = zip(*ordered_map(parse, pairwise([*firsts, len(starts) - 1])), strict=True)
    filled = np.concatenate(places)  # empty lines and comments leave gaps
    columns = [column.to_pylist() for column in pa.concat_tables(names).columns]
    return values if len(filled) == values.shape[1] else values[:, filled], columns


def _row_values(row: Row, layout: Layout, style: NumberStyle) -> np.ndarray:
    cells = [row.cells[column] for column in layout.values]
    if style.decimal == "." and "_" not in "".join(cells):
        try:
            return np.array(cells, dtype=float)
        except ValueError:
            pass
    values = np.empty(len(cells))
    for k, cell in enumerate(cells):
        try:
            values[k] = style.parse(cell)
        except ValueError:
            raise InputError(
                f"line {row.line}, column '{layout.header[layout.values[k]]}': '{cell[:40]}' is "
                "not a number like the others. Correct it, or empty the cell if it is missing."
            ) from None
    return values


def _read_row_by_row(table: Table, layout: Layout, style: NumberStyle) -> tuple[np.ndarray, list]:
    """Slower, but takes untidy tables, and knows the place of a fault."""
    values, labels = [], []
    for row in table.rows():
        if row.line <= layout.last_header_line or _is_remark(row.cells):
            continue
        if len(row.cells) < len(layout.header) or any(row.cells[len(layout.header) :]):
            raise InputError(
                f"line {row.line} ('{row.cells[0][:40]}') has {len(row.cells)} cells where the "
                f"header has {len(layout.header)}: the row is ragged or the file is truncated. "
                "Mend the row, or copy the file again."
            )
        values.append(_row_values(row, layout, style))
        labels.append([row.cells[column] for column in (layout.names, *layout.annotations)])
    if not values:
        raise InputError("the table has a header but no rows. Is this the matrix?")
    return np.column_stack(values), list(zip(*labels, strict=True))


def read_grid(table: Table, layout: Layout, head: list[Row]) -> Grid:
    body = [r.cells for r in head if r.line > layout.last_header_line and not _is_remark(r.cells)]
    sample = (cells[c] for cells in body for c in layout.values[:40] if c < len(cells))
    style = number_style(sample, table.delimiter)
    try:
        read = _read_with_arrow if table.text else _read_row_by_row
        values, labels = read(table, layout, style)
    except pa.ArrowInvalid:
        values, labels = _read_row_by_row(table, layout, style)

    names, *annotations = ([one_line(label) for label in column] for column in labels)
    headers = [layout.header[column] for column in layout.annotations]
    rows = pd.DataFrame(dict(zip(headers, annotations, strict=True)), index=range(len(names)))
    for other in annotations:  # cBioPortal has rows with an Entrez id and no symbol
        names = [name or fallback for name, fallback in zip(names, other, strict=True)]
    rows.index = pd.Index(names, dtype=object)
    doubtful = np.flatnonzero(np.isnan(values[0]) | rows.index.str.startswith(COMMENT))
    remarks = [
        r for r in doubtful if _is_remark([names[r], "" if np.isnan(values[:, r]).all() else "1"])
    ]
    if remarks:
        values, rows = (
            np.delete(values, remarks, axis=1),
            rows.iloc[np.delete(range(len(rows)), remarks)],
        )
    columns = pd.Index([one_line(layout.header[column]) for column in layout.values], dtype=object)
    for index, what in ((rows.index, "row"), (columns, "column")):
        if (index == "").any():
            places = np.flatnonzero(index == "") + 1
            raise InputError(f"{what} {listed(places)} of the numbers has no name. Give it one.")
    return Grid(values, columns, rows)


def gene_table(annotations: pd.DataFrame) -> pd.DataFrame:
    """Genes with their symbols; the id stands in where there is none."""
    ids = pd.Index(annotations.index.astype(str), name="gene")
    symbols = ids.to_numpy()
    for name, column in annotations.items():
        if SYMBOL_HEADERS.fullmatch(header_key(str(name))):
            given = column.astype(object).fillna("").astype(str).to_numpy()
            symbols = np.where(np.isin(given, ["", "NA", "na", "---", "-666"]), symbols, given)
            break
    return pd.DataFrame({"symbol": symbols}, index=ids)
