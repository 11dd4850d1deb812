"""Against published answers. These skip where the real datasets are absent."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.stats import fisher_exact

import genespan
from genespan.network.evaluation.known_network import score_against_known
from genespan.network.inference import infer
from genespan.preprocess.profile import profile_matrix
from genespan.reading.matrices import read_matrix
from genespan.reading.options import MatrixOptions
from genespan.workflow.inputs import find_files
from networks import real
from running import run, shared_dataset, table


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    bladder = shared_dataset("bladderbatch")
    datasets = {
        "pasilla": shared_dataset("pasilla") | {"preprocess": {"top_genes": 500}},
        "spellman": shared_dataset("spellman"),
        "corrected": bladder,
        "uncorrected": bladder | {"design": {}},
    }
    targets = ["pasilla/report.html", "spellman/genes/significance.tsv"]
    targets += [f"{name}/pca/associations.tsv" for name in ("corrected", "uncorrected", "spellman")]
    run(folder, {"datasets": datasets}, *(f"results/{target}" for target in targets))
    return folder / "results"


def test_pasilla_matches_deseq2(results, shared):
    answers = (shared / "pasilla/r_answers.txt").read_text()
    expected = np.array(re.findall(r"\d\.\d{6,}", answers)[:7], dtype=float)
    np.testing.assert_allclose(
        table(results / "pasilla/preprocess/samples.tsv")["size_factor"], expected, atol=1e-6
    )
    np.testing.assert_allclose(
        table(results / "pasilla/pca/variance.tsv")["variance_ratio"][:2], [0.566, 0.304], atol=0.01
    )


def test_batch_removal_takes_the_batches_apart_from_the_disease(results):
    def tests(name, annotation):
        return table(results / name / "pca/associations.tsv").query("annotation == @annotation")

    def same_batch(name):
        """Among the tumours, how often the nearest other sample is of the same batch."""
        data = genespan.load_results(results / name).preprocess.to_anndata()
        tumours = data[data.obs["cancer"] == "Cancer", data.var["highly_variable"]]
        nearest = KDTree(tumours.X).query(tumours.X, 2)[1][:, 1]
        batches = tumours.obs["batch"].to_numpy()
        return np.mean(batches[nearest] == batches)

    assert tests("uncorrected", "batch")["q_value"].min() < 0.001
    assert tests("corrected", "cancer")["q_value"].min() < 1e-6
    assert same_batch("corrected") < same_batch("uncorrected") - 0.1


def test_periodic_components_hold_the_cell_cycle_genes(results, shared):
    assert json.loads((results / "spellman/input/summary.json").read_text())["missing"] == 28_127
    phases = table(results / "spellman/pca/associations.tsv").query("annotation == 'Phase'")
    tests = table(results / "spellman/genes/significance.tsv")
    periodic = tests[tests["component"].isin(phases.nsmallest(2, "p_value")["component"])]
    is_called = periodic.groupby("gene")["q_value"].min() < 0.01
    listed = (shared / "spellman/cell_cycle_800_genes.txt").read_text().split()

    def against(background):
        return fisher_exact(pd.crosstab(background.to_numpy(), background.index.isin(listed)))

    every_gene = table(results / "spellman/preprocess/genes.tsv")["gene"]
    assert against(is_called.reindex(every_gene, fill_value=False)).statistic > 5
    assert against(is_called).pvalue < 1e-10  # the analysed genes are already rich in them


@pytest.mark.parametrize(
    ("design", "goal"), [("timeseries", 0.40), ("all", 0.63), ("multifactorial", 0.25)]
)
def test_dream4(design, goal, shared):
    scores = []
    for k in (1, 2, 3):
        equations, known = real(f"dream4_{k}_{design}")
        network = infer(equations)
        scores.append(
            score_against_known(equations, network.ranking, network.edges, known, 10**5)[0]
        )
    assert np.mean([each["aupr"] for each in scores]) >= goal
    if design != "multifactorial":  # whose truth has no signs
        assert np.mean([each["sign_agreement"] for each in scores]) >= 0.95


def test_every_real_format_gives_its_figures(shared):
    manifest = table(shared / "formats/manifest.tsv").query("genes > 0")
    for row in manifest.itertuples():
        files = find_files(str(shared / "formats" / row.file), "matrix")
        found = profile_matrix(read_matrix(files, MatrixOptions("counts")).matrix).summary(False)
        expected = (row.genes, row.samples, pytest.approx(row.total, rel=1e-6))
        assert (found["genes"], found["samples"], found["total"]) == expected, row.file
