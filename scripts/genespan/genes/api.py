"""The gene panel from Python."""

from typing import Any

import pandas as pd

from genespan.files.result import Later
from genespan.genes.jackstraw import tied_genes
from genespan.genes.panel import panel_of
from genespan.genes.result import Genes
from genespan.genes.settings import GenesSettings
from genespan.pca.api import pca_of
from genespan.reading.in_memory import Data
from genespan.study import Study


def select_panel(data: Data, *, values: str, **settings: Any) -> Genes:
    """Choose a few real genes from which the others can be rebuilt.

    Parameters
    ----------
    data, values
        As for `preprocess_matrix`.
    **settings
        Those of `preprocess_matrix`, and `panel_size`, `include`, `exclude` and `scale`.

    Returns
    -------
    Genes
        The `panel` in order of choice, its held-out `curves` beside simpler choices, and each
        gene's `substitutes`. The `significance` of every gene on each component is computed when
        first used.

    Examples
    --------
    >>> genes = genespan.select_panel(adata, values="abundance", panel_size=4, include=["G7"])
    >>> len(genes.panel), genes.panel["gene"][0]
    (4, 'G7')
    """
    study = Study.of(data, {"values": values, **settings}, "genes")
    chosen = study.settings(GenesSettings)
    panel = panel_of(study.expression, study.design, chosen)

    def significance() -> pd.DataFrame:
        pca = pca_of(study)
        return tied_genes(study.expression, pca.model, pca.rank.rank, study.design, chosen.seed)

    return Genes(
        panel=panel.genes,
        curves=panel.curves,
        substitutes=panel.substitutes,
        significance=Later(significance),
    )
