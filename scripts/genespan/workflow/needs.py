"""Threads, memory and time for a job, from the size of its data.

The factors lie above the peaks that tests/benchmarks/bench_scale.py measures, which checks them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from genespan.workflow.shape import Shape

MOST_THREADS = 8
THREADED_FROM = 1_000_000
SUBSAMPLE = 5000
BASE_MINUTES = 4
# Bytes in memory for each byte of file. HDF5 is streamed.
EXPANSION = {".gz": 30, ".bz2": 30, ".zst": 30, ".xlsx": 60, ".h5": 0.1, ".h5ad": 0.5}
PLAIN_EXPANSION = 9


@dataclass(frozen=True)
class Work:
    """A kind of job: its megabytes on no data, and its further bytes and CPU seconds.

    Jobs of a small `size` take one thread each, and run side by side.
    """

    base_mb: int
    memory: Callable[[Shape], float]
    seconds: Callable[[Shape], float]
    size: Callable[[Shape], float] = lambda shape: shape.stored

    def threads(self, shape: Shape) -> int:
        return MOST_THREADS if self.size(shape) >= THREADED_FROM else 1

    def megabytes(self, shape: Shape) -> int:
        return int(self.base_mb + self.memory(shape) / 1e6)

    def minutes(self, shape: Shape) -> int:
        return int(BASE_MINUTES + self.seconds(shape) / 60)


def subsampled(shape: Shape) -> int:
    return min(shape.samples, SUBSAMPLE)


def streaming_bytes(shape: Shape) -> float:
    """Blocks in flight, and what is kept for every sample."""
    return 40 * min(shape.stored, 40_000_000) + 600 * shape.samples


def decomposing_bytes(shape: Shape) -> float:
    gram = min(shape.samples, shape.analysed) ** 2
    values = 6 * gram + 3 * subsampled(shape) * shape.analysed + 60 * shape.samples
    return streaming_bytes(shape) + 8 * values


def _subsample_bytes(shape: Shape) -> float:
    return streaming_bytes(shape) + 8 * shape.stored * subsampled(shape) / shape.samples


def _preprocessing_bytes(shape: Shape) -> float:
    is_sparse = shape.stored < shape.samples * shape.genes
    return streaming_bytes(shape) + (0 if is_sparse else 36 * shape.stored)


def _decomposing_seconds(shape: Shape) -> float:
    return shape.stored / 1e6 + min(subsampled(shape), shape.analysed) ** 2 * shape.analysed / 1e8


WORK = {
    "tables": Work(
        600,
        memory=lambda shape: 7000 * shape.samples + 2000 * shape.genes,
        seconds=lambda shape: shape.samples / 1e4,
        size=lambda shape: 0,
    ),
    "stream": Work(500, streaming_bytes, lambda shape: shape.stored / 2e6),
    "preprocess": Work(600, _preprocessing_bytes, lambda shape: shape.stored / 1e6),
    "decompose": Work(
        600, lambda shape: decomposing_bytes(shape) + _subsample_bytes(shape), _decomposing_seconds
    ),
}


def reading_need(files: list[str]) -> int:
    """Megabytes to read files whose shape is not known yet."""
    paths = [path for path in map(Path, files) if path.exists()]
    held = sum(path.stat().st_size * EXPANSION.get(path.suffix, PLAIN_EXPANSION) for path in paths)
    return int(WORK["stream"].base_mb + held / 1e6)
