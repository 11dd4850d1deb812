"""A matrix as Python holds it, or a path to one."""

from pathlib import Path
from typing import TypeAlias

import anndata
import pandas as pd

from genespan.errors import InputError, listed
from genespan.matrix import Expression
from genespan.reading.h5ad import read_anndata
from genespan.reading.matrices import read_matrix, without_ignored
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import named_in_sheet
from genespan.reading.vocabulary import (
    ENSEMBL_GENE,
    GENE_IDS,
    GENES,
    SAMPLE_IDS,
    SAMPLE_PROPERTIES,
    SYMBOLS,
    is_named,
)
from genespan.workflow.inputs import find_files

Data: TypeAlias = anndata.AnnData | pd.DataFrame | str | Path
GENOME_SHAPED = (1000, 10)


def _has_samples_in_rows(frame: pd.DataFrame, options: MatrixOptions) -> bool:
    """As in AnnData, unless the settings, the sheet or the names say otherwise."""
    if options.samples_in_rows is not None:
        return options.samples_in_rows
    rows, columns = (list(map(str, names[:2000])) for names in frame.axes)
    if options.sheet is not None:
        in_rows, in_columns = (
            len(named_in_sheet(options.sheet, names)) for names in (rows, columns)
        )
        if in_rows or in_columns:
            return in_rows / len(rows) >= in_columns / len(columns)
    title = str(frame.index.name or "")
    if is_named(title, SAMPLE_IDS) or ENSEMBL_GENE.fullmatch(columns[-1]):
        return True
    if ENSEMBL_GENE.fullmatch(rows[-1]) or (
        title.lower() != "id" and is_named(title, GENE_IDS, GENES, SYMBOLS)
    ):
        return False
    fewest_rows, ratio = GENOME_SHAPED
    if len(frame) >= max(fewest_rows, ratio * frame.shape[1]):
        raise InputError(
            f"these {len(frame):,} rows may be genes or samples. Set `samples_in_rows`."
        )
    return True


def _as_anndata(frame: pd.DataFrame, options: MatrixOptions) -> anndata.AnnData:
    """Columns that are not numbers describe the rows."""
    if frame.empty:
        raise InputError("the table has no samples or no genes.")
    names = list(map(str, frame.columns))
    is_value = frame.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(dtype=bool)
    is_value[list(options.ignored(names))] = False
    if (ids := options.chosen_ids(names)) is not None:
        is_value[ids] = False
    if not is_value.any():
        raise InputError(f"no column holds numbers: {listed(names)}.")
    has_samples_in_rows = _has_samples_in_rows(frame.loc[:, is_value], options)
    if has_samples_in_rows:
        is_value &= [not is_named(name, SAMPLE_PROPERTIES) for name in names]
    values = frame.loc[:, is_value]
    rows = frame.loc[:, ~is_value].set_axis(frame.index.map(str))
    columns = pd.DataFrame(index=values.columns.map(str))
    data = anndata.AnnData(values.to_numpy(float, na_value=float("nan")), rows, columns)
    return data if has_samples_in_rows else data.T


def read_data(data: Data, options: MatrixOptions) -> Expression:
    if isinstance(data, str | Path):
        return read_matrix(find_files(str(data), "matrix"), options)
    if isinstance(data, pd.DataFrame):
        data = _as_anndata(data, options)
    if not isinstance(data, anndata.AnnData):
        raise InputError(
            f"a matrix is an AnnData, a DataFrame or a path, not {type(data).__name__}."
        )
    read = without_ignored(read_anndata(data, options), options)
    return Expression(read.matrix, read.samples.rename_axis("sample"), read.genes)
