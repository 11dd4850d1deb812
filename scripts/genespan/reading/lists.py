"""Lists of genes, of which a list of regulators is the plainest."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from genespan.account import set_aside
from genespan.errors import InputError, concerning, with_nearest
from genespan.names import find_genes, header_key
from genespan.reading.text import Row, Source, open_table, record_skipped
from genespan.reading.vocabulary import ROW_COUNTERS, is_named, names_rows

REGULATORS = re.compile(
    r"\d*((regulator|tf|transcriptionfactor|source)s?(gene)?(name|id|symbol)?|from|gene1)"
)
NOT_IN_MATRIX = "not a gene of the matrix"


def _counts_rows(column: pd.Series) -> bool:
    """Row numbers could pass for Entrez ids."""
    has_header = not column.iloc[0].isdigit()
    numbers = column.iloc[int(has_header) :]
    if numbers.empty or not numbers.str.isdigit().all():
        return False
    if has_header:
        return is_named(column.iloc[0], ROW_COUNTERS)
    return len(numbers) > 2 and int(numbers.iloc[0]) < 2 and set(np.diff(numbers.map(int))) == {1}


def _is_commented_header(row: Row) -> bool:
    return row.filled > 1 and any(names_rows(c) or is_named(c, REGULATORS) for c in row.cells[:3])


def read_list(source: Source, keep_row_numbers: bool = True) -> pd.DataFrame:
    """Every cell of a small table, a header's too, in columns that are not empty."""
    rows = list(open_table(source).rows())
    record_skipped((r for r in rows if r.is_comment and not _is_commented_header(r)), "a comment")
    cells = [row.cells for row in rows if not row.is_comment or _is_commented_header(row)]
    if not cells:
        raise InputError("the file holds only comments. Point the config at the right one.")
    widths = set(map(len, cells[1:]))
    if widths == {len(cells[0]) + 1} and all(row[0].isdigit() for row in cells[1:]):
        cells[0] = ["", *cells[0]]  # R leaves out the header of the row names
    table = pd.DataFrame(cells, dtype=object).fillna("")
    table = table.loc[:, (table != "").any()]
    if not keep_row_numbers and table.shape[1] > 1 and _counts_rows(table.iloc[:, 0]):
        set_aside("column", ["column 1"], "row numbers")
        table = table.iloc[:, 1:]
    return table.set_axis(range(table.shape[1]), axis=1)


def no_genes(names: Iterable[str], genes: pd.DataFrame) -> InputError:
    some = [name for name in dict.fromkeys(names) if name]
    return InputError(
        f"no name here is a gene of the matrix: {with_nearest(some, genes['symbol'])}. Use the "
        "matrix's ids or symbols, or give it symbols through `gene_names`."
    )


def genes_named(column: pd.Series, genes: pd.DataFrame) -> set[int]:
    return set(find_genes(column.unique(), genes).tolist()) - {-1}


def _listed_column(cells: pd.DataFrame, genes: pd.DataFrame) -> int:
    """The column that is headed as regulators, or else the one that names the most genes."""
    found = [genes_named(column, genes) for _, column in cells.items()]
    headed = [c for c in cells if found[c] and any(is_named(x, REGULATORS) for x in cells[c][:5])]
    best = max(headed or cells.columns, key=lambda c: len(found[c]))
    if not found[best]:
        raise no_genes(cells.stack(), genes)
    for other in [] if headed else cells.columns:
        if len(found[other] - found[best]) > len(found[best]) / 2:
            raise InputError(
                f"columns {min(best, other) + 1} and {max(best, other) + 1} name different genes. "
                "Write one gene a line, or head the right column 'regulator'."
            )
    return best


def _denied(cells: pd.DataFrame) -> pd.Series:
    """The rows that say no under a header such as "Is TF?"."""
    is_denied = pd.Series(False, cells.index)
    for _, column in cells.items():
        if header_key(column.iloc[0]) in ("istf", "isregulator", "istranscriptionfactor"):
            is_denied |= column.str.casefold().isin(["no", "false", "0"])
    return is_denied


def known_names(names: Iterable[str], genes: pd.DataFrame, kind: str) -> list[str]:
    """Those of the names that mean a gene; the others are accounted for."""
    distinct = np.array([name for name in dict.fromkeys(names) if name], dtype=object)
    is_known = find_genes(distinct, genes) >= 0
    if not is_known.any():
        raise no_genes(distinct, genes)
    set_aside(kind, distinct[~is_known], NOT_IN_MATRIX)
    return distinct[is_known].tolist()


def read_regulators(source: Source, genes: pd.DataFrame) -> list[str]:
    """The listed names that are genes of the matrix, from one column or from a single row."""
    with concerning(source):
        cells = read_list(source, keep_row_numbers=False)
        if len(cells) == 1:
            cells = cells.T
        column = _listed_column(cells, genes)
        is_denied = _denied(cells)
        set_aside("gene", cells[column][is_denied], "marked as no regulator")
        names = cells[column][~is_denied]
        is_header = names_rows(names[0]) or is_named(names[0], REGULATORS, ROW_COUNTERS)
        if is_header and not genes["symbol"].eq(names[0]).any():  # TF is transferrin, too
            names = names[1:]
        return known_names(names, genes, "regulator")
