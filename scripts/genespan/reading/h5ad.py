"""AnnData as users have it: from any version of anndata, from SeuratDisk, or in memory."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem
from scipy import sparse

from genespan.errors import InputError, listed
from genespan.files.h5ad import check_loadable, stored_matrix
from genespan.matrix import Expression, Matrix
from genespan.names import one_line_each
from genespan.reading.annotations import storable_name
from genespan.reading.features import genes_only
from genespan.reading.layout import gene_table
from genespan.reading.options import MatrixOptions
from genespan.reading.vocabulary import GENE_IDS, SYMBOLS, is_named

FEATURE_KINDS = re.compile(r"featuretypes?|modality")


def _attribute(element: h5py.HLObject, name: str) -> list[str]:
    """R stores a lone string as a list of one, and sometimes as bytes."""
    values = np.ravel(element.attrs.get(name, []))
    return [value.decode() if isinstance(value, bytes) else str(value) for value in values]


def _old_column(group: h5py.Group, name: str) -> np.ndarray | pd.Categorical:
    def values(dataset: h5py.Dataset) -> np.ndarray:
        return dataset.asstr("utf-8")[:] if h5py.check_string_dtype(dataset.dtype) else dataset[:]

    if f"__categories/{name}" not in group:
        return values(group[name])
    # R's missing code is the least integer.
    codes = np.maximum(group[name][:].astype(int), -1)
    return pd.Categorical.from_codes(codes, values(group[f"__categories/{name}"]))


def _frame(group: h5py.Group) -> pd.DataFrame:
    """anndata 0.7 and SeuratDisk keep a column's labels apart, and only anndata links to them."""
    if _attribute(group, "encoding-version") == ["0.2.0"]:
        return read_elem(group)
    index = next(iter(_attribute(group, "_index")), "_index")
    order = [name for name in _attribute(group, "column-order") or group if name in group]
    names = [name for name in order if isinstance(group[name], h5py.Dataset) and name != index]
    columns = {name: _old_column(group, name) for name in names}
    return pd.DataFrame(columns, index=pd.Index(_old_column(group, index)))


def _require_layer(layer: str | None, layers: Iterable[str]) -> str:
    if (layer := layer or "X") not in (layers := list(layers)):
        raise InputError(f"there is no matrix '{layer}'. Set `layer` to {listed(layers)}.")
    return layer


def _samples(obs: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for position, (name, column) in enumerate(obs.items(), start=1):
        if pd.api.types.is_object_dtype(column) or isinstance(column.dtype, pd.StringDtype):
            column = column.astype(object).map(str, na_action="ignore").astype("category")
        columns[storable_name(str(name), position, columns)] = column.array
    return pd.DataFrame(columns, index=pd.Index(one_line_each(list(map(str, obs.index)))))


def _genes(var: pd.DataFrame, options: MatrixOptions) -> pd.DataFrame:
    """Named by the index, unless that repeats symbols and a column has ids that do not."""
    titles = [str(var.index.name or "index"), *map(str, var.columns)]
    columns = [var.index.to_series(), *(column for _, column in var.items())]
    ids = options.chosen_ids(titles)
    if ids is None and var.index.has_duplicates:
        unique = (k for k, column in enumerate(columns) if column.is_unique)
        ids = next((k for k in unique if is_named(titles[k], GENE_IDS)), None)
    symbols = next((k for k, title in enumerate(titles) if is_named(title, SYMBOLS)), None)
    if symbols is None and ids:
        symbols = 0
    return gene_table(pd.Index(columns[ids or 0]), None if symbols is None else columns[symbols])


def _expression(
    matrix: Matrix,
    obs: pd.DataFrame,
    var: pd.DataFrame,
    main_var: pd.DataFrame,
    options: MatrixOptions,
) -> Expression:
    """`raw` has a `var` of its own, which may lack the kinds of feature."""
    if matrix.shape != (len(obs), len(var)):
        raise InputError(
            f"the matrix is {matrix.n_samples:,} by {matrix.n_genes:,}, but {len(obs):,} samples "
            f"and {len(var):,} genes are named. Save the file again."
        )
    expression = Expression(matrix, _samples(obs), _genes(var, options))
    for table in (var, main_var[~main_var.index.duplicated()]):
        for name, kinds in table.items():
            if is_named(str(name), FEATURE_KINDS):
                if table is not var:
                    kinds = kinds.astype(object).reindex(var.index, fill_value="Gene Expression")
                return genes_only(expression, kinds)
    return expression


def read_anndata(data: anndata.AnnData, options: MatrixOptions) -> Expression:
    layers = {"X": data, "raw": data.raw, **data.layers}
    layer = _require_layer(options.layer, (name for name in layers if layers[name] is not None))
    is_layer = layer in data.layers
    values = layers[layer] if is_layer else layers[layer].X
    var = data.var if is_layer else layers[layer].var
    if hasattr(values, "to_memory"):
        values = values.to_memory()
    if sparse.issparse(values):
        # As from a file: whole numbers become single precision.
        kind = values.dtype if values.dtype.kind == "f" else np.float32
        matrix = Matrix.of(sparse.csr_array(values, dtype=kind))
    else:
        matrix = Matrix.of(np.asarray(values, dtype=float))
    return _expression(matrix, data.obs, var, data.var, options)


def read_any_h5ad(path: Path, options: MatrixOptions) -> Expression:
    """`layer` is a key of `layers`, or `raw`; the default is X. Rows stay on disk."""
    file = h5py.File(path)
    if isinstance(file["obs"], h5py.Dataset):  # from before anndata 0.7
        with warnings.catch_warnings(action="ignore"):  # anndata remarks on every old layout
            return read_anndata(anndata.read_h5ad(path), options)
    places = {"X": "X", "raw": "raw/X"} | {n: f"layers/{n}" for n in file.get("layers", ())}
    place = places[_require_layer(options.layer, (n for n in places if places[n] in file))]
    obs, main_var = _frame(file["obs"]), _frame(file["var"])
    var = _frame(file["raw/var"]) if place == "raw/X" else main_var
    element, shape = file[place], (len(obs), len(var))
    if isinstance(element, h5py.Group) and _attribute(element, "encoding-type") == ["csc_matrix"]:
        check_loadable(len(element["data"]))
        parts = tuple(element[name][:] for name in ("data", "indices", "indptr"))
        matrix = Matrix.of(sparse.csr_array(sparse.csc_array(parts, shape), dtype=float))
    else:
        matrix = stored_matrix(element)
    return _expression(matrix, obs, var, main_var, options)
