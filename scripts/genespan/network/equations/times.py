"""The times of a course as numbers, also where they were written as dates."""

import numpy as np
import pandas as pd

from genespan.errors import InputError
from genespan.log import log

YEARS = (1950, 2100)
# Ways to write a date that have one meaning, by the pattern that every time must match.
DATE_FORMATS = {
    r"\d{4}-\d\d-\d\d.*": "ISO8601",
    r"\d{8}": "%Y%m%d",
    r"\d{12}": "%Y%m%d%H%M",
    r"\d{14}": "%Y%m%d%H%M%S",
}
# These could be other dates, or seconds.
DOUBTFUL_FORMATS = {r"\d{6}": ("%y%m%d", "%Y%m"), r"\d{7,8}": ("%d%m%Y", "%m%d%Y")}


def _dates(text: pd.Series, pattern: str, form: str) -> pd.Series | None:
    if not text.str.fullmatch(pattern).all():
        return None
    dates = pd.to_datetime(text, format=form, errors="coerce", utc=True)
    return dates if dates.dt.year.between(*YEARS).all() else None


def as_numbers(written: pd.Series) -> np.ndarray:
    """NaN for what is no time. Dates become days since the first."""
    text = written.dropna().astype(str).str.removesuffix(".0")
    if len(text):
        for pattern, form in DATE_FORMATS.items():
            if (dates := _dates(text, pattern, form)) is not None:
                log.warning(f"The times in '{written.name}' are dates, so steps are in days.")
                days = (dates - dates.min()) / pd.Timedelta(days=1)
                return days.reindex(written.index).to_numpy(dtype=float)
        for pattern, forms in DOUBTFUL_FORMATS.items():
            if any(_dates(text, pattern, form) is not None for form in forms):
                raise InputError(
                    f"the times in '{written.name}', such as {text.iloc[0]}, look like dates. "
                    "Write them as 2024-01-31, or point `design.time` at a column of elapsed times."
                )
    return pd.to_numeric(written.astype(object), errors="coerce").to_numpy(dtype=float)
