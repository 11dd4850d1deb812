"""How numba compiles our loops, and where it keeps them."""

import hashlib
import os
from pathlib import Path

import numba
import numpy as np
from llvmlite import binding

# Outside the installed code, and apart for each kind of CPU: cluster nodes share a home folder.
_CPU = hashlib.sha256(binding.get_host_cpu_features().flatten().encode()).hexdigest()[:12]
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "genespan"
numba.config.CACHE_DIR = str(  # type: ignore[attr-defined]
    Path(os.environ.get("NUMBA_CACHE_DIR") or _CACHE) / f"numba-{numba.__version__}-{_CPU}"
)
compiled = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@compiled
def add_multiple(total: np.ndarray, factor: float, row: np.ndarray) -> None:
    for i in range(len(row)):
        total[i] += factor * row[i]
