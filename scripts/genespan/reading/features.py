"""Of the features that were measured in cells, the genes."""

import numpy as np
import pandas as pd

from genespan.account import set_aside
from genespan.matrix import Expression

GENE_KINDS = ["gene expression", "gex", "rna"]


def genes_only(expression: Expression, kinds: pd.Series) -> Expression:
    """Without antibodies, guides and peaks, unless the file holds nothing else."""
    labels = kinds.astype(str).to_numpy()
    is_gene = np.isin(np.char.lower(labels.astype(str)), GENE_KINDS)
    if is_gene.all() or not is_gene.any():
        return expression
    for kind in pd.unique(labels[~is_gene]):
        set_aside("feature", expression.genes.index[labels == kind], f"{kind}, not a gene")
    kept = np.flatnonzero(is_gene)
    return Expression(
        expression.matrix.genes(kept), expression.samples, expression.genes.iloc[kept]
    )
