"""The components of a preprocessed matrix, as tables."""

from dataclasses import dataclass, replace

import pandas as pd

from genespan.centre import Centring
from genespan.labels import with_symbols
from genespan.matrix import Expression
from genespan.pca.decomposition import Components, decompose


@dataclass(frozen=True)
class FittedComponents:
    model: Components
    scores: pd.DataFrame
    loadings: pd.DataFrame
    variance: pd.DataFrame


def fit_components(
    expression: Expression, centring: Centring, components: int, centre: bool = True
) -> FittedComponents:
    """Without `centre`, this is the plain SVD."""
    if not centre:
        centring = replace(centring, mean=0 * centring.mean)
    matrix = expression.matrix.genes(centring.columns).kept_if_small()
    model = decompose(matrix, centring, components)
    loadings = pd.DataFrame(model.loadings, expression.genes.index[centring.columns], model.names)
    variance = {"singular_value": model.singular_values, "variance_ratio": model.variance_ratio}
    return FittedComponents(
        model,
        scores=model.table(matrix, expression.samples.index),
        loadings=with_symbols(loadings.rename_axis(columns=None), expression.genes),
        variance=pd.DataFrame(variance, model.names),
    )
