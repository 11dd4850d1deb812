"""Threads, memory and time for a job, from the size of its data.

The factors lie above the peaks that tests/benchmarks/bench_scale.py measures, which checks them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from genespan.network.limits import MOST_REGULATORS
from genespan.workflow.plan import Shape

MOST_THREADS = 8
THREADED_FROM = 1_000_000
SUBSAMPLE = 5000
BASE_MINUTES = 4
# Bytes in memory for each byte of file. HDF5 is streamed.
EXPANSION = {".gz": 30, ".bz2": 30, ".zst": 30, ".xlsx": 60, ".h5": 0.1, ".h5ad": 0.5}
PLAIN_EXPANSION = 9


def _is_sparse(shape: Shape) -> bool:
    return shape.stored < shape.samples * shape.genes


def _some(shape: Shape) -> int:
    return min(shape.samples, SUBSAMPLE)


def _streamed(shape: Shape) -> float:
    """Blocks in flight, and what is kept for every sample."""
    return 40 * min(shape.stored, 40_000_000) + 600 * shape.samples


def _whole(shape: Shape) -> float:
    return _streamed(shape) + 8 * shape.stored * min(1, SUBSAMPLE / shape.samples)


def _decomposed(shape: Shape) -> float:
    gram = min(shape.samples, shape.analysed) ** 2
    return _streamed(shape) + 8 * (
        6 * gram + 3 * _some(shape) * shape.analysed + 60 * shape.samples
    )


def _regulators(shape: Shape) -> int:
    return min(shape.modelled, MOST_REGULATORS)


def _network(shape: Shape) -> float:
    return _streamed(shape) + 6 * _regulators(shape) ** 2 + 80 * _some(shape) * shape.modelled


@dataclass(frozen=True)
class Work:
    """A kind of job: its megabytes on no data, and its further bytes and CPU seconds."""

    base_mb: int
    memory: Callable[[Shape], float]
    seconds: Callable[[Shape], float]


WORK = {
    "tables": Work(600, lambda s: 2500 * s.samples + 2000 * s.genes, lambda s: s.samples / 1e4),
    "stream": Work(500, _streamed, lambda s: s.stored / 2e6),
    "preprocess": Work(
        600,
        lambda s: _streamed(s) + (0 if _is_sparse(s) else 36 * s.stored),
        lambda s: s.stored / 1e6,
    ),
    "decompose": Work(
        600,
        lambda s: _decomposed(s) + _whole(s),
        lambda s: s.stored / 1e6 + min(_some(s), s.analysed) ** 2 * s.analysed / 1e8,
    ),
    "network": Work(900, _network, lambda s: s.modelled * _regulators(s) * (200 + _some(s)) / 3e8),
    "residual": Work(1800, _decomposed, lambda s: 600 + s.stored / 1e5),
    "dense": Work(
        3000, lambda s: _decomposed(s) + 450_000 * s.analysed, lambda s: 6000 + 3 * s.analysed
    ),
}


def thread_need(work: str, shape: Shape) -> int:
    """Small jobs take one thread each, and run side by side."""
    size = {"tables": 0, "residual": 0, "dense": THREADED_FROM, "network": shape.genes**2}
    return MOST_THREADS if size.get(work, shape.stored) >= THREADED_FROM else 1


def memory_need(work: str, shape: Shape) -> int:
    return int(WORK[work].base_mb + WORK[work].memory(shape) / 1e6)


def minutes_need(work: str, shape: Shape) -> int:
    return int(BASE_MINUTES + WORK[work].seconds(shape) / 60)


def reading_need(files: list[str]) -> int:
    """Megabytes to read files whose shape is not known yet."""
    paths = [path for path in map(Path, files) if path.exists()]
    held = sum(path.stat().st_size * EXPANSION.get(path.suffix, PLAIN_EXPANSION) for path in paths)
    return int(WORK["stream"].base_mb + held / 1e6)
