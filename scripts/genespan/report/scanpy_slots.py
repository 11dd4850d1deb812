"""Results under the keys where scanpy looks for them."""

from typing import Any

import numpy as np
import pandas as pd

from genespan.pca.decomposition import Components


def scanpy_slots(
    genes: int,
    components: Components | None,
    scores: pd.DataFrame | None,
    codes: list[pd.DataFrame],
) -> dict[str, dict[str, Any]]:
    embeddings = {f"X_autoencoder_{code.shape[1]}": code.to_numpy() for code in codes}
    if components is None or scores is None:
        return {"obsm": embeddings}
    loadings = np.zeros((genes, len(components.names)))
    loadings[components.centring.columns] = components.loadings
    pca = {
        "variance": components.singular_values**2 / (len(scores) - 1),
        "variance_ratio": components.variance_ratio,
        "params": {
            "zero_center": bool(components.centring.mean.any()),
            "mask_var": "highly_variable",
        },
    }
    return {
        "obsm": {"X_pca": scores.to_numpy(), **embeddings},
        "varm": {"PCs": loadings},
        "uns": {"pca": pca},
    }
