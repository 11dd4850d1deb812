"""Matching the names in one file to those in another."""

import re
from collections.abc import Callable, Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed, with_nearest

FILE_ENDINGS = re.compile(
    r"([._]?(aligned(\.sortedbycoord|\.totranscriptome)?\.out|readspergene\.out)"
    r"|[._](bam|sam|cram|cel|gz|bz2|txt|tsv|csv|tab|out|sf|results|genes|isoforms|quant|htseq"
    r"|counts?|feature(counts)?|sorted|markdup|dedup))+$",
    re.IGNORECASE,
)


def names_from_paths(paths: Iterable[str]) -> list[str]:
    """Sample names for files: the last part of the path that tells them apart, less endings."""
    parts = [[FILE_ENDINGS.sub("", part) for part in re.split(r"[/\\]", path)] for path in paths]
    for depth in range(1, min(map(len, parts)) + 1):
        names = [path[-depth] for path in parts]
        if len(set(names)) == len(names) and not {"quant", "abundance", ""} & set(names):
            return names
    return ["/".join(path) for path in parts]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


def _sample_key(name: str) -> str:
    """What survives a path, a file ending, another letter case and R's `make.names`."""
    stem = FILE_ENDINGS.sub("", re.split(r"[/\\]", name)[-1])
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", _folded(stem)))


def _fill_matches(
    found: np.ndarray, names: list[str], known: Iterable[str], key: Callable[[str], str]
) -> None:
    """Fill the gaps of `found` where exactly one known name has the same key."""
    gaps = np.flatnonzero(found < 0)
    if len(gaps):
        position: dict[str, int] = {}
        for index, name in enumerate(map(key, known)):
            position[name] = -1 if name in position or not name else index
        found[gaps] = [position.get(key(names[gap]), -1) for gap in gaps]


def find_samples(names: Iterable[str], known: Iterable[str]) -> np.ndarray:
    """Each name's position among `known`, or -1."""
    names, known = list(names), list(known)
    found = np.full(len(names), -1)
    for key in (str, _sample_key):
        _fill_matches(found, names, known, key)
    # Two names that differ cannot both be the one sample.
    for index in np.flatnonzero(pd.Index(found).duplicated(keep=False) & (found >= 0)):
        if names[index] != known[found[index]]:
            found[index] = -1
    return found


def require_distinct(samples: pd.Index) -> None:
    if samples.has_duplicates:
        raise InputError(
            f"several samples are named {listed(samples[samples.duplicated()].unique())}. "
            "Give each its own name."
        )


def _gene_key(name: str) -> str:
    return re.sub(r"^(ens\w+)\.\d+$", r"\1", _folded(name))


def find_genes(names: Iterable[str], genes: pd.DataFrame) -> np.ndarray:
    """Each name's position by id, then symbol, then either without case or Ensembl version.

    A symbol that several rows share means the first of them. Unknown names give -1.
    """
    names = list(names)
    found = np.full(len(names), -1)
    symbols = genes["symbol"].astype(str)
    first_symbols = symbols.where(~symbols.duplicated(), "")
    for key in (str, _gene_key):
        _fill_matches(found, names, genes.index, key)
        _fill_matches(found, names, first_symbols, key)
    return found


def require_genes(names: Iterable[str], genes: pd.DataFrame, problem: str) -> np.ndarray:
    names = list(names)
    found = find_genes(names, genes)
    if (found < 0).any():
        unknown = [name for name, position in zip(names, found, strict=True) if position < 0]
        raise InputError(f"{problem}: {with_nearest(unknown, genes['symbol'])}. Correct the names.")
    return found


def find_column(table: pd.DataFrame, name: str, setting: str) -> pd.Series:
    """The sample annotation that a setting names, in any letter case."""
    found = np.full(1, -1)
    for key in (str, lambda text: re.sub(r"[\W_]+", "", _folded(text))):
        _fill_matches(found, [name], table.columns, key)
    if found[0] < 0:
        raise InputError(
            f"`{setting}` names the column {with_nearest([name], table.columns)}, which the sample "
            "annotations lack. Correct the name, or point `samples` at a sheet that has it."
        )
    return table.iloc[:, found[0]]
