"""Preprocessing from Python."""

from dataclasses import asdict
from typing import Any

from genespan.preprocess.quality import sample_quality
from genespan.preprocess.result import Preprocessed
from genespan.reading.in_memory import Data
from genespan.study import Study


def preprocess_matrix(data: Data, *, values: str, **settings: Any) -> Preprocessed:
    """Check, normalise, transform and filter a matrix, and remove batch effects.

    Every other function starts with these steps, and takes these settings too.

    Parameters
    ----------
    data
        An AnnData, a DataFrame, or the path of any matrix that the workflow reads. It is not
        changed. A DataFrame has a row for each sample, unless `samples_in_rows`, the sample sheet
        or the name of its index says that the rows are genes.
    values
        ``"counts"``, ``"abundance"`` or ``"transformed"``.
    **settings
        The config's keys for a dataset, such as `layer`, `samples`, `gene_names`, `design` and
        `seed`. A block's keys may stand by themselves: ``top_genes=500``. In place of a path, a
        setting takes the table, list or dictionary itself.

    Returns
    -------
    Preprocessed
        The fate of all `genes` and `samples`, their `quality`, the analysed genes' `baselines`,
        and the values through ``to_anndata()``.

    Raises
    ------
    InputError
        With the cause and the cure, for a fault in the data or the settings.

    Examples
    --------
    >>> done = genespan.preprocess_matrix(adata, values="abundance", top_genes=10)
    >>> int(done.to_anndata().var["highly_variable"].sum())
    10
    """
    study = Study.of(data, {"values": values, **settings})
    done, expression = study.done, study.expression
    return Preprocessed(
        reading={"account": list(map(asdict, study.account))},
        expression=expression,
        recipe=done.recipe,
        samples=done.sample_fates,
        genes=done.gene_fates,
        quality=sample_quality(expression, done.sample_fates, done.recipe, done.design),
        summary=done.summary(),
        baselines=study.centring.table(expression.genes),
    )
