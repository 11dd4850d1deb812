"""The one way in for a user's matrix, whatever its format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.errors import InputError, concerning, listed
from genespan.files.grid import gene_table
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_table_matrix
from genespan.files.tenx import read_tenx_folder, read_tenx_h5
from genespan.files.text import one_line
from genespan.matrix import Expression, Matrix
from genespan.names import find_samples, names_from_paths, require_genes


def _read_hdf5(path: Path, layer: str | None) -> Expression:
    try:
        if path.suffix.lower() == ".h5":
            return read_tenx_h5(path, layer)
        expression = read_h5ad(path, layer)
    except (OSError, KeyError) as error:
        raise InputError(f"the file is truncated or damaged ({error}). Copy it again.") from error
    samples = expression.samples.rename(columns={"sample": "sample_"})
    samples.index = samples.index.astype(str).map(one_line)
    text = samples.select_dtypes(["object", "string"]).columns
    samples[text] = samples[text].astype(object).astype("category")
    return Expression(expression.matrix, samples, gene_table(expression.genes))


def _read_tables(
    paths: list[Path], values: str, layer: str | None, samples_in_rows: bool
) -> Expression:
    """One table, or several with the same genes, side by side."""
    parts: list[Expression] = []
    for path, name in zip(paths, names_from_paths(str(p.absolute()) for p in paths), strict=True):
        with concerning(path):
            part, unnamed = read_table_matrix(path, values, layer, samples_in_rows)
            repeats = parts and part.samples.index.isin(parts[0].samples.index).all()
            if unnamed or (repeats and len(part.samples) == 1):
                part = replace(part, samples=part.samples.set_axis([name]))
            if parts and not part.genes.index.equals(first := parts[0].genes.index):
                odd = first.symmetric_difference(part.genes.index)
                if len(odd) or not (first.is_unique and part.genes.index.is_unique):
                    raise InputError(
                        f"its genes differ from those of {paths[0]} ({listed(odd)}). Use files "
                        "that are whole, and were counted against one annotation."
                    )
                part = replace(part, matrix=part.matrix.genes(part.genes.index.get_indexer(first)))
        parts.append(part)
    if len(parts) == 1:
        return parts[0]
    matrix = Matrix.of(np.vstack([part.matrix.to_array() for part in parts]))
    return Expression(matrix, pd.concat([part.samples for part in parts]), parts[0].genes)


def read_matrix(
    files: Sequence[str], values: str, layer: str | None = None, samples_in_rows: bool = False
) -> Expression:
    """Samples by genes as the files hold them: nothing is checked, merged or dropped yet."""
    paths = [Path(file) for file in files]
    with concerning(paths[0]):
        if ".mtx" in paths[0].suffixes:
            expression = read_tenx_folder(paths)
        elif paths[0].suffix.lower() in (".h5", ".h5ad"):
            if len(paths) > 1:
                raise InputError("several HDF5 files match. Merge them into one .h5ad first.")
            expression = _read_hdf5(paths[0], layer)
        else:
            expression = _read_tables(paths, values, layer, samples_in_rows)
        if 0 in expression.matrix.shape:
            raise InputError("the matrix has no samples or no genes. Is this the right file?")
    return replace(expression, samples=expression.samples.rename_axis("sample"))


def read_companion(
    path: str, setting: str, like: Expression, samples_in_rows: bool = False
) -> np.ndarray:
    """Rates or stimuli, in the order of the matrix's samples and genes."""
    given = read_matrix([path], "transformed", None, samples_in_rows)
    with concerning(path):
        rows = find_samples(like.samples.index, given.samples.index)
        if (rows < 0).any():
            raise InputError(
                f"`{setting}` lacks the samples {listed(like.samples.index[rows < 0])}. "
                "Shape it like the matrix."
            )
        columns = require_genes(like.genes.index, given.genes, f"`{setting}` lacks these genes")
        values = given.matrix.to_array()[np.ix_(rows, columns)]
        if not np.isfinite(values).all():
            row, column = np.argwhere(~np.isfinite(values))[0]
            raise InputError(
                f"gene '{like.genes.index[column]}' has no finite value in sample "
                f"'{like.samples.index[row]}'. Fill it in; an absent stimulus is 0."
            )
    return values
