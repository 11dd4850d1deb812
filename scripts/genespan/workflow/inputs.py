"""From the paths in a config to files."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from genespan.errors import InputError, concerning, with_nearest

MATRIX_OPTIONS = ("values", "layer", "samples_in_rows", "gene_column", "ignore_columns")
MATRIX_SETTINGS = ("matrix", "new_samples")
TENX_COMPANIONS = {"features": "(features|genes)", "barcodes": "barcodes"}


def is_mtx(path: str | Path) -> bool:
    return ".mtx" in Path(str(path).lower()).suffixes[-2:]


def is_table(path: str | Path) -> bool:
    return not is_mtx(path) and Path(path).suffix.lower() not in (".h5", ".h5ad")


def _triplet(matrix: Path) -> list[Path]:
    """The matrix, its features and its barcodes. GEO puts one prefix on all three names."""
    prefix = re.escape(re.sub(r"(?i)[._-]?(matrix)?\.mtx.*", "", matrix.name))
    beside, files = sorted(matrix.parent.iterdir()), [matrix]
    for kind, names in TENX_COMPANIONS.items():
        patterns = (rf"(?i){start}{names}\.(tsv|txt)(\.gz)?" for start in (f"{prefix}[._-]?", ""))
        found = (
            path for pattern in patterns for path in beside if re.fullmatch(pattern, path.name)
        )
        if (companion := next(found, None)) is None:
            raise InputError(
                f"no {kind}.tsv lies beside {matrix}. Put the run's three files together."
            )
        files.append(companion)
    return files


def _matrices_in(folder: Path) -> list[Path]:
    """Of a file that is there both plain and compressed, one."""
    found = sorted(path for path in folder.glob("*matrix.mtx*") if is_mtx(path))
    if not found:
        raise InputError(
            f"the folder {folder} has no matrix.mtx, as a 10x folder does. Name one matrix file "
            "or, for one file a sample, write a glob like counts/*.txt."
        )
    return [path for path in found if path.with_suffix("") not in found]


def _matrix_files(matches: list[Path]) -> list[str]:
    """Each table or HDF5 file, and each .mtx followed by its two companions."""
    paths = [path for each in matches for path in (_matrices_in(each) if each.is_dir() else [each])]
    # featureCounts leaves a summary beside each table.
    paths = [
        path for path in paths if path.suffix != ".summary" or path.with_suffix("") not in paths
    ]
    triplets = {path: _triplet(path) for path in paths if is_mtx(path)}
    companions = {path for files in triplets.values() for path in files[1:]}
    sources = (triplets.get(path, [path]) for path in paths if path not in companions)
    return [str(path) for files in sources for path in files]


def sources_in(files: Sequence[str | Path]) -> list[list[Path]]:
    """The files that `find_files` gave, grouped into one list for each matrix."""
    paths = map(Path, files)
    return [[path, next(paths), next(paths)] if is_mtx(path) else [path] for path in paths]


def find_files(
    written: str, setting: str, is_made_by_a_rule: Callable[[str], bool] = lambda _: False
) -> list[str]:
    path = Path(written if Path(written).exists() else written.replace("\\", "/")).expanduser()
    if is_made_by_a_rule(str(path)):
        return [str(path)]
    with concerning(written):
        files = [str(path)] if path.is_file() else []
        if setting in MATRIX_SETTINGS:
            matches = [path] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
            files = _matrix_files(sorted(map(Path, matches)))
        if not files:
            beside = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
            raise InputError(
                f"there is no file {with_nearest([path.name], beside)}. Correct `{setting}`; "
                f"relative paths start at {Path.cwd()}."
            )
        if not all(os.access(file, os.R_OK) for file in files):
            raise InputError("you have no permission to read this file. Ask its owner.")
    return files


def stamp(path: str | Path) -> str:
    """Changes when a file is replaced, even by an older one, which Snakemake would not notice."""
    status = Path(path).stat()
    return f"{status.st_size}:{int(status.st_mtime)}"
