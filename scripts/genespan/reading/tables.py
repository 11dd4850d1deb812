"""Matrices in text tables and workbooks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.matrix import Expression, Matrix
from genespan.names import header_key, names_from_paths
from genespan.reading.annotations import typed_annotations
from genespan.reading.columns import Columns, read_columns
from genespan.reading.gct import is_gct, read_gct_head
from genespan.reading.geo import geo_annotations, geo_layout, is_geo_series, without_last_line
from genespan.reading.layout import (
    DESCRIBES_GENES,
    IGNORED,
    Grid,
    Layout,
    assemble,
    gene_table,
    record_unused,
)
from genespan.reading.numbers import Notation
from genespan.reading.options import MatrixOptions
from genespan.reading.plain import read_plain
from genespan.reading.quantifiers import UNNAMED, quantifier_layout
from genespan.reading.text import Table, open_table
from genespan.reading.vocabulary import ALIGNMENT

# A lone column with such a name says what was measured, not in which sample.
MEASURE_NAMES = (UNNAMED, "counts", "tpm", "fpkm", "rpkm")


def _read_known(table: Table, layout: Layout, options: MatrixOptions) -> tuple[Layout, Columns]:
    """A format's own layout, less what the config changes."""
    names = layout.header.names
    ignored = options.ignored(names) & set(layout.values)
    ids, unused = options.chosen_ids(names), layout.unused | dict.fromkeys(ignored, IGNORED)
    if ids is None:
        ids = layout.ids
    elif ids != layout.ids:
        unused = {c: why for c, why in unused.items() if c != ids} | {layout.ids: DESCRIBES_GENES}
    values = [c for c in layout.values if c not in ignored and c != ids]
    layout = replace(layout, ids=ids, values=values, unused=unused)
    # Another delimiter means that a spreadsheet has saved the file again, in its own notation.
    notation = Notation(table.delimiter, decimal_points=table.delimiter == "\t")
    labels = {ids} if layout.symbols is None else {ids, layout.symbols}
    return layout, read_columns(table, layout.header, notation, labels, values)


def _read_grid(table: Table, options: MatrixOptions) -> tuple[Layout, Grid]:
    annotations = None
    if is_gct(table):
        gct = read_gct_head(table)
        layout, columns = _read_known(table, gct.layout, options)
        gct.check_length(len(columns.text))
        annotations = gct.annotations
    elif is_geo_series(table):
        table = without_last_line(table)
        layout, columns = _read_known(table, geo_layout(table), options)
        annotations = geo_annotations(table, layout)
    elif known := quantifier_layout(table, options):
        layout, columns = _read_known(table, known, options)
    else:
        notation = Notation(table.delimiter, not table.text, options.values == "counts")
        layout, columns = read_plain(table, options, notation)
    grid = assemble(layout, columns)
    if annotations is not None:
        grid = replace(grid, columns=annotations.loc[layout.values].set_axis(grid.columns.index))
    return layout, grid


def _sample_names(written: pd.Index, file_name: str) -> pd.Index:
    if len(written) == 1 and header_key(written[0]) in MEASURE_NAMES:
        return pd.Index([file_name])
    if written.tolist() == [f"{UNNAMED} {k + 1}" for k in range(len(written))]:
        return pd.Index([f"{file_name}_{k + 1}" for k in range(len(written))])
    if written.str.fullmatch(ALIGNMENT).all():
        return pd.Index(names_from_paths(written))
    return written


def read_table_matrix(path: Path, options: MatrixOptions, file_name: str) -> Expression:
    """`file_name` names the samples that the table does not."""
    table = open_table(path, options.layer)
    if not table.text:  # `layer` has chosen the worksheet
        options = replace(options, layer=None)
    layout, grid = _read_grid(table, options)
    if options.samples_in_rows:
        # What stands beside the ids describes the samples.
        described = [c for c in grid.rows if c != layout.ids and layout.header.names[c]]
        samples = grid.rows[described].set_axis([layout.header.names[c] for c in described], axis=1)
        layout = replace(
            layout, unused={c: layout.unused[c] for c in layout.unused.keys() - described}
        )
        numbers, genes = np.ascontiguousarray(grid.numbers.T), gene_table(grid.columns.index)
    else:
        symbols = None if layout.symbols is None else grid.rows[layout.symbols]
        numbers, samples, genes = grid.numbers, grid.columns, gene_table(grid.rows.index, symbols)
    record_unused(layout)
    samples = samples.set_axis(_sample_names(samples.index, file_name))
    return Expression(Matrix.of(numbers), typed_annotations(samples, table.delimiter), genes)
