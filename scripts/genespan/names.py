"""Matching the names in one file to those in another."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from unicodedata import normalize

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed, with_nearest

FILE_ENDINGS = re.compile(
    r"([._]?(aligned(\.sortedbycoord|\.totranscriptome)?\.out|readspergene\.out)"
    r"|[._](bam|sam|cram|cel|gz|bz2|txt|tsv|csv|tab|out|sf|results|genes|isoforms|quant|htseq"
    r"|counts?|feature(counts)?|sorted|markdup|dedup|h5|h5ad|xlsx)"
    r"|[._-]?(matrix)?\.mtx|[._-]?(filtered|raw)_(feature|gene)_bc_matri(x|ces)"
    r"|\.rna_seq\.(augmented_)?star_gene_counts)+$",
    re.IGNORECASE,
)
FORMATTED_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}([,\s]\d{3})+)([.,]0)?")


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """A column name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", _folded(name))


def one_line(name: str) -> str:
    """Names go into tab-separated tables, so they hold no tabs or line ends.

    Accents are composed, which macOS leaves undone in file names.
    """
    return normalize("NFC", " ".join(name.split()))


def one_line_each(names: list[str]) -> list[str]:
    """Nearly all lists of ids are fine as they are, which one look at them all can tell."""
    joined = "".join(names)
    is_fine = joined.isascii() and joined.isprintable() and " " not in joined
    return names if is_fine else list(map(one_line, names))


def plain_number(name: str) -> str:
    """A numeric id without what a spreadsheet or pandas has added: 7,157 and 7157.0 are 7157."""
    found = FORMATTED_NUMBER.fullmatch(name)
    return re.sub(r"\D", "", found[1]) if found else name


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
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", plain_number(_folded(stem))))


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
    for key in (str, _sample_key, lambda name: re.sub(r"^0+(?=\d+$)", "", name)):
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
            "Give each its own name or, if they are not samples, list them in `ignore_columns`."
        )


def gene_key(name: str) -> str:
    """A gene's name without letter case or Ensembl version."""
    return re.sub(r"^(ens\w+)\.\d+$", r"\1", plain_number(_folded(name)))


def find_genes(names: Iterable[str], genes: pd.DataFrame) -> np.ndarray:
    """Each name's position by id, then symbol, then either without case or Ensembl version.

    A symbol that several rows share means the first of them. Unknown names give -1.
    """
    names = list(names)
    found = np.full(len(names), -1)
    symbols = genes["symbol"].astype(str)
    first_symbols = symbols.where(~symbols.duplicated(), "")
    for key in (str, gene_key):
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


def column_position(name: str, columns: Iterable[str]) -> int:
    """Where the column of a setting stands, whatever its letter case and punctuation; or -1."""
    found, columns = np.full(1, -1), list(columns)
    for key in (str, header_key):
        _fill_matches(found, [name], columns, key)
    return int(found[0])


def find_column(table: pd.DataFrame, name: str, setting: str) -> pd.Series:
    """The sample annotation that a setting names."""
    if (position := column_position(name, table.columns)) < 0:
        raise InputError(
            f"`{setting}` names the column {with_nearest([name], table.columns)}, which the sample "
            "annotations lack. Correct the name, or point `samples` at a sheet that has it."
        )
    return table.iloc[:, position]
