import numpy as np
import pytest

from genespan.design import Design
from genespan.preprocess.batch import fit_batch_effects
from genespan.reading.matrices import read_matrix
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import annotate
from genespan.roles import Roles
from running import execute, shared_dataset, table

pytestmark = pytest.mark.integration
SCRIPT = """
paths <- commandArgs(TRUE)
values <- as.matrix(read.delim(paths[1], row.names = 1, check.names = FALSE))
sheet <- read.delim(paths[2], row.names = 1)[colnames(values), ]
kept <- model.matrix(~cancer, sheet)
removed <- limma::removeBatchEffect(values, factor(sheet$batch), design = kept)
write.table(removed, "limma.tsv", sep = "\\t", col.names = NA)
"""


def test_batch_removal_equals_limma(shared, tmp_path):
    block = shared_dataset("bladderbatch")
    (tmp_path / "limma.R").write_text(SCRIPT)
    execute(["Rscript", "limma.R", block["matrix"], block["samples"]], tmp_path)
    read = read_matrix([block["matrix"]], MatrixOptions("transformed"))
    samples = annotate(read.samples, read.genes.index, block["samples"], Roles())
    effects = fit_batch_effects(read.matrix, Design(samples, Roles(**block["design"])))
    removed = effects.remove(read.matrix, samples["batch"]).to_array()
    np.testing.assert_allclose(removed.T, table(tmp_path / "limma.tsv", 0), atol=1e-9)
