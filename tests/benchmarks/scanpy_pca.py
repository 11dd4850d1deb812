"""What a scanpy user runs to get from counts to PCA scores."""

import sys

import pandas as pd
import scanpy

data = scanpy.read_h5ad(sys.argv[1])
scanpy.pp.normalize_total(data)
scanpy.pp.log1p(data)
scanpy.pp.highly_variable_genes(data, n_top_genes=2000)
scanpy.pp.pca(data, 50, svd_solver=sys.argv[2])
pd.DataFrame(data.obsm["X_pca"], data.obs_names).to_csv("scores.tsv", sep="\t")
