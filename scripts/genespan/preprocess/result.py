"""The matrix as it was read and as it was preprocessed."""

import anndata
import numpy as np
from scipy import sparse

from genespan.account import Entry
from genespan.files.h5ad import read_h5ad
from genespan.files.result import Part, Result, model, table
from genespan.files.tables import read_json
from genespan.preprocess.recipe import Recipe


class Preprocessed(Result):
    """Its paths start at the dataset's folder."""

    as_read = Part("input/matrix.h5ad", read_h5ad)
    reading = Part("input/summary.json", read_json)
    checksums = Part("input/checksums.json", read_json)
    expression = Part("preprocess/expression.h5ad", read_h5ad)
    recipe = model("preprocess/recipe.h5", Recipe)
    samples = table("preprocess/samples.tsv", "sample")
    genes = table("preprocess/genes.tsv", "gene")
    quality = table("preprocess/quality.tsv", "sample")
    summary = Part("preprocess/summary.json", read_json)
    baselines = table("centre/genes.tsv", "gene")

    @property
    def account(self) -> list[Entry]:
        """What was not used as it stood in the user's files. Release 0.1.0 kept no account."""
        return [Entry(**entry) for entry in self.reading.get("account", [])]

    def to_anndata(self) -> anndata.AnnData:
        """The preprocessed values of all kept genes, in memory."""
        matrix = self.expression.matrix
        values = sparse.vstack(list(matrix), "csr") if matrix.is_sparse else np.vstack(list(matrix))
        return anndata.AnnData(values, self.expression.samples.copy(), self.expression.genes.copy())
