"""Gene sets in GMT form: on each line a name, a description, and the members."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.account import record
from genespan.errors import InputError, concerning
from genespan.names import find_genes
from genespan.reading.layout import NO_NAME
from genespan.reading.lists import known_names
from genespan.reading.text import WORKBOOKS, Row, lines_of, open_table, record_skipped, split_lines

WEIGHT = re.compile(r",[-\d.]+$")


def _rows(path: str | Path) -> list[Row]:
    table = open_table(path)
    if Path(path).suffix.lower() in WORKBOOKS:
        return list(table.rows())
    # Lines differ in length, so their widths say nothing of the delimiter. A quote in one
    # description must not swallow the sets after it.
    delimiter = "\t" if "\t" in table.text else max(";,", key=table.text.count)
    lines = (
        line.replace('"', "") if line.count('"') % 2 else line for line in lines_of(table.text)
    )
    return list(split_lines(lines, delimiter))


def _is_member(description: str, name: str, members: list[str]) -> bool:
    """Whether a gene's name in the place of the description is the set's first gene."""
    says_nothing = description in NO_NAME or description == str(len(members))
    return not says_nothing and description not in re.split(r"[\W_]+", name) and description != name


def sets_of_genes(sets: dict[str, list[str]], genes: pd.DataFrame) -> dict[str, pd.Index]:
    """Each set's members as ids of the matrix."""
    names = known_names((name for members in sets.values() for name in members), genes, "member")
    position = dict(zip(names, find_genes(names, genes), strict=True))
    return {
        title: genes.index[np.unique([position[m] for m in members if m in position]).astype(int)]
        for title, members in sets.items()
    }


def read_gene_sets(
    path: str | Path | Mapping[str, Iterable[str]] | None, genes: pd.DataFrame
) -> dict[str, pd.Index]:
    """From a file, or from each set's members."""
    if path is None:
        return {}
    if isinstance(path, Mapping):
        return sets_of_genes(
            {name: list(map(str, members)) for name, members in path.items()}, genes
        )
    with concerning(path):
        rows = _rows(path)
        record_skipped((r for r in rows if r.is_comment or len(r.trimmed) < 3), "not a gene set")
        lines = [row.trimmed for row in rows if not row.is_comment and len(row.trimmed) > 2]
        if not lines:
            raise InputError("no line has a name, a description and genes, between tabs (GMT).")
        is_gene = find_genes([cells[1] for cells in lines], genes) >= 0
        sets: dict[str, list[str]] = {}
        renamed = []
        for (name, description, *cells), may_be_gene in zip(lines, is_gene, strict=True):
            members = [WEIGHT.sub("", cell) for cell in cells if cell]  # Enrichr adds ",1.0"
            if may_be_gene and _is_member(description, name, members):
                members.insert(0, description)
            # WikiPathways and GO put a number first and the readable name second.
            elif name[-1:].isdigit() and " " in description and "://" not in description:
                name = f"{name} {description}"
            title, repeat = name, 1
            while sets.get(title, members) != members:
                title = f"{name} ({(repeat := repeat + 1)})"
            renamed += [title] if repeat > 1 else []
            sets[title] = members
        record("gene set", renamed, "renamed", "an earlier set has the same name")
        return sets_of_genes(sets, genes)
