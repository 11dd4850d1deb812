"""Time and memory of functions and of whole runs."""

import re
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from running import command

CORES = 2


def timed(function, repeats=1):
    """The least wall time, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


@dataclass(frozen=True)
class Watched:
    """`peak_mb` is of all processes together; `script_mb` is the peak of each rule's script."""

    seconds: float
    peak_mb: float
    script_mb: dict[str, float]


def watched(words, folder):
    peak, scripts, start = 0.0, {}, time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(
            list(map(str, words)), cwd=folder, stdout=output, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            total = 0.0
            with suppress(psutil.Error, OSError, TypeError):  # a process ended meanwhile
                for each in [process, *process.children(recursive=True)]:
                    total += each.memory_info().rss / 1e6
                    if script := re.search(
                        r"\.(\w+)\.py$", each.cmdline()[-1] if each.cmdline() else ""
                    ):
                        high = re.search(
                            r"VmHWM:\s*(\d+)", Path(f"/proc/{each.pid}/status").read_text()
                        )
                        scripts[script[1]] = max(scripts.get(script[1], 0), int(high[1]) / 1e3)
            peak = max(peak, total)
            time.sleep(0.1)
        output.seek(0)
        assert process.returncode == 0, output.read()[-5000:]
    return Watched(time.perf_counter() - start, peak, scripts)


def watched_run(folder, dataset, *targets):
    """One dataset, called `a`, through Snakemake."""
    paths = [f"results/a/{target}" for target in targets]
    return watched(command(folder, {"datasets": {"a": dataset}}, *paths, cores=CORES), folder)


def markdown(rows):
    """A table from dictionaries with the same keys."""
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def goal(what, found, wanted, is_met):
    return {"Measure": what, "Found": found, "Goal": wanted, "Met": "yes" if is_met else "**no**"}


def speed_goal(what, ours, peer, factor):
    found = f"{peer / ours:,.1f}× ({ours:.3g} s against {peer:,.4g} s)"
    return goal(what, found, f"{factor:,}×", peer / ours >= factor)
