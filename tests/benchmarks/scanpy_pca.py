"""What a scanpy user runs to get from counts to PCA scores."""

import sys

import pandas as pd
import scanpy
from sklearn.utils.sparsefuncs import mean_variance_axis

data = scanpy.read_h5ad(sys.argv[1])
scanpy.pp.normalize_total(data)
scanpy.pp.log1p(data)
if sys.argv[3] == "variance":
    variances = mean_variance_axis(data.X, 0)[1]
    data.var["highly_variable"] = pd.Series(variances).rank(ascending=False).to_numpy() <= 2000
else:
    scanpy.pp.highly_variable_genes(data, n_top_genes=2000)
scanpy.pp.pca(data, 50, svd_solver=sys.argv[2])
pd.DataFrame(data.obsm["X_pca"], data.obs_names).to_csv("scores.tsv", sep="\t")
