"""Sample sheets, joined to the matrix by name."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.errors import InputError, concerning, listed, with_nearest
from genespan.files.numbers import is_missing, number_style
from genespan.files.text import Row, header_key, one_line, open_table
from genespan.names import find_samples, require_distinct

# Fewer words than in a matrix: "nan" is a fly gene, and "None" may be a treatment.
EMPTY_LABELS = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN"]
ID_HEADERS = re.compile(r"(sample|cell|run)?(id|name|label|barcode)?s?")


def _typed(cells: pd.Series) -> pd.Series:
    """Numbers where every cell is one, else labels. A leading zero marks a label."""
    distinct = cells.unique()
    is_code = any(re.match(r"0\d|.*\d (?!\d{3}\b)\d", cell) for cell in distinct)
    with suppress(ValueError, InputError):  # not numbers, or numbers that read two ways
        style = number_style(distinct, "\t")
        numbers = cells.map({cell: style.parse(cell) for cell in distinct}).astype(float)
        if not is_code and (numbers.notna().any() or set(distinct) <= set(EMPTY_LABELS)):
            whole = (numbers.dropna() % 1 == 0).all() and not (numbers.abs() > 2**53).any()
            return numbers.astype("Int64") if whole else numbers
    return cells.mask(cells.isin(EMPTY_LABELS)).astype("category")


def typed_annotations(cells: pd.DataFrame) -> pd.DataFrame:
    """Annotations from text, under distinct names that .h5ad can store."""
    columns: dict[str, pd.Series] = {}
    for position, (written, column) in enumerate(cells.items(), start=1):
        name = one_line(str(written)).replace("/", "_").strip(".") or f"column_{position}"
        while name in columns or name in ("sample", "_index"):
            name += "_"
        if written or column.any():
            columns[name] = _typed(column.map(one_line))
    return pd.DataFrame(columns, index=cells.index).rename_axis("sample")


def _cells(rows: list[Row], names: pd.Index) -> pd.DataFrame:
    """The table under its header: the last full row above the first that names a sample."""
    content = [row for row in rows if not row.is_comment] or rows
    widest = max(row.filled for row in content)
    full = [row for row in rows if row.filled > max(1, widest / 2) or widest == 1]
    top = [row for row in full if not row.is_comment][:20] or full
    naming = [row for row in top if (find_samples(row.cells, names[:100_000]) >= 0).any()][:1]
    above = [row for row in full if row.line < naming[0].line] if naming else []
    if naming and not above:
        raise InputError(f"line {naming[0].line} names a sample. Add a header row above it.")
    plain = [row for row in above if not row.is_comment]
    header = max(plain, key=lambda row: row.filled) if plain else (above or top)[-bool(above)]
    body = [row for row in content if row.line > header.line]
    titles = header.cells
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 0
    if width == len(titles) + 1 and any(row.cells[-1] for row in body if len(row.cells) == width):
        titles = ["", *titles]  # R leaves out the header of the row names
    for row in body:
        # Typed sheets stop at the last filled cell; saved ones have one width throughout.
        short = row is body[-1] and 1 < len(row.cells) < min(
            len(r.cells) for r in [header, *body[:-1]]
        )
        if any(row.cells[len(titles) :]) or (short and len(body) > 2):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells where the header has {len(titles)}: "
                "the row is ragged or the file is truncated. Mend the row."
            )
    padded = [(row.cells + [""] * len(titles))[: len(titles)] for row in body]
    return pd.DataFrame(padded, columns=titles, dtype=object).drop_duplicates()


def _id_column(cells: pd.DataFrame, names: pd.Index) -> int:
    def merit(column: int) -> tuple[int, bool]:
        distinct = cells.iloc[:, column].unique()
        key = header_key(cells.columns[column])
        found = (find_samples(names[:2000], distinct) >= 0).sum()
        return found, bool(key and ID_HEADERS.fullmatch(key))

    return max(range(cells.shape[1]), key=merit)


def match_sheet(path: str | Path, names: pd.Index) -> tuple[pd.DataFrame, np.ndarray, pd.Series]:
    """The annotations of the samples that the sheet has, which those are, and the sheet's ids."""
    with concerning(path):
        cells = _cells(list(open_table(path).rows()), names)
        column = _id_column(cells, names)
        ids = cells.iloc[:, column].map(one_line)
        repeated = ids[ids.duplicated() & ~ids.map(is_missing)].unique()
        if (find_samples(names, repeated) >= 0).any():
            raise InputError(f"{listed(repeated)} has several rows that differ. Keep one a sample.")
    rows = find_samples(names, ids)
    others = cells.iloc[rows[rows >= 0], np.arange(cells.shape[1]) != column]
    annotations = typed_annotations(others.set_axis(names[rows >= 0]))
    distinct = cells.loc[:, cells.nunique() == cells.nunique().max()]
    return annotations, rows >= 0, ids if (rows >= 0).any() else distinct.stack()


def join_sheet(samples: pd.DataFrame, genes: pd.Index, path: str | Path | None) -> pd.DataFrame:
    """The matrix's own annotations and the sheet's; the sheet wins where both have a column."""
    if path is None:
        return samples
    require_distinct(samples.index)
    annotations, found, ids = match_sheet(path, samples.index)
    with concerning(path):
        if not found.any() and genes.isin(ids).mean() > 0.5:
            raise InputError(
                "the sheet names the matrix's genes, not its samples, so the matrix seems to be "
                "transposed. Change `samples_in_rows`."
            )
        if not found.all():
            raise InputError(
                f"{(~found).sum():,} of the matrix's {len(found):,} samples have no row here: "
                f"{with_nearest(samples.index[~found], ids)}. Make the names agree."
            )
    return samples.drop(columns=annotations.columns, errors="ignore").join(annotations)
