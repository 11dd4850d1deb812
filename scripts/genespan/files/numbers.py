"""Numbers as people write them: decimal commas, thousands separators, words for missing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from genespan.errors import InputError

MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "-", ".", "?")
_MISSING_KEYS = {word.casefold() for word in MISSING}
_NUMBER = re.compile(r"[-+−]?((\d[\d.,'’\s]*|[.,]\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,]\d{3})+")
_PLAIN = str.maketrans({"−": "-", **dict.fromkeys(" '’\u00a0\u202f\u2009")})


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING_KEYS


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


@dataclass(frozen=True)
class NumberStyle:
    decimal: str = "."
    grouped: bool = False

    def parse(self, cell: str) -> float:
        """NaN for a missing value; ValueError for anything that is not a number in this style."""
        if is_missing(cell):
            return np.nan
        if not is_number(cell):
            raise ValueError(cell)
        whole, _, fraction = cell.translate(_PLAIN).partition(self.decimal)
        separator = "," if self.decimal == "." else "."
        if separator in whole and not (self.grouped and _GROUPED.fullmatch(whole)):
            raise ValueError(cell)
        return float(whole.replace(separator, "") + ("." + fraction if fraction else ""))


def number_style(cells: Iterable[str], delimiter: str) -> NumberStyle:
    """How a table writes its numbers, judged from a sample of them."""
    numbers = [cell for cell in cells if is_number(cell)]
    marked = [cell for cell in numbers if "," in cell or "." in cell]
    for cell in marked:
        if "," in cell and "." in cell:
            return NumberStyle("," if cell.rfind(",") > cell.rfind(".") else ".", True)
    commas = [cell for cell in marked if "," in cell]
    if not marked or (not commas and not all(map(_GROUPED.fullmatch, marked))):
        return NumberStyle(".", delimiter == ",")
    if not all(map(_GROUPED.fullmatch, commas)):
        return NumberStyle(",")
    # What is left reads two ways: 1,234 or 1.234. Thousands stand among small whole numbers.
    mark = "," if commas else "."
    whole = [cell for cell in numbers if cell.isdigit() and int(cell)]
    among_whole = len(whole) >= max(2, len(marked) / 50) and all(len(cell) < 4 for cell in whole)
    if any(cell.count(mark) > 1 for cell in marked) or (among_whole and len(marked) >= 10):
        return NumberStyle("." if commas else ",", True)
    if not commas:
        return NumberStyle(".", delimiter == ",")
    if delimiter == "," or len(commas) < len(marked):
        return NumberStyle(".", True)
    if not whole:
        return NumberStyle(",")
    raise InputError(
        f"'{commas[0]}' could hold a decimal comma or a thousands separator. "
        "Save the table with decimal points and no thousands separators."
    )
