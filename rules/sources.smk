# The workflow's own files, wherever it was loaded from, and a hash of each script's library code.

import ast
import hashlib
import posixpath
import sys
from functools import cache
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parent


def source(path):
    """A remote workflow's files are fetched; a local one's keep the place that numba caches by."""
    return ROOT / path if ROOT.is_dir() else Path(workflow.source_path(f"../{path}"))


@cache
def source_text(path):
    return source(path).read_text("utf-8")


def is_module(name):
    try:
        source_text(f"scripts/{name.replace('.', '/')}.py")
    except (OSError, WorkflowError):
        return False
    return True


def module_files(name):
    """The files that importing a module runs: its packages', and its own unless it is one."""
    parts = name.split(".")
    files = [posixpath.join(*parts[: depth + 1], "__init__.py") for depth in range(len(parts))]
    if is_module(name):
        files[-1] = posixpath.join(*parts) + ".py"
    return files


def imported_modules(statement):
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    name = statement.module or ""
    if not name.startswith("genespan") or is_module(name):
        return [name]
    members = (f"{name}.{alias.name}" for alias in statement.names)
    return [name, *filter(is_module, members)]


@cache
def imports_of(file):
    """The library's files that a file imports, at its top or inside a function."""
    nodes = ast.walk(ast.parse(source_text(f"scripts/{file}")))
    statements = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    names = (name for statement in statements for name in imported_modules(statement))
    ours = (name for name in names if name.partition(".")[0] in ("genespan", "job"))
    return [path for name in ours for path in module_files(name)]


def reached(files, follows=lambda file: True):
    found, pending = set(), list(files)
    while pending:
        if (file := pending.pop()) not in found and follows(file):
            found.add(file)
            pending += imports_of(file)
    return sorted(found)


def computes(file):
    """The rules' side of the library decides what runs, not what comes out."""
    return "workflow/" not in file and Path(file).name not in ("job.py", "stage.py", "stages.py")


def code(*files):
    """Changes with the files and all that they import, so that an edit reruns what it touches."""
    reached(files)  # fetches them all
    texts = (source_text(f"scripts/{file}") for file in reached(files, computes))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


RULES_IMPORT = ("workflow/plan", "workflow/settings", "preprocess/settings")
code("job.py", *(f"genespan/{module}.py" for module in RULES_IMPORT))
# Snakemake hands this path on to the scripts, which is how they find `job`.
sys.path.insert(0, str(source("scripts/job.py").parent))
