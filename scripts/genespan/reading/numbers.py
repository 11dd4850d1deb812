"""Numbers as people write them: decimal commas, thousands separators, words for missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genespan.errors import InputError

_WORDS = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", "-", ".", "?")
MISSING = sorted({spell(word) for word in _WORDS for spell in (str, str.lower, str.upper)})
OTHER_MARK = {".": ",", ",": "."}
_TO_ASCII = str.maketrans("−–’\u00a0\u202f\u2009０１２３４５６７８９．", "--'   0123456789.")


def _number_pattern(decimal: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(\{OTHER_MARK[decimal]}\d{{3}})+"
    return rf"(?i)^[-+]?((({whole})(\{decimal}\d*)?|\{decimal}\d+)(e[-+]?\d+)?|inf(inity)?)$"


class Cells:
    """Many cells of text, judged at once."""

    def __init__(self, written: Sequence[str] | pa.Array) -> None:
        text = written if isinstance(written, pa.Array) else pa.array(written, pa.large_string())
        if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
            text = pa.array([cell.translate(_TO_ASCII) for cell in text.to_pylist()], text.type)
        # Spaces and apostrophes inside a number can only separate thousands.
        self.text = pc.replace_substring_regex(text, r"[ '](\d{3})\b", r"\1")

    def matches(self, pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(self.text, pattern))

    @cached_property
    def fits(self) -> dict[str, np.ndarray]:
        """For each decimal mark, the cells that are numbers under it."""
        return {mark: self.matches(_number_pattern(mark)) for mark in OTHER_MARK}

    @property
    def is_number(self) -> np.ndarray:
        return self.fits["."] | self.fits[","]

    @cached_property
    def is_missing(self) -> np.ndarray:
        return np.asarray(pc.is_in(pc.ascii_lower(self.text), pa.array(MISSING, self.text.type)))

    @property
    def is_word(self) -> np.ndarray:
        return ~(self.is_number | self.is_missing)

    def values(self, decimal: str) -> np.ndarray:
        """NaN for a cell that is not a number with this decimal mark."""
        plain = pc.replace_substring(self.text.filter(self.fits[decimal]), OTHER_MARK[decimal], "")
        values = np.full(len(self.text), np.nan)
        values[self.fits[decimal]] = pc.replace_substring(plain, ",", ".").cast(pa.float64())
        return values


def are_mostly_numbers(written: Sequence[str]) -> bool:
    """Whether more cells are numbers than words."""
    text = pa.array(written, pa.large_string())
    # Ids are told at a glance: no number, and no word for a gap, has a letter and then a digit.
    if 2 * pc.match_substring_regex(text, r"^[A-Za-z].*\d").true_count >= len(text):
        return False
    cells = Cells(text)
    return bool(cells.is_number.sum() > cells.is_word.sum())


@dataclass(frozen=True)
class Notation:
    """What is known of a table's numbers before any is read.

    Programs and workbooks write `decimal_points`; so does whoever separates cells by commas.
    """

    delimiter: str
    decimal_points: bool = False
    are_counts: bool = False

    def decimal_mark(self, cells: Cells) -> str:
        """The one mark under which all of a table's numbers are read."""
        point, comma = cells.fits["."], cells.fits[","]
        if (point != comma).any():
            return "." if np.sum(point & ~comma) >= np.sum(comma & ~point) else ","
        # What is left is whole numbers, and ones like 1.234 or 1,234, which read two ways.
        marked = point & cells.matches("[.,]")
        marks = [mark for mark in OTHER_MARK if (marked & cells.matches(f"[{mark}]")).any()]
        usual = "," if self.delimiter == ";" else "."
        if len(marks) != 1:
            return usual
        (mark,) = marks
        if mark == "." and (self.decimal_points or self.delimiter == ","):
            return mark
        whole = np.abs(cells.values(mark)[point & ~marked])
        has_whole, has_ungrouped = (whole > 0).any(), (whole >= 1000).any()
        # Whoever writes 7 for 7.000 would write 1.45, so beside a 7, 1.450 is in thousands.
        keeps_zeros = (marked & cells.matches("0$")).any() and not has_ungrouped
        if has_whole and (keeps_zeros or mark == self.delimiter):
            return OTHER_MARK[mark]
        if mark == usual and (has_ungrouped or not self.are_counts):
            return mark
        if not (has_whole or self.are_counts or mark == self.delimiter):
            return mark
        raise InputError(
            f"'{cells.text[int(marked.argmax())]}' could hold a decimal mark or a thousands "
            "separator. Save the table as .xlsx, or as CSV with decimal points and no thousands "
            "separators" + (". If these are not counts, set `values`." if self.are_counts else ".")
        )

    def may_be_thousands(self, values: np.ndarray) -> bool:
        """Whether numbers that were read with a decimal mark could all be grouped whole ones."""
        whole = present = 0
        for column in np.array_split(values, min(len(values), 100)):
            size = np.abs(column[np.isfinite(column) & (column != 0)])
            if ((size < 1) | (size >= 1000) | (size.round(3) != size)).any():
                return False
            whole, present = whole + np.sum(size % 1 == 0), present + len(size)
        # Of numbers with three decimals, one in a thousand is whole.
        return self.are_counts or whole > present / 100
