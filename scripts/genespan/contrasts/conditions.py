"""The samples and conditions that a contrast's settings name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.contrasts.settings import Contrast, Level
from genespan.errors import InputError, listed, with_nearest
from genespan.names import find_column

# YAML reads all of these as booleans, whatever the sample sheet means by them.
BOOLEAN_WORDS = {"true": 1.0, "yes": 1.0, "on": 1.0, "false": 0.0, "no": 0.0, "off": 0.0}


@dataclass(frozen=True)
class Conditions:
    """For each sample: its condition (-1 if it takes no part), and that condition's weight.

    The contrast is the weighted sum of the conditions' means; other conditions have weight 0.
    """

    codes: np.ndarray
    weights: np.ndarray
    is_test: np.ndarray


def _number(level: object) -> float | None:
    """To the digits of single precision. YAML reads 010 as 8, so 08 and 010 match only as text."""
    if re.fullmatch(r"0+([89]|[1-9]\d+)", str(level)):
        return None
    try:
        return float(f"{float(str(level)):.7g}")
    except ValueError:
        return None


def _truth(level: object) -> float | None:
    return BOOLEAN_WORDS.get(str(level).casefold(), _number(level))


def _has_level(column: pd.Series, wanted: Level, setting: str) -> np.ndarray:
    """The samples at the one level that is written alike, or failing that means the same."""
    codes, levels = pd.factorize(column)
    keys: list[Callable[[object], object]] = [str, _number, lambda level: str(level).casefold()]
    if isinstance(wanted, bool) or pd.api.types.is_bool_dtype(levels):
        keys.append(_truth)
    for key in keys:
        found = [code for code, level in enumerate(levels) if key(level) == key(wanted)]
        if len(found) == 1 and key(wanted) is not None:
            return codes == found[0]
    names = list(map(str, levels))
    raise InputError(
        f"`{setting}` is {with_nearest([str(wanted)], names)}, which is not a level of "
        f"'{column.name}'. Its levels are {listed(names) or 'all empty'}. Name one, in quotes."
    )


def _signs(column: pd.Series, levels: dict[str, Level]) -> np.ndarray:
    """1 at the level of the first setting, -1 at that of the second, and 0 elsewhere."""
    first, second = (_has_level(column, level, setting) for setting, level in levels.items())
    if (first & second).any():
        raise InputError(
            f"`{'` and `'.join(levels)}` name the same level of '{column.name}'. Name two levels."
        )
    spellings = pd.Series(column[~(first | second)].dropna().unique()).astype(str)
    named = {str(column[side].iloc[0]).casefold() for side in (first, second)}
    if len(alike := spellings[spellings.str.casefold().isin(named)]):
        raise InputError(
            f"'{column.name}' also has {listed(alike)}, which differs from a compared level only "
            "in letter case. Spell them alike, or rename it."
        )
    return first.astype(int) - second


def find_conditions(name: str, contrast: Contrast, samples: pd.DataFrame) -> Conditions:
    setting = f"contrasts.{name}"
    column = find_column(samples, contrast.column, f"{setting}.column")
    sides = {f"{setting}.test": contrast.test, f"{setting}.reference": contrast.reference}
    signs, codes = _signs(column, sides), pd.factorize(column)[0]
    for other, level in contrast.within.items():
        annotation = find_column(samples, other, f"{setting}.within")
        codes[~_has_level(annotation, level, f"{setting}.within.{other}")] = -1
    weights, groups = signs, {"": codes >= 0}
    if contrast.between:
        other, a, b = contrast.between
        annotation = find_column(samples, other, f"{setting}.between")
        outer = _signs(annotation, {f"{setting}.between[1]": a, f"{setting}.between[2]": b})
        outer_codes, outer_levels = pd.factorize(annotation)
        is_known = (codes >= 0) & (outer_codes >= 0)
        codes = np.where(is_known, codes * len(outer_levels) + outer_codes, -1)
        weights = signs * outer
        groups = {
            f" and {other} '{level}'": is_known & (outer == sign)
            for level, sign in ((a, 1), (b, -1))
        }
    for description, group in groups.items():
        for level, sign in ((contrast.test, 1), (contrast.reference, -1)):
            if not (group & (signs == sign)).any():
                limits = "".join(f" and {k} '{v}'" for k, v in contrast.within.items())
                raise InputError(
                    f"`{setting}` needs samples with {column.name} '{level}'{description}{limits}, "
                    "and there are none. Choose levels that occur together."
                )
    return Conditions(codes, np.where(codes >= 0, weights, 0), signs > 0)
