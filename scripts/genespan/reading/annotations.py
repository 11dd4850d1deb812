"""Sample annotations, as numbers or as labels."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from genespan.account import record
from genespan.errors import InputError
from genespan.linear_models.columns import is_factor
from genespan.log import log
from genespan.names import one_line
from genespan.reading.numbers import Cells, Notation

# Fewer words than in a matrix: "nan" is a fly gene, and "None" may be a treatment.
EMPTY_LABELS = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN"]
MOST_STRAY_SHARE = 0.5


def _numbers(cells: Cells, delimiter: str) -> np.ndarray | None:
    """NaN for a word. None for codes with a leading zero, and for numbers that read two ways."""
    if cells.matches(r"^0\d+$").any():
        return None
    try:
        decimal = Notation(delimiter, decimal_points=delimiter != ";").decimal_mark(cells)
    except InputError:
        return None
    return cells.values(decimal)


def _numeric_column(values: np.ndarray, index: pd.Index) -> pd.Series:
    present = values[~np.isnan(values)]
    is_whole = np.abs(present).max(initial=0) <= 2**53 and (present % 1 == 0).all()
    return pd.Series(values, index, dtype="Int64" if is_whole else float)


def _typed(column: pd.Series, delimiter: str) -> pd.Series:
    """Numbers where every cell is one or is empty, else labels."""
    codes, distinct = pd.factorize(column)
    distinct = distinct.map(one_line)
    cells = Cells(distinct.tolist())
    if not cells.is_word.any() and (numbers := _numbers(cells, delimiter)) is not None:
        is_read = (np.isnan(numbers) == cells.is_missing).all()
        if is_read and (cells.is_number.any() or distinct.isin(EMPTY_LABELS).all()):
            return _numeric_column(numbers[codes], column.index)
    labels = distinct.where(~distinct.isin(EMPTY_LABELS))
    return pd.Series(labels[codes], column.index, dtype="category")


def storable_name(written: str, position: int, taken: Collection[str]) -> str:
    """A column name that .h5ad can store, and that is not taken."""
    name = one_line(written).replace("/", "_").strip(".") or f"column_{position}"
    while name in taken or name in ("sample", "_index"):
        name += "_"
    return name


def typed_annotations(cells: pd.DataFrame, delimiter: str) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for position, (written, column) in enumerate(cells.items(), start=1):
        if written or column.any():
            columns[storable_name(str(written), position, columns)] = _typed(column, delimiter)
    return pd.DataFrame(columns, index=cells.index).rename_axis("sample")


def _leave_out(column: pd.Series, is_stray: np.ndarray) -> None:
    """Say which samples a numeric annotation goes without."""
    strays = [f"{sample}: {value}" for sample, value in column[is_stray].items()]
    left = column.count() - len(strays)
    reason = f"not a finite number, so '{column.name}' is tested on {left:,} samples"
    if entry := record("value", strays, "taken as missing", reason):
        log.warning(str(entry))


def _without_stray_words(column: pd.Series) -> pd.Series:
    """Numbers with a few words among them stay numbers, unless the numbers are codes."""
    cells = Cells([*column.cat.categories.astype(str), ""])
    codes = column.cat.codes.to_numpy()
    is_word = cells.is_word[codes]
    if not 0 < is_word.sum() < MOST_STRAY_SHARE * column.count():
        return column
    values = _numbers(cells, "\t")
    if values is None or not np.isfinite(values).any():
        return column
    numbers = pd.Series(values[codes], column.index, name=column.name)
    levels = np.unique(numbers.dropna())
    are_clusters = levels[0] in (0, 1) and len(levels) < numbers.count() / 2
    # A word that recurs beside a few repeated doses is one more of them, such as the vehicle.
    are_doses = is_factor(numbers.rank(method="dense")) and is_word.sum() > 1
    if is_factor(numbers) or are_doses or (are_clusters and (np.diff(levels) == 1).all()):
        reason = f"its few numbers stand beside '{column[is_word].iloc[0]}'"
        record("column", [column.name], "taken as labels", reason)
        return column
    is_stray = column.notna().to_numpy() & ~np.isfinite(numbers.to_numpy())
    _leave_out(column, is_stray)
    return _numeric_column(numbers.mask(is_stray).to_numpy(), column.index)


def without_strays(samples: pd.DataFrame, roled: Collection[str]) -> pd.DataFrame:
    """Infinities and stray words in numeric annotations become gaps, and are accounted for.

    Columns that have a role in the design stay as they are: there, a word is a label or a fault.
    """
    samples = samples.copy()
    for name in samples.columns.difference(list(roled), sort=False):
        column = samples[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            samples[name] = _without_stray_words(column)
        elif pd.api.types.is_float_dtype(column):
            is_infinite = np.isinf(column.to_numpy(dtype=float, na_value=np.nan))
            _leave_out(column, is_infinite)
            samples[name] = column.mask(is_infinite)
    return samples
