"""Lists of genes: regulators, gene sets and known edges."""

from pathlib import Path

import numpy as np
import pandas as pd

from genespan.errors import InputError, concerning, with_nearest
from genespan.files.text import Table, header_key, open_table, read_text
from genespan.names import find_genes

SIGNS = {
    **dict.fromkeys(["+", "1", "+1", "1.0", "activation", "activates", "activator", "up"], 1),
    **dict.fromkeys(["-", "−", "-1", "-1.0", "repression", "represses", "repressor", "down"], -1),
}
REGULATOR_HEADERS = ("regulator", "tf", "source", "from", "gene1")
TARGET_HEADERS = ("target", "targetgene", "to", "gene2")


def _rows(path: str | Path) -> pd.DataFrame:
    rows = [row.cells for row in open_table(path).rows() if not row.is_comment]
    return pd.DataFrame(rows).fillna("")


def _no_genes(names: pd.Series, genes: pd.DataFrame) -> InputError:
    return InputError(
        f"no name here is a gene of the matrix: {with_nearest(names.unique(), genes.index)}. "
        "Use the matrix's ids or symbols."
    )


def read_regulators(path: str | Path, genes: pd.DataFrame) -> np.ndarray:
    """Positions of the listed genes: from the column that names the most, or from a single row."""
    with concerning(path):
        cells = _rows(path)
        cells = cells.T if len(cells) == 1 else cells
        found = [np.unique(find_genes(column, genes)) for _, column in cells.items()]
        best = max((column[column >= 0] for column in found), key=len, default=np.empty(0))
        if not len(best):
            raise _no_genes(cells.stack(), genes)
    return best


def read_gene_sets(path: str | Path, genes: pd.DataFrame) -> dict[str, pd.Index]:
    """GMT: a name, a description, then the members. Gives each set's ids in `genes`."""
    with concerning(path):
        rows = [row.cells for row in Table(read_text(path)).rows() if len(row.cells) > 2]
        if not rows:
            raise InputError("no line has a name, a description and genes, between tabs (GMT).")
        members = pd.Series(list({cell: 0 for cells in rows for cell in cells[2:] if cell}))
        position = dict(zip(members, find_genes(members, genes), strict=True))
        if max(position.values(), default=-1) < 0:
            raise _no_genes(members, genes)
    sets = {}
    for name, description, *cells in rows:
        # WikiPathways and GO put a number first and the readable name second.
        is_code = name[-1:].isdigit() and " " in description and "://" not in description
        found = np.unique([position.get(cell, -1) for cell in cells])
        sets[f"{name} {description}" if is_code else name] = genes.index[found[found >= 0]]
    return sets


def read_known_network(path: str | Path, genes: pd.DataFrame) -> pd.DataFrame:
    """`regulator` and `target` as ids of the matrix, and `sign` as 1, −1, or 0 for unknown."""
    with concerning(path):
        cells = _rows(path)
        cells = cells.loc[(cells != "").sum(axis=1) > 1, (cells != "").any()]
        if cells.shape[1] < 2 or cells.empty:
            raise InputError("a known network needs two columns: regulator and target.")
        keys = [header_key(cell) for cell in cells.iloc[0]]

        def column(headers: tuple[str, ...], default: int) -> pd.Series:
            return cells.iloc[:, next((keys.index(h) for h in headers if h in keys), default)]

        regulator = find_genes(column(REGULATOR_HEADERS, 0), genes)
        target = find_genes(column(TARGET_HEADERS, 1), genes)
        third = column(("sign", "type", "mor", "effect"), min(2, cells.shape[1] - 1))
        # DREAM's gold standards list every pair, with 1 for an edge and 0 for none.
        flags = set(third.iloc[1:]) == {"0", "1"} and "sign" not in keys
        kept = (regulator >= 0) & (target >= 0) & (regulator != target) & ~(flags & (third == "0"))
        if not kept.any():
            raise _no_genes(cells.iloc[:, 0], genes)
    sign = third.str.casefold().map(SIGNS).fillna(0).to_numpy(dtype=int) * (not flags)
    edges = {"regulator": genes.index[regulator], "target": genes.index[target], "sign": sign}
    return pd.DataFrame(edges)[kept.to_numpy()].drop_duplicates(["regulator", "target"])
