"""The tables and JSON files that the workflow writes."""

import json
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from genespan.labels import SYMBOL_COLUMNS
from genespan.parallel import ordered_map

ROWS_AT_ONCE = 10_000
TEXT_COLUMNS = (
    *SYMBOL_COLUMNS,
    *SYMBOL_COLUMNS.values(),
    *("sample", "annotation", "gene_set", "component", "evidence"),
)


def write_table(path: str | Path, table: pd.DataFrame) -> None:
    """Tab-separated, with every digit. A named index is the first column."""
    table = table.reset_index() if table.index.name else table
    text = table.select_dtypes(["object", "category", "string"])
    has_quotes = any('"' in "".join(map(str, column.unique())) for _, column in text.items())
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter="\t", quoting_style="needed" if has_quotes else "none"
    )

    def formatted(start: int) -> pa.Buffer:
        rows, sink = table.iloc[start : start + ROWS_AT_ONCE], pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), sink, options)
        return sink.getvalue()

    with Path(path).open("wb") as file:
        file.write(("\t".join(table.columns) + "\n").encode())
        file.writelines(ordered_map(formatted, range(0, len(table), ROWS_AT_ONCE)))


def read_table(path: str | Path, index: str | None = None) -> pd.DataFrame:
    table = pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(delimiter="\t"),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(TEXT_COLUMNS, pa.string()), null_values=[""]
        ),
    )
    # A column without values has no type.
    fields = [f.with_type(pa.float64()) if f.type == pa.null() else f for f in table.schema]
    frame = table.cast(pa.schema(fields)).to_pandas()
    return frame.set_index(index) if index else frame


def _plain(value: Any) -> Any:
    """JSON has neither NumPy's types nor NaN."""
    if is_dataclass(value) and not isinstance(value, type):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Series | pd.Index):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return (
        None if value is pd.NA or (isinstance(value, float) and not np.isfinite(value)) else value
    )


def to_json(content: Any, indent: int | None = None) -> str:
    return json.dumps(_plain(content), indent=indent, ensure_ascii=False)


def write_json(path: str | Path, content: dict[str, Any]) -> None:
    Path(path).write_text(to_json(content, indent=2) + "\n", encoding="utf-8")


def read_json(path: str | Path) -> dict[str, Any]:
    return json.loads(Path(path).read_text(encoding="utf-8"))
