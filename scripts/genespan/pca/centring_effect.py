"""What goes wrong when the SVD is run without centring, measured on the user's data."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import subspace_angles

from genespan.centre import Centring
from genespan.matrix import Matrix
from genespan.pca.decomposition import decompose

COMPARED = 10


def compare_centring(matrix: Matrix, centring: Centring) -> pd.DataFrame:
    """For each k: both decompositions' k-th vectors, and the largest angle between their spans."""
    matrix = matrix.genes(centring.columns).kept_if_small()
    centred = decompose(matrix, centring, COMPARED)
    plain = decompose(matrix, replace(centring, mean=0 * centring.mean), COMPARED)
    count = min(len(centred.singular_values), len(plain.singular_values))
    mean = centring.mean / centring.scale
    mean = mean / (np.linalg.norm(mean) or 1)
    angles = [
        subspace_angles(centred.loadings[:, :k], plain.loadings[:, :k]).max()
        for k in range(1, count + 1)
    ]
    columns = {
        "uncentred_cosine_with_mean": np.abs(mean @ plain.loadings[:, :count]),
        "centred_cosine_with_mean": np.abs(mean @ centred.loadings[:, :count]),
        "uncentred_share": plain.variance_ratio[:count],
        "centred_share": centred.variance_ratio[:count],
        "subspace_angle_degrees": np.degrees(angles),
    }
    return pd.DataFrame(columns, index=centred.names[:count])
