# The workflow's own files, wherever it was loaded from, and a hash of each script's library code.

import hashlib
import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parent
IMPORT = re.compile(r"^\s*from (genespan[\w.]*|job) import ", re.MULTILINE)


def source(path):
    """A remote workflow's files are fetched; a local one's keep the place that numba caches by."""
    return ROOT / path if ROOT.is_dir() else Path(workflow.source_path(f"../{path}"))


def source_text(path):
    return source(path).read_text("utf-8")


def module_files(module):
    """The files that importing from a module runs. Packages hold no names to import."""
    parts = module.split(".")
    packages = [f"{'/'.join(parts[:depth])}/__init__.py" for depth in range(1, len(parts))]
    return [*packages, f"{'/'.join(parts)}.py"]


@cache
def imports_of(file):
    text = source_text(f"scripts/{file}")
    return text, [path for module in IMPORT.findall(text) for path in module_files(module)]


def code(*files):
    """Changes with the files and all that they import, so that an edit reruns what it touches."""
    reached, pending = set(), list(files)
    while pending:
        if (file := pending.pop()) not in reached:
            reached.add(file)
            pending += imports_of(file)[1]
    # The rules' side of the library decides what runs, not what comes out.
    computing = sorted(file for file in reached if "workflow/" not in file and file != "job.py")
    return hashlib.sha256("".join(imports_of(file)[0] for file in computing).encode()).hexdigest()


code("job.py", *(f"genespan/workflow/{name}.py" for name in ("needs", "settings")))
sys.path.insert(0, str(source("scripts/job.py").parent))
