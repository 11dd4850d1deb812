"""AnnData files, read and written a block at a time."""

from collections.abc import Mapping
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem, write_elem
from scipy import sparse

from genespan.errors import InputError
from genespan.matrix import Block, Expression, Matrix

CHUNK_VALUES = 2**18
MOST_LOADED_VALUES = 400_000_000


def stored_rows(group: h5py.Group, shape: tuple[int, int]) -> Matrix:
    """Compressed rows in an HDF5 group, left on disk."""
    pointers, data, indices = group["indptr"][:], group["data"], group["indices"]

    def read(start: int, stop: int) -> Block:
        part = slice(pointers[start], pointers[stop])
        offsets = (pointers[start : stop + 1] - part.start).astype(np.int32)
        values = data[part] if data.dtype.kind == "f" else data[part].astype(np.float32)
        columns = indices[part].astype(np.int32, copy=False)
        return sparse.csr_array((values, columns, offsets), shape=(stop - start, shape[1]))

    return Matrix.from_reader(read, shape, int(pointers[-1]))


def check_loadable(stored: int) -> None:
    if stored > MOST_LOADED_VALUES:
        raise InputError(
            f"this layout must be loaded whole, which is limited to {MOST_LOADED_VALUES:,} values. "
            "Save the matrix as .h5ad in CSR form or as 10x .h5, which are streamed."
        )


def stored_matrix(element: h5py.Group | h5py.Dataset) -> Matrix:
    """Dense or compressed rows, left on disk."""
    if isinstance(element, h5py.Dataset):
        return Matrix.from_reader(lambda a, b: np.asarray(element[a:b], float), element.shape)
    samples, genes = map(int, element.attrs["shape"])
    return stored_rows(element, (samples, genes))


def read_h5ad(path: str | Path) -> Expression:
    """A file that `write_h5ad` wrote."""
    file = h5py.File(path)
    return Expression(stored_matrix(file["X"]), read_elem(file["obs"]), read_elem(file["var"]))


def _write_sparse(group: h5py.Group, matrix: Matrix) -> None:
    group.attrs.update(
        {"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": matrix.shape}
    )
    pointers = np.zeros(matrix.n_samples + 1, dtype=np.int64)
    for rows, block in zip(matrix.row_slices, matrix, strict=True):
        assert isinstance(block, sparse.csr_array)
        start = pointers[rows.start]
        pointers[rows.start + 1 : rows.stop + 1] = start + block.indptr[1:]
        for name, values in (
            ("data", block.data),
            ("indices", block.indices.astype(np.int32, copy=False)),
        ):
            if name not in group:
                chunks = (int(np.clip(len(values), 1024, CHUNK_VALUES)),)
                group.create_dataset(name, (0,), values.dtype, maxshape=(None,), chunks=chunks)
            group[name].resize((start + len(values),))
            group[name][start:] = values
    group["indptr"] = pointers.astype(np.int32) if pointers[-1] < 2**31 else pointers


def write_h5ad(
    path: str | Path, expression: Expression, extras: Mapping[str, Mapping] | None = None
) -> None:
    """`extras` fills AnnData's other slots: `obsm`, `varm` and `uns`."""
    matrix = expression.matrix
    with h5py.File(path, "w") as file:
        file.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        if matrix.is_sparse:
            _write_sparse(file.create_group("X"), matrix)
        else:
            for rows, block in zip(matrix.row_slices, matrix, strict=True):
                file.require_dataset("X", matrix.shape, block.dtype)[rows] = block
            file["X"].attrs.update({"encoding-type": "array", "encoding-version": "0.2.0"})
        tables: dict[str, pd.DataFrame] = {"obs": expression.samples, "var": expression.genes}
        for slot, content in {**tables, **(extras or {})}.items():
            write_elem(file, slot, content)
