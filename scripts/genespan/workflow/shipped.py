"""Where the workflow's own files lie."""

from pathlib import Path


def workflow_root() -> Path:
    """Beside the library in a wheel; above it in a checkout."""
    packages = Path(__file__).parents[2]
    return packages.parent if (packages / "job.py").exists() else packages / "genespan_workflow"
