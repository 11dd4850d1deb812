"""Components, how many of them are signal, and what they follow."""

from pathlib import Path
from typing import Any

import numpy as np

from genespan.files.result import Part, Result, model, table
from genespan.files.tables import read_json
from genespan.matrix import Expression
from genespan.pca.decomposition import Components
from genespan.pca.rank import Rank


class Pca(Result):
    scores = table("scores.tsv", "sample")
    loadings = table("loadings.tsv", "gene")
    variance = table("variance.tsv", "component")
    model = model("model.h5", Components)
    rank = Part("rank.json", lambda path: Rank(**read_json(path)))
    reconstruction = table("reconstruction.tsv")
    centring = table("centring.tsv", "component")
    associations = table("associations.tsv")
    enrichment = table("enrichment.tsv")


def read(folder: Path) -> Pca:
    return Pca(folder)


def anndata_slots(pca: Pca, expression: Expression, variants: list[Any]) -> dict[str, dict]:
    """Under the keys where scanpy looks for them."""
    components = pca.model
    loadings = np.zeros((len(expression.genes), len(components.names)))
    loadings[components.centring.columns] = components.loadings
    described = {
        "variance": components.singular_values**2 / (len(pca.scores) - 1),
        "variance_ratio": components.variance_ratio,
        "params": {
            "zero_center": bool(components.centring.mean.any()),
            "mask_var": "highly_variable",
        },
    }
    return {
        "obsm": {"X_pca": pca.scores.to_numpy()},
        "varm": {"PCs": loadings},
        "uns": {"pca": described},
    }
