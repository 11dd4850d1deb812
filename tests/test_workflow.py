"""Every stage, through Snakemake, on one small study."""

import json
import re
import sys
import zipfile

import anndata
import networkx as nx
import numpy as np
import pytest

from genespan.simulate import linear_network, measured_rates
from planted import AWKWARD, save_matrix
from running import ROOT, all_tables, copy_workflow, execute, run, table

COLUMNS = {
    "centre/genes.tsv": "gene mean scale",
    "pca/variance.tsv": "component singular_value variance_ratio",
    "pca/scores.tsv": "sample PC1 PC2",
    "pca/loadings.tsv": "gene PC1 PC2",
    "genes/panel.tsv": "rank gene heldout_variance_retained",
    "genes/significance.tsv": "gene component p_value q_value",
    "contrasts/late/genes.tsv": "gene log2_fold_change mean_expression t p_value q_value symbol",
    "contrasts/late/enrichment.tsv": "component gene_set genes auc p_value q_value",
    "network/posterior/edges.tsv": "regulator target weight score evidence probability q_value",
    "network/l1/ranking.tsv": "regulator target weight score evidence",
    "network/svd/decay.tsv": "gene self_weight",
    "autoencoder/comparison.tsv": "model latent seed test_mse test_variance_retained",
    "autoencoder/2/latent.tsv": "sample LV1 LV2",
    "new_samples/latent_2.tsv": "sample LV1 LV2",
}


@pytest.fixture
def results(study):
    return study[0] / "results" / "study"


@pytest.mark.parametrize("path", COLUMNS)
def test_tables_have_their_public_columns(results, path):
    found, expected = table(results / path), COLUMNS[path].split()
    assert list(found.columns[: len(expected)]) == expected
    assert len(found)


def test_the_run_ends_by_saying_where_the_index_is(study):
    folder, _, printed = study
    assert f"Open {folder / 'results/index.html'}" in printed
    assert 'href="study/report.html"' in (folder / "results/index.html").read_text()
    assert not (folder / "results/simulated").exists()


def test_the_network_is_right_and_loads_in_networkx(results):
    metrics = json.loads((results / "network/posterior/metrics.json").read_text())
    assert (
        metrics["known_network"]["aupr"]
        > 0.7
        > metrics["known_network"]["correlation_baseline"]["aupr"]
    )
    assert metrics["heldout"]["network_r2"] > metrics["heldout"]["no_edge_baseline_r2"]
    graph, edges = (
        nx.read_graphml(results / "network/posterior/network.graphml"),
        table(results / "network/posterior/edges.tsv"),
    )
    assert set(AWKWARD) <= set(graph)
    for edge in edges.itertuples():
        stored = graph.edges[edge.regulator, edge.target]
        assert (stored["sign"], stored["probability"]) == (
            np.sign(edge.weight),
            pytest.approx(edge.probability),
        )


def test_new_samples_land_on_their_training_twins(results):
    for new, old in (("pca_scores", "pca/scores"), ("latent_2", "autoencoder/2/latent")):
        placed = table(results / f"new_samples/{new}.tsv", 0)
        np.testing.assert_allclose(placed[:3], table(results / f"{old}.tsv", 0)[:3], atol=1e-5)
    assert table(results / "new_samples/fit.tsv")["unlike_training"].iloc[-1]


def test_one_h5ad_holds_everything_under_scanpy_keys(results):
    data = anndata.read_h5ad(results / "analysis.h5ad")
    np.testing.assert_allclose(
        (data.X - data.X.mean(0)) @ data.varm["PCs"], data.obsm["X_pca"], atol=1e-8
    )
    assert data.obsm["X_autoencoder_2"].shape == (data.n_obs, 2)
    assert data.uns["pca"]["variance"][0] == pytest.approx(data.obsm["X_pca"][:, 0].var(ddof=1))


def test_the_model_loads_with_plain_keras(results):
    script = (
        "import anndata, keras, numpy;"
        "model = keras.saving.load_model('autoencoder/2/model.keras');"
        "code = model.get_layer('encoder')(anndata.read_h5ad('analysis.h5ad').X);"
        "assert model.get_layer('decoder')(code).shape == (104, 70);"
        "numpy.save('code.npy', code)"
    )
    execute([sys.executable, "-c", script], results)
    np.testing.assert_allclose(
        np.load(results / "code.npy"), table(results / "autoencoder/2/latent.tsv", 0), atol=1e-3
    )


def test_names_stay_text_in_the_page(results):
    page = (results / "report.html").read_text()
    embedded = re.search(r'id="data">(.*?)</script>', page)[1]
    assert "<" not in embedded
    assert json.loads(embedded)["samples"]["names"][: len(AWKWARD)] == AWKWARD
    assert AWKWARD[0] not in page


