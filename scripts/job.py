"""What every script shares: a log, plain errors, and outputs that appear whole or not at all."""

import hashlib
import logging
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# Shared file systems often lack locks, and no file here is read while it is written.
os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
# The library beside this file belongs to these rules; an installed one may be another version.
sys.path.insert(0, str(Path(__file__).parent))

from genespan.errors import InputError
from genespan.log import log
from genespan.workflow.inputs import stamp
from genespan.workflow.messages import LOG_FORMAT, RUN_SHOWS_ERRORS


@dataclass(frozen=True)
class Job:
    """`output` holds temporary paths, which take their real names once the script is through.

    `folder` is the dataset's, from which a stage's `Result` reads the inputs by name.
    """

    input: Any
    output: SimpleNamespace
    params: Any
    wildcards: Any
    folder: Path
    warnings: list[str] = field(default_factory=list)

    def files(self, setting: str) -> list[str]:
        """The user's files for a setting, where the rule asks for them."""
        return [path for path, _ in self.params.files.get(setting, [])]

    def file(self, setting: str) -> str | None:
        return next(iter(self.files(setting)), None)

    def identity(self) -> str:
        """The same for two attempts at a job only if settings, code and inputs are."""
        described = [list(self.params.items()), [stamp(path) for path in self.input]]
        return hashlib.sha256(repr(described).encode()).hexdigest()[:16]


def versions(*packages: str) -> dict[str, str]:
    return {package: version(package) for package in packages}


def _start_log(path: str, prefix: str, warnings: list[str]) -> None:
    def is_shown(record: logging.LogRecord) -> bool:
        if record.levelno == logging.WARNING:
            warnings.append(record.getMessage())
        return record.levelno < logging.ERROR

    file, terminal = logging.FileHandler(path, "w", "utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter(LOG_FORMAT))
    terminal.setFormatter(logging.Formatter("%(prefix)s%(message)s", defaults={"prefix": prefix}))
    terminal.addFilter(is_shown)
    for handler in (file, terminal):
        handler.addFilter(lambda record: record.name in ("root", log.name))  # no other library's
    logging.basicConfig(level=logging.INFO, handlers=[file, terminal], force=True)
    logging.raiseExceptions = False  # a full disk is reported once, by the job


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _plain_message(error: Exception, folder: Path) -> str | None:
    if isinstance(error, InputError):
        return " ".join(str(error).split())
    if isinstance(error, MemoryError):
        return "the job ran out of memory. Give it more, or lower `preprocess.top_genes`."
    # HDF5 reports a full disk in several ways of its own.
    if "No space left" in str(error) or "quota exceeded" in str(error):
        return f"{folder}: the disk is full. Free some space, and run again."
    if isinstance(error, OSError) and error.errno:
        return f"{error.filename or folder}: {os.strerror(error.errno)}. Mend that, and run again."
    return None


def run(main: Callable[[Job], None]) -> None:
    snakemake = sys.modules["__main__"].snakemake
    final = {name: Path(path) for name, path in snakemake.output.items()}
    partial = {name: path.with_name(f".partial.{path.name}") for name, path in final.items()}
    folder = Path(snakemake.log[0]).parents[1]
    outputs = SimpleNamespace(**partial)
    job = Job(snakemake.input, outputs, snakemake.params, snakemake.wildcards, folder)
    dataset = job.wildcards.get("dataset")
    try:
        _start_log(snakemake.log[0], f"{dataset}: " if dataset else "", job.warnings)
        for path in partial.values():
            _remove(path)
        main(job)
        for name, path in partial.items():
            path.replace(final[name])
        logging.info(f"Wrote {', '.join(path.name for path in final.values())}.")
    except Exception as error:
        for path in partial.values():
            _remove(path)
        if (message := _plain_message(error, Path(snakemake.output[0]).parent)) is None:
            logging.exception(f"{snakemake.rule} failed on a fault in genespan: {error!r}")
            raise
        message = f"dataset '{dataset}': {message}" if dataset else message
        logging.error(message)
        is_shown_later = isinstance(error, InputError) and RUN_SHOWS_ERRORS in os.environ
        print("" if is_shown_later else f"Error: {message}", file=sys.stderr, flush=True)
        os._exit(1)  # HDF5 can crash while it closes files on a full disk
