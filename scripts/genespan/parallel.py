"""Threads over pieces of work that release the interpreter lock."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from genespan.log import log

Item = TypeVar("Item")
Result = TypeVar("Result")
SECONDS_BETWEEN_PROGRESS = 10


def thread_count() -> int:
    """The threads that this job may use: the same number that BLAS obeys."""
    return int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads, holding only a few results at a time."""
    threads = thread_count()
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def with_progress(items: Iterable[Item], total: int, task: str) -> Iterator[Item]:
    """Pass items through, logging now and then how far a long task has come."""
    last = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() - last > SECONDS_BETWEEN_PROGRESS:
            log.info(f"{task}: {done / total:.0%}")
            last = time.monotonic()
