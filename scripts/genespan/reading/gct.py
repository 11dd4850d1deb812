"""GCT 1.2 and 1.3, whose second line says how many rows and columns of each kind follow."""

import re
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from genespan.errors import InputError
from genespan.names import one_line
from genespan.reading.header import Header
from genespan.reading.layout import DESCRIBES_GENES, Layout
from genespan.reading.text import Table
from genespan.reading.vocabulary import SYMBOLS, is_named


@dataclass(frozen=True)
class Gct:
    """`annotations` has a row for each of the layout's values."""

    layout: Layout
    annotations: pd.DataFrame
    genes: int

    def check_length(self, rows: int) -> None:
        if rows != self.genes:
            raise InputError(
                f"line 2 promises {self.genes:,} genes, but there are {rows:,}. "
                "Copy the file again if it is truncated, or correct line 2."
            )


def is_gct(table: Table) -> bool:
    return re.fullmatch(r"#1\.[23]", table.head[0].cells[0]) is not None


def _describes_by_symbol(table: Table) -> bool:
    """GTEx and others put the symbol under Description."""
    described = [row.cells[1] for row in table.head[3:] if len(row.cells) > 1]
    return 2 * len({cell for cell in described if " " not in cell}) > len(described)


def read_gct_head(table: Table) -> Gct:
    sizes = [int(cell) for row in table.head[1:2] for cell in row.cells if cell.isdigit()]
    if len(sizes) not in (2, 4) or len(table.head) < 4:
        raise InputError("a GCT file needs its sizes on line 2, then a header and rows.")
    genes, samples, gene_fields, sample_fields = [*sizes, 1, 0][:4]
    header, *fields = islice(table.rows(), 2, 3 + sample_fields)
    first, width = 1 + gene_fields, 1 + gene_fields + samples
    if len(header.trimmed) != width:
        raise InputError(f"line 2 promises {samples} samples, but line 3 differs. Correct it.")
    names, values = list(map(one_line, header.trimmed)), list(range(first, width))
    symbols = next((c for c in range(1, first) if is_named(names[c], SYMBOLS)), None)
    if gene_fields == 1 and not sample_fields and _describes_by_symbol(table):
        symbols = 1
    layout = Layout(
        Header(names, [header, *fields][-1].line, width),
        0,
        values,
        symbols,
        unused=dict.fromkeys(set(range(1, first)) - {symbols}, DESCRIBES_GENES),
    )
    cells = {row.cells[0]: (row.cells + [""] * width)[first:width] for row in fields}
    return Gct(layout, pd.DataFrame(cells, index=values).replace("-666", ""), genes)
