"""The one way in for a user's matrix, whatever its format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genespan.account import record, set_aside
from genespan.errors import InputError, concerning
from genespan.log import log
from genespan.matrix import Expression
from genespan.names import names_from_paths
from genespan.reading.h5ad import read_any_h5ad
from genespan.reading.joining import Part, join_parts
from genespan.reading.layout import IGNORED
from genespan.reading.options import MatrixOptions
from genespan.reading.tables import read_table_matrix
from genespan.reading.tenx import MtxLoader, mtx_loader, read_tenx_h5, read_tenx_triplet
from genespan.reading.vocabulary import TRANSCRIPT
from genespan.workflow.inputs import is_mtx, is_table, sources_in


def _read_hdf5(path: Path, options: MatrixOptions) -> Expression:
    try:
        if path.suffix.lower() == ".h5":
            return read_tenx_h5(path, options.layer)
        return read_any_h5ad(path, options)
    except (OSError, KeyError) as error:
        raise InputError(f"the file is truncated or damaged ({error}). Copy it again.") from error


def without_ignored(read: Expression, options: MatrixOptions) -> Expression:
    """Where a format has no columns, `ignore_columns` names its samples."""
    ignored = sorted(options.ignored(read.samples.index))
    set_aside("sample", read.samples.index[ignored], IGNORED)
    kept = np.delete(np.arange(len(read.samples)), ignored)
    return Expression(read.matrix.samples(kept), read.samples.iloc[kept], read.genes)


def _read_source(
    paths: list[Path], name: str, options: MatrixOptions, load_mtx: MtxLoader
) -> Expression:
    path = paths[0]
    with concerning(path):
        if is_table(path):
            read = read_table_matrix(path, options, name)
        else:
            read = read_tenx_triplet(paths, load_mtx) if is_mtx(path) else _read_hdf5(path, options)
            read = without_ignored(read, options)
        if 0 in read.matrix.shape:
            raise InputError("the matrix has no samples or no genes. Is this the right file?")
    return read


def record_repeats(read: Expression, values: str | None) -> None:
    """Say now what preprocessing will make of the rows."""
    ids = read.genes.index
    fate = "averaged" if values == "transformed" else "summed"
    if entry := record("id", ids[ids.duplicated()].unique(), f"merged ({fate})", "on several rows"):
        log.warning(str(entry))
    if ids[:100].str.fullmatch(TRANSCRIPT).all():
        log.warning("The rows are transcripts. Each is analysed as a gene; none are summed.")


def read_matrix(files: Sequence[str | Path], options: MatrixOptions) -> Expression:
    """Samples by genes as the files hold them. Repeated ids are not merged yet."""
    sources, load_mtx = sources_in(files), mtx_loader()
    names = names_from_paths(str(paths[0].absolute()) for paths in sources)
    parts = [
        Part(paths[0], name, _read_source(paths, name, options, load_mtx))
        for paths, name in zip(sources, names, strict=True)
    ]
    read = join_parts(parts) if len(parts) > 1 else parts[0].expression
    return replace(read, samples=read.samples.rename_axis("sample"))
