"""Cell Ranger's matrices: a triplet of files, or one .h5."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TypeAlias

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import io, sparse

from genespan.errors import InputError, concerning, listed
from genespan.files.h5ad import check_loadable, stored_rows
from genespan.matrix import Expression, Matrix
from genespan.reading.features import genes_only
from genespan.reading.layout import gene_table
from genespan.reading.text import Table, read_text

MtxLoader: TypeAlias = Callable[[Path], sparse.csr_array]


def _expression(matrix: Matrix, barcodes: Sequence[str], features: pd.DataFrame) -> Expression:
    """`features` has the columns id, symbol and kind."""
    if matrix.shape != (len(barcodes), len(features)):
        raise InputError(
            f"the matrix has {matrix.n_genes:,} genes and {matrix.n_samples:,} cells, but "
            f"{len(features):,} and {len(barcodes):,} are named. Use the files of one run."
        )
    genes = gene_table(pd.Index(features["id"]), features["symbol"])
    cells = pd.DataFrame(index=pd.Index(barcodes, dtype=object))
    return genes_only(Expression(matrix, cells, genes), features["kind"])


@contextmanager
def _reading_mtx(path: Path) -> Iterator[None]:
    with concerning(path):
        try:
            yield
        except (ValueError, EOFError, OSError) as error:
            raise InputError(
                f"the file is truncated or damaged ({error}). Copy it again."
            ) from error


def mtx_loader() -> MtxLoader:
    """Loads a file when its cells are wanted, and holds no more than two of a dataset at once."""
    lock = Lock()

    @lru_cache(maxsize=2)
    def load(path: Path) -> sparse.csr_array:
        with _reading_mtx(path), pa.input_stream(path) as stream:
            return sparse.csr_array(io.mmread(stream, spmatrix=False).T, dtype=np.float32)

    def load_once(path: Path) -> sparse.csr_array:
        with lock:
            return load(path)

    return load_once


def read_tenx_triplet(paths: Sequence[Path], load: MtxLoader) -> Expression:
    """`paths` are the matrix, the features and the barcodes."""
    path, *names = paths
    features, barcodes = ([row.cells for row in Table(read_text(p)).rows()] for p in names)
    with _reading_mtx(path):
        genes, cells, stored, *_ = io.mminfo(path)
    check_loadable(stored)
    matrix = Matrix.from_reader(lambda start, stop: load(path)[start:stop], (cells, genes), stored)
    # Older files have no kind, and some have no symbol.
    padded = [row[:3] if len(row) > 2 else [row[0], row[-1], ""] for row in features]
    table = pd.DataFrame(padded, columns=["id", "symbol", "kind"])
    return _expression(matrix, [row[0] for row in barcodes], table)


def read_tenx_h5(path: Path, genome: str | None) -> Expression:
    file = h5py.File(path)
    groups = [n for n, item in file.items() if isinstance(item, h5py.Group) and "barcodes" in item]
    if not groups:
        raise InputError("this is not a Cell Ranger .h5 file. Save the matrix as .h5ad.")
    if len(groups) > 1 and genome not in groups:
        raise InputError(f"the file holds several genomes. Set `layer` to {listed(groups)}.")
    group = file[genome if len(groups) > 1 else groups[0]]
    fields = {"id": "features/id", "symbol": "features/name", "kind": "features/feature_type"}
    if "features" not in group:
        fields = {"id": "genes", "symbol": "gene_names"}
    features = pd.DataFrame({key: group[field].asstr("utf-8")[:] for key, field in fields.items()})
    # Compressed columns of genes by cells are compressed rows of cells by genes.
    matrix = stored_rows(group, tuple(group["shape"][:][::-1]))
    barcodes = list(group["barcodes"].asstr("utf-8")[:])
    return _expression(matrix, barcodes, features.reindex(columns=["id", "symbol", "kind"]))
