"""New samples from Python."""

from dataclasses import replace
from typing import Any

from genespan.new_samples.inputs import treated
from genespan.new_samples.projection import place_on_components
from genespan.new_samples.result import NewSamples
from genespan.pca.api import pca_of
from genespan.reading.in_memory import Data, read_data
from genespan.study import Study


def place_samples(data: Data, *, values: str, new_samples: Data, **settings: Any) -> NewSamples:
    """Place new samples on the components of others, which they do not influence.

    Parameters
    ----------
    data, values
        The training samples, as for `preprocess_matrix`.
    new_samples
        A second matrix of the same `values`. Genes are matched by id or symbol.
    **settings
        Those of `fit_pca`.

    Returns
    -------
    NewSamples
        Their `pca_scores`; their `fit`, which flags those that are unlike the training data; and
        their treated `expression`, which an autoencoder's ``encoder.table`` takes.

    Examples
    --------
    >>> placed = genespan.place_samples(adata[5:], values="abundance", new_samples=adata[:5])
    >>> list(placed.pca_scores.index) == list(adata.obs_names[:5])
    True
    """
    study = Study.of(data, {"values": values, **settings}, "new_samples")
    pca, dataset = pca_of(study), study.dataset
    new = treated(
        read_data(new_samples, replace(study.options, is_companion=True)),
        study.done.recipe,
        pca.loadings.index,
        study.design.roles,
        study.options.sheet,
        dataset["has_equations"],
    )
    placed = place_on_components(
        new, study.expression.matrix, study.design, pca.model, pca.rank.rank, dataset["seed"]
    )
    return NewSamples(pca_scores=placed.scores, fit=placed.fit, expression=new)
