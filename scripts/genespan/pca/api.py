"""PCA from Python."""

from functools import cache
from typing import Any

from genespan.explanation import Explanation, explain_axes
from genespan.files.result import Later
from genespan.pca.centring_effect import compare_centring
from genespan.pca.fitting import fit_components
from genespan.pca.rank import RankChoice, choose_rank
from genespan.pca.result import Pca
from genespan.pca.settings import PcaSettings
from genespan.reading.in_memory import Data
from genespan.study import Study


def pca_of(study: Study) -> Pca:
    settings, expression, sets = study.settings(PcaSettings), study.expression, study.gene_sets()
    fitted = fit_components(expression, study.centring, settings.components, settings.centre)

    @cache
    def choice() -> RankChoice:
        return choose_rank(expression.matrix, fitted.model.centring, study.design, settings.seed)

    @cache
    def explanation() -> Explanation:
        rank = choice().rank.rank if sets else 0
        return explain_axes(fitted.scores, expression, study.design, sets, settings.seed, rank)

    return Pca(
        **vars(fitted),
        rank=Later(lambda: choice().rank),
        reconstruction=Later(lambda: choice().reconstruction),
        centring=Later(lambda: compare_centring(expression.matrix, study.centring)),
        associations=Later(lambda: explanation().associations),
        enrichment=Later(lambda: explanation().enrichment),
    )


def fit_pca(data: Data, *, values: str, **settings: Any) -> Pca:
    """Find the principal components of the most variable genes.

    The decomposition is exact: LAPACK's SVD for a small matrix, and the eigenvectors of the
    smaller Gram matrix for a large one. Sparse data stay sparse.

    Parameters
    ----------
    data, values
        As for `preprocess_matrix`.
    **settings
        Those of `preprocess_matrix`, and `components`, `scale`, `centre` and `gene_sets`.

    Returns
    -------
    Pca
        `scores`, `loadings`, `variance` and the fitted `model`. The recommended `rank`, and the
        components' `associations` and `enrichment`, are computed when first used.

    Examples
    --------
    >>> pca = genespan.fit_pca(adata, values="abundance", components=3)
    >>> list(pca.scores.columns)
    ['PC1', 'PC2', 'PC3']
    >>> adata.obsm["X_pca"] = pca.scores.to_numpy()
    """
    return pca_of(Study.of(data, {"values": values, **settings}, "pca"))
