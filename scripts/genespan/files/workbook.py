"""Tables for a spreadsheet, with every name stored as text."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

MOST_CELLS = 250_000
LONGEST_SHEET_NAME = 31


def _write_sheet(sheet: Worksheet, table: pd.DataFrame, text: Format, heading: Format) -> None:
    sheet.freeze_panes(1, 1)
    for column, (name, cells) in enumerate(table.items()):
        is_text = not pd.api.types.is_numeric_dtype(cells)
        sheet.set_column(column, column, max(len(str(name)) + 2, 18 if is_text else 11))
        sheet.write_string(0, column, str(name), heading)
        for row, value in enumerate(cells.tolist(), start=1):
            if pd.isna(value):
                continue
            if is_text or np.isinf(value):
                # The text format keeps SEPT2 from turning into a date when the cell is edited.
                sheet.write_string(row, column, str(value), text)
            else:
                sheet.write(row, column, value)


def _sheet_name(path: str, taken: list[str]) -> str:
    name = re.sub(r"[\[\]:*?/\\']", " ", path.removesuffix(".tsv"))[-LONGEST_SHEET_NAME:].strip()
    return f"{name[:-4]} {len(taken)}" if name.lower() in map(str.lower, taken) else name


def write_workbook(path: str | Path, tables: Mapping[str, pd.DataFrame]) -> None:
    """A sheet for each table, under its path, after a sheet that lists them and any cuts."""
    shown = {source: table.head(MOST_CELLS // table.shape[1]) for source, table in tables.items()}
    names: list[str] = []
    for source in tables:
        names.append(_sheet_name(source, names))
    contents = {
        "sheet": names,
        "file": list(tables),
        "rows here": list(map(len, shown.values())),
        "rows in the file": list(map(len, tables.values())),
    }
    with Path(path).open("wb") as file, xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True})
        _write_sheet(book.add_worksheet("contents"), pd.DataFrame(contents), text, heading)
        for name, table in zip(names, shown.values(), strict=True):
            _write_sheet(book.add_worksheet(name), table, text, heading)
