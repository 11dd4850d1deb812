"""From an expression matrix to components, a gene panel, a signed network and more.

Each stage of the workflow is also one function here, and `load_results` opens a finished run.
Inside the library, a matrix is samples by genes.
"""

from importlib import import_module
from typing import Any


def _homes() -> dict[str, str]:
    """The module of each public name. None is imported before it is used: Snakemake needs none."""
    stages = import_module("genespan.stages").STAGES.values()
    return {
        "InputError": "genespan.errors",
        "load_results": "genespan.results",
        "preprocess_matrix": "genespan.preprocess.api",
        **{stage.function: f"genespan.{stage.name}.api" for stage in stages},
    }


def __dir__() -> list[str]:
    return sorted(_homes())


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in _homes():
        raise AttributeError(f"module 'genespan' has no attribute '{name}'")
    return getattr(import_module(_homes()[name]), name)
