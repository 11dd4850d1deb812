"""Matrices in tables: plain ones, GCT, GEO series, and the output of quantifiers."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed
from genespan.files.grid import Grid, gene_table, read_grid
from genespan.files.layout import STAR_COLUMNS, Layout, find_layout
from genespan.files.sheet import typed_annotations
from genespan.files.text import Row, Table, header_key, open_table
from genespan.matrix import Expression, Matrix
from genespan.names import names_from_paths

SUMMARY_ROWS = re.compile(
    r"(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(grand )?totals?:?|sum)"
)
QUANTIFIER_COUNTS = ("expectedcount", "numreads", "estcounts")


def _quantifier_column(layout: Layout, values: str, layer: str | None) -> int | None:
    """The column to take from a file that describes one sample; None for a matrix."""
    keys = [header_key(name) for name in layout.header]
    if layout.header == STAR_COLUMNS:
        if (layer or "unstranded") not in STAR_COLUMNS[1:]:
            raise InputError(f"for STAR's counts, set `layer` to {listed(STAR_COLUMNS[1:])}.")
        return STAR_COLUMNS.index(layer or "unstranded")
    for counts in QUANTIFIER_COUNTS:
        if counts in keys and "tpm" in keys:
            return keys.index("tpm" if values == "abundance" else counts)
    is_plain = len(layout.values) == 1 and keys[layout.values[0]] in ("count", "counts", "tpm")
    return layout.values[0] if is_plain else None


def _read_gct(table: Table, head: list[Row]) -> tuple[Grid, pd.DataFrame]:
    sizes = [int(cell) for row in head[1:2] for cell in row.cells if cell.isdigit()]
    if len(sizes) not in (2, 4) or len(head) < 4:
        raise InputError("a GCT file needs its sizes on line 2, then a header and rows.")
    genes, samples, gene_fields, sample_fields = [*sizes, 1, 0][:4]
    header, *fields = islice(table.rows(), 2, 3 + sample_fields)
    first, width = 1 + gene_fields, 1 + gene_fields + samples
    if len(header.cells) < width or any(header.cells[width:]):
        raise InputError(f"line 2 promises {samples} samples, but line 3 differs. Correct it.")
    columns = list(range(1, first)), list(range(first, width))
    layout = Layout(header.cells[:width], [header, *fields][-1].line, width, 0, *columns)
    grid = read_grid(table, layout, head)
    if len(grid.rows) != genes:
        raise InputError(
            f"line 2 promises {genes:,} genes, but there are {len(grid.rows):,}. "
            "Copy the file again if it is truncated, or correct line 2."
        )
    if not sample_fields and gene_fields == 1 and grid.rows.iloc[:, 0].nunique() > genes / 2:
        described = grid.rows.iloc[:, 0]  # GTEx and others put the symbol under Description
        grid = replace(grid, rows=described.where(~described.str.contains(" ")).to_frame("symbol"))
    cells = {row.cells[0]: (row.cells + [""] * width)[first:width] for row in fields}
    return grid, pd.DataFrame(cells, index=grid.columns).replace("-666", "")


def _geo_annotations(head: list[Row], samples: pd.Index) -> pd.DataFrame:
    """Titles, sources, and each `name: value` characteristic as a column."""
    columns: dict[str, dict[str, str]] = {}
    for row in head:
        field = row.cells[0].removeprefix("!Sample_")
        for sample, cell in zip(samples, row.cells[1:], strict=False):
            if field.startswith("characteristics") and cell:
                name, _, value = cell.partition(": ") if ": " in cell else (field, "", cell)
                columns.setdefault(name, {})[sample] = value
            elif field in ("title", "source_name_ch1"):
                columns.setdefault(field, {})[sample] = cell
    return pd.DataFrame(columns, index=samples).fillna("")


def _check_geo(table: Table, head: list[Row]) -> None:
    if "!series_matrix_table_end" not in table.text[-1000:]:
        raise InputError("this GEO series is truncated: its last line is missing. Fetch it again.")
    if sum(not row.is_comment for row in head) < 2:
        raise InputError(
            "this GEO series matrix is empty: its table has no rows, as is usual for RNA-seq. "
            "Point `matrix` at the counts among the series' supplementary files."
        )


def read_table_matrix(
    path: str | Path, values: str, layer: str | None, samples_in_rows: bool
) -> tuple[Expression, bool]:
    """The matrix, and whether its one sample still has to be named after the file."""
    table = open_table(path, layer)
    head = table.head()
    is_geo = bool(table.text) and head[0].cells[0].startswith("!Series_")
    column = None
    if re.fullmatch(r"#1\.[23]", head[0].cells[0]):
        grid, samples = _read_gct(table, head)
    else:
        if is_geo:
            _check_geo(table, head)
        layout = find_layout(head)
        if (column := _quantifier_column(layout, values, layer)) is not None:
            layout = replace(layout, values=[column])
        grid = read_grid(table, layout, head)
        samples = _geo_annotations(head if is_geo else [], grid.columns)
    numbers, genes = grid.values, grid.rows
    if samples_in_rows:
        numbers, genes, samples = np.ascontiguousarray(numbers.T), samples, genes
    is_gene = ~genes.index.str.fullmatch(SUMMARY_ROWS)
    if not is_gene.all():
        numbers, genes = numbers[:, is_gene], genes[is_gene]
    if samples.index.str.contains(r"\.(?:bam|sam|cram)$", case=False).all():
        samples.index = pd.Index(names_from_paths(samples.index))
    expression = Expression(Matrix.of(numbers), typed_annotations(samples), gene_table(genes))
    return expression, column is not None
