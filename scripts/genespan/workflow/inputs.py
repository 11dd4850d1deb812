"""From the paths in a config to files."""

import glob
import os
from collections.abc import Callable
from pathlib import Path

from genespan.errors import InputError, concerning, with_nearest

FILE_SETTINGS = (
    "matrix",
    "samples",
    "rates",
    "stimuli",
    "regulators",
    "known_network",
    "gene_sets",
    "new_samples",
)
MATRIX_SETTINGS = ("matrix", "new_samples")
TENX_FILES = (("matrix.mtx",), ("features.tsv", "genes.tsv"), ("barcodes.tsv",))


def _tenx_files(folder: Path, prefix: str = "*") -> list[str]:
    """The matrix, the features and the barcodes. GEO puts a prefix on their names."""
    files = []
    for names in TENX_FILES:
        patterns = [f"{prefix}{name}{ending}" for ending in ("", ".gz") for name in names]
        found = next(filter(None, (sorted(folder.glob(pattern)) for pattern in patterns)), [])
        if len(found) != 1:
            raise InputError(
                f"a 10x folder needs one {' or '.join(names)}, and this has {len(found)}. "
                "Name one matrix file or, for one file a sample, write a glob like counts/*.txt."
            )
        files.append(str(found[0]))
    return files


def find_files(written: str, setting: str, is_made_by_a_rule: Callable[[str], bool]) -> list[str]:
    path = Path(written if Path(written).exists() else written.replace("\\", "/")).expanduser()
    if is_made_by_a_rule(str(path)):
        return [str(path)]
    with concerning(written):
        if setting in MATRIX_SETTINGS:
            if path.is_dir():
                return _tenx_files(path)
            if path.is_file() and ".mtx" in path.suffixes:
                return _tenx_files(path.parent, glob.escape(path.name.rpartition("matrix.mtx")[0]))
            if not path.exists() and (matches := glob.glob(str(path), recursive=True)):  # noqa: PTH207
                return sorted(matches)
        if not path.is_file():
            beside = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
            raise InputError(
                f"there is no file {with_nearest([path.name], beside)}. Correct `{setting}`; "
                f"relative paths start at {Path.cwd()}."
            )
        if not os.access(path, os.R_OK):
            raise InputError("you have no permission to read this file. Ask its owner.")
    return [str(path)]


def stamp(path: str | Path) -> str:
    """Changes when a file is replaced, even by an older one, which Snakemake would not notice."""
    status = Path(path).stat()
    return f"{status.st_size}:{int(status.st_mtime)}"