def test_snakemake_report_carries_the_captions(study):
    folder, config, _ = study
    run(folder, config, "--report", "snakemake.zip")
    with zipfile.ZipFile(folder / "snakemake.zip") as archive:
        assert "Each bar is a component" in archive.read("snakemake/report.html").decode()


def planned(folder, config, root=ROOT):
    printed = run(folder, config, "--dry-run", root=root)
    return set(re.findall(r"^ *(?:local)?(?:rule|checkpoint) (\w+):", printed, re.MULTILINE))


CLOSING = {"write_report", "write_index", "all"}
NETWORK_END = {"call_network", "score_network", "draw_network"}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({}, set()),
        ({"network": {"fdr": 0.2}}, NETWORK_END | CLOSING),
        ({"genes": {"panel_size": 9}}, {"select_panel", "draw_genes"} | CLOSING),
    ],
)
def test_a_setting_reruns_its_step_and_what_follows(study, change, rules):
    assert planned(study[0], study[1] | change) == rules


def test_library_code_reruns_its_step_and_what_follows(study, tmp_path):
    copy_workflow(tmp_path)
    (work := tmp_path / "work").mkdir()
    config = {"datasets": {"a": study[1]["datasets"]["study"] | {"steps": ["pca", "genes"]}}}
    run(work, config, root=tmp_path)
    with (tmp_path / "scripts/genespan/genes/selection.py").open("a") as file:
        file.write("import genespan.extra\nfrom genespan.genes import more\n")
    extras = [tmp_path / "scripts/genespan/extra.py", tmp_path / "scripts/genespan/genes/more.py"]
    for path in extras:
        path.touch()
    assert planned(work, config, tmp_path) == {"select_panel", "draw_genes"} | CLOSING
    run(work, config, root=tmp_path, env={"PYTHONPATH": str(tmp_path / "scripts")})
    for path in extras:  # whatever the form of the import
        path.write_text("# edited\n")
        assert planned(work, config, tmp_path) == {"select_panel", "draw_genes"} | CLOSING
        path.write_text("")


def test_exact_rates_give_the_planted_weights_in_any_number_of_blocks(tmp_path):
    rng = np.random.default_rng(0)
    system = linear_network(100, rng)
    observed, stimuli = measured_rates(system, 40, rng), rng.normal(size=(40, 100))
    dataset = {
        "matrix": save_matrix(tmp_path / "x.tsv", observed.states),
        "rates": save_matrix(tmp_path / "r.tsv", observed.rates + stimuli),
        "stimuli": save_matrix(tmp_path / "b.tsv", stimuli),
        "values": "transformed",
    }
    run(
        tmp_path,
        {"datasets": {"a": dataset}},
        "results/a/network/l1/edges.tsv",
        "--set-scatter",
        "network=3",
    )
    edges = table(tmp_path / "results/a/network/l1/edges.tsv")
    found = np.zeros((100, 100))
    found[tuple(system.genes.get_indexer(edges[end]) for end in ("target", "regulator"))] = edges[
        "weight"
    ]
    np.testing.assert_allclose(found, system.weights, atol=1e-8)
    assert len(list(tmp_path.glob("results/a/network/l1/blocks/*-of-3.h5"))) == 3


def test_it_works_as_a_module_on_a_matrix_that_another_rule_makes(tmp_path):
    save_matrix(tmp_path / "source.tsv", np.random.default_rng(0).normal(size=(8, 30)))
    config = {"datasets": {"a": {"matrix": "made.tsv", "values": "transformed", "steps": ["pca"]}}}
    (tmp_path / "Snakefile").write_text(
        f"""
rule fetch:
    output: "made.tsv"
    shell: "cp source.tsv made.tsv"

module genespan:
    snakefile: "{ROOT}/Snakefile"
    config: {config}

use rule * from genespan as genespan_*
"""
    )
    run(tmp_path, None, root=tmp_path)
    assert "No pattern stands out" in (tmp_path / "results/a/report.html").read_text()


def test_every_table_and_column_is_in_the_manual(results):
    manual = (ROOT / "docs/outputs.md").read_text()
    for path, text in all_tables(results).items():
        columns = [
            column
            for column in text.partition("\n")[0].split("\t")
            if column[:2] not in ("PC", "LV")
        ]
        for name in [path.rpartition("/")[2].replace("_2", "_<latent>"), *columns]:
            assert f"{name}`" in manual, (path, name)


def test_a_dry_run_works_before_anything_is_made(study, tmp_path):
    assert {"read_matrix", "preprocess", "write_report"} <= planned(tmp_path, study[1])
