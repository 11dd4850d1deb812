"""Cell Ranger's matrices: a folder of three files, or one .h5."""

from collections.abc import Sequence
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import io, sparse

from genespan.errors import InputError, listed
from genespan.files.grid import gene_table
from genespan.files.h5ad import check_loadable, stored_rows
from genespan.files.text import Table, read_text
from genespan.matrix import Expression, Matrix


def _genes_only(
    matrix: Matrix,
    barcodes: Sequence[str],
    ids: Sequence[str],
    symbols: Sequence[str],
    kinds: Sequence[str],
) -> Expression:
    """Antibodies, guides and peaks are not genes."""
    if matrix.shape != (len(barcodes), len(ids)):
        raise InputError(
            f"the matrix has {matrix.n_genes:,} genes and {matrix.n_samples:,} cells, but "
            f"{len(ids):,} and {len(barcodes):,} are named. Use the files of one run."
        )
    is_gene = np.array(kinds, dtype=object) == "Gene Expression"
    kept = np.flatnonzero(is_gene) if is_gene.any() else np.arange(len(ids))
    genes = gene_table(pd.DataFrame({"symbol": symbols}, index=ids)).iloc[kept]
    return Expression(matrix.genes(kept), pd.DataFrame(index=pd.Index(barcodes)), genes)


def read_tenx_folder(paths: Sequence[Path]) -> Expression:
    """`paths` are the matrix, the features and the barcodes."""
    matrix, *names = paths
    features, barcodes = ([row.cells for row in Table(read_text(p)).rows()] for p in names)
    try:
        check_loadable(io.mminfo(matrix)[2])
        with pa.input_stream(matrix) as stream:
            values = sparse.csr_array(io.mmread(stream, spmatrix=False).T, dtype=np.float32)
    except (ValueError, EOFError, OSError) as error:
        raise InputError(
            f"{matrix.name} is truncated or damaged ({error}). Copy it again."
        ) from error
    ids, symbols, kinds = ([cells[min(k, len(cells) - 1)] for cells in features] for k in range(3))
    return _genes_only(Matrix.of(values), [cells[0] for cells in barcodes], ids, symbols, kinds)


def read_tenx_h5(path: Path, genome: str | None) -> Expression:
    file = h5py.File(path)
    groups = [n for n, item in file.items() if isinstance(item, h5py.Group) and "barcodes" in item]
    if not groups:
        raise InputError("this is not a Cell Ranger .h5 file. Save the matrix as .h5ad.")
    if len(groups) > 1 and genome not in groups:
        raise InputError(f"the file holds several genomes. Set `layer` to {listed(groups)}.")
    group = file[genome if len(groups) > 1 else groups[0]]
    fields = ["features/id", "features/name", "features/feature_type"]
    fields = fields if "features" in group else ["genes", "gene_names", "genes"]
    names = [list(group[field].asstr("utf-8")[:]) for field in ["barcodes", *fields]]
    # Compressed columns of genes by cells are compressed rows of cells by genes.
    return _genes_only(stored_rows(group, tuple(group["shape"][:][::-1])), *names)
