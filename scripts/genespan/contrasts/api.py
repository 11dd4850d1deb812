"""Contrasts from Python."""

from collections.abc import Mapping
from typing import Any

from genespan.contrasts.fitting import fit_contrast
from genespan.contrasts.inputs import uncorrected
from genespan.contrasts.result import Differences
from genespan.contrasts.settings import ContrastsSettings
from genespan.reading.in_memory import Data
from genespan.study import Study


def compare_conditions(
    data: Data, *, values: str, contrasts: Mapping[str, Mapping[str, Any]], **settings: Any
) -> dict[str, Differences]:
    """Find the genes that differ between conditions, by one linear model a gene.

    Parameters
    ----------
    data, values
        As for `preprocess_matrix`.
    contrasts
        Under each name, the annotation (`column`) and two of its levels (`test`, `reference`).
        `within` limits it to some samples, and `between` asks whether it differs between groups.
    **settings
        Those of `preprocess_matrix`, and `gene_sets`. In `design`, `batch` and `covariates` are
        terms of the model, and `group` is the unit: pairs are found, and cells summed, by it.

    Returns
    -------
    dict of Differences
        For each name, all expressed `genes` with `log2_fold_change`, `p_value` and `q_value`, the
        `enrichment` of the gene sets, and a `summary` of the model.

    Examples
    --------
    >>> late = {"column": "time", "test": 3, "reference": 0}
    >>> found = genespan.compare_conditions(
    ...     adata, values="abundance", design={"group": "series"}, contrasts={"late": late}
    ... )
    >>> found["late"].summary.pairing
    'paired'
    """
    study = Study.of(data, {"values": values, "contrasts": contrasts, **settings}, "contrasts")
    kind, sets = study.done.recipe.values, study.gene_sets(study.done.recipe.genes)
    expression = uncorrected(study.read, study.expression, kind)
    structure = study.design.structure(study.done.are_cells)
    return {
        name: Differences(**vars(fit_contrast(name, contrast, expression, structure, kind, sets)))
        for name, contrast in study.settings(ContrastsSettings).named.items()
    }
