"""The results of a run, from this version or an earlier one."""

from functools import cached_property
from pathlib import Path
from typing import Any

import anndata

from genespan.errors import InputError, concerning, listed
from genespan.preprocess.result import Preprocessed
from genespan.stages import STAGES


class Results:
    """A dataset's folder. Each stage is an attribute, named as its folder is."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.preprocess = folder, Preprocessed(folder)

    @property
    def stages(self) -> list[str]:
        return [name for name in STAGES if (self.folder / name).is_dir()]

    @cached_property
    def adata(self) -> anndata.AnnData:
        """analysis.h5ad, in memory."""
        return anndata.read_h5ad(self.folder / "analysis.h5ad")

    def __getattr__(self, name: str) -> Any:
        if name not in STAGES or name not in self.stages:
            raise AttributeError(f"there are no results called '{name}' in this folder")
        setattr(self, name, result := STAGES[name].module("result").read(self.folder / name))
        return result

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.stages]

    def __repr__(self) -> str:
        return f"Results('{self.folder}': {', '.join(['preprocess', *self.stages])})"


def load_results(folder: str | Path) -> Results:
    """Open what the workflow wrote for one dataset.

    Parameters
    ----------
    folder
        The dataset's folder, such as ``results/liver``. Any release may have written it.

    Returns
    -------
    Results
        `preprocess`, `adata`, and an attribute for each stage that ran: the object that the
        stage's function returns. `network` has one for each method, as ``network["posterior"]``.
        Every table and model is read when it is first used.

    Examples
    --------
    >>> results = genespan.load_results("results/study")
    >>> list(results.network["posterior"].edges.columns[:3])
    ['regulator', 'target', 'weight']
    >>> results.pca.model.loadings.shape[0] == results.adata.n_vars
    True
    """
    folder = Path(folder).expanduser().absolute()
    if not (folder / "input").is_dir():
        with concerning(folder):
            datasets = [path.parent.name for path in sorted(folder.glob("*/input"))]
            cure = (
                f"Name one of {listed(datasets)} in it." if datasets else "Run the workflow first."
            )
            raise InputError(f"this is not the folder of a dataset's results. {cure}")
    return Results(folder)
