"""Contrasts and gene-set tests against R's limma and edgeR."""

import numpy as np
import pandas as pd
import pytest

from genespan.contrasts.settings import Contrast
from running import execute, shared_dataset, table
from studies import by_gene, counts_from, fit, noise, sheet, stored_study

pytestmark = pytest.mark.integration
READ = """
library(limma)
y <- t(as.matrix(read.delim("values.tsv", row.names = 1, check.names = FALSE)))
sheet <- read.delim("samples.tsv", row.names = 1, colClasses = "factor")
design <- model.matrix({formula}, sheet)
"""
VOOM = """
y <- edgeR::DGEList(y)
y <- y[edgeR::filterByExpr(y, group = sheet$condition), , keep.lib.sizes = FALSE]
y <- voom(edgeR::calcNormFactors(y), design)
"""
GENES = """
found <- topTable(eBayes(lmFit(y, design)), "{coefficient}", Inf, sort.by = "none")
"""
WRITE = 'write.table(found, "limma.tsv", sep = "\\t", col.names = NA, na = "")'


def in_r(folder, matrix, samples, script):
    pd.DataFrame(matrix, samples.index).to_csv(folder / "values.tsv", sep="\t")
    samples.to_csv(folder / "samples.tsv", sep="\t")
    (folder / "limma.R").write_text(script + WRITE)
    execute(["Rscript", "limma.R"], folder)
    return table(folder / "limma.tsv", 0)


def assert_agrees(folder, matrix, samples, values, formula, coefficient="conditiontreated", **how):
    script = READ + (VOOM if values == "counts" else "") + GENES
    theirs = in_r(folder, matrix, samples, script.format(formula=formula, coefficient=coefficient))
    ours = by_gene(fit(matrix, samples, values, **how))
    assert list(ours.index) == list(theirs.index)
    np.testing.assert_allclose(ours["log2_fold_change"], theirs["logFC"], rtol=0, atol=1e-6)
    np.testing.assert_allclose(ours["mean_expression"], theirs["AveExpr"], rtol=0, atol=1e-6)
    np.testing.assert_allclose(ours["p_value"], theirs["P.Value"], rtol=1e-6)
    np.testing.assert_allclose(ours["q_value"], theirs["adj.P.Val"], rtol=1e-6)


def real(name):
    block = shared_dataset(name)
    samples = table(block["samples"], 0)
    return table(block["matrix"], 0)[samples.index].to_numpy(dtype=float).T, samples


def test_pasilla(shared, tmp_path):
    counts, samples = real("pasilla")
    samples = samples.rename(columns={"type": "batch"}).replace("untreated", "control")
    assert_agrees(tmp_path, counts, samples, "counts", "~ batch + condition")


def test_bladderbatch(shared, tmp_path):
    values, samples = real("bladderbatch")
    formula = '~ batch + relevel(cancer, "Normal")'
    coefficient = 'relevel(cancer, \\"Normal\\")Cancer'
    contrast = Contrast("cancer", "Cancer", "Normal")
    assert_agrees(tmp_path, values, samples, "transformed", formula, coefficient, contrast=contrast)


def test_the_stored_study(tmp_path):
    assert_agrees(tmp_path, *stored_study(), "counts", "~ batch + condition")


def test_pairs(tmp_path):
    rng, samples = np.random.default_rng(0), sheet(*["ct"] * 5)
    counts = counts_from(0.3 * noise(samples, 2000, rng), rng, level=3)
    assert_agrees(tmp_path, counts, samples, "counts", "~ donor + condition")


def test_an_interaction(tmp_path):
    rng = np.random.default_rng(1)
    samples = sheet(*"ct" * 6).assign(genotype=["WT"] * 6 + ["KO"] * 6)
    values = noise(samples, 1000, rng)
    contrast = Contrast("condition", "treated", "control", between=("genotype", "WT", "KO"))
    model = "~ condition * genotype", "conditiontreated:genotypeWT"
    assert_agrees(tmp_path, values, samples, "transformed", *model, contrast=contrast)


def test_gaps_and_a_slope(tmp_path):
    rng, samples = np.random.default_rng(2), sheet(*["ct"] * 8)
    samples["dose"] = rng.normal(size=16)
    values = noise(samples, 1000, rng)
    values[rng.random(values.shape) < 0.05] = np.nan
    formula = "~ donor + condition + as.numeric(as.character(dose))"
    assert_agrees(tmp_path, values, samples, "transformed", formula, covariates=["dose"])


def test_camera(tmp_path):
    rng, samples = np.random.default_rng(3), sheet(*"ct" * 6)
    values = noise(samples, 1000, rng)
    values[:, :100] += rng.normal(size=(12, 1))
    values[1::2, 100:150] += 1
    sets = {str(i): pd.Index(range(50 * i, 50 * i + 50)) for i in range(20)}
    script = READ.format(formula="~ condition") + (
        "found <- camera(y, split(1:1000, 0:999 %/% 50), design, use.ranks = TRUE,"
        " inter.gene.cor = NA, allow.neg.cor = FALSE, sort = FALSE)\n"
    )
    theirs = in_r(tmp_path, values, samples, script)
    ours = fit(values, samples, gene_sets=sets).enrichment.set_index("gene_set").loc[list(sets)]
    np.testing.assert_allclose(ours["p_value"], theirs["PValue"], rtol=1e-6)
    assert list(ours["auc"] > 0.5) == list(theirs["Direction"] == "Up")
