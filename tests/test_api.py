"""The functions give what the workflow gives."""

import doctest
import re
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genespan
from genespan.errors import InputError
from planted import cell_counts, names
from running import ROOT, execute, table


@pytest.fixture(scope="module")
def results(study):
    return genespan.load_results(study[0] / "results/study")


@pytest.fixture(scope="module")
def keywords(study):
    """The study's config, with every file as an object in memory."""
    block = study[1]["datasets"]["study"]
    exact = {"float_precision": "round_trip", "keep_default_na": False, "na_values": [""]}
    matrix, new = (
        pd.read_csv(block[key], sep="\t", index_col=0, **exact) for key in ("matrix", "new_samples")
    )
    sheet = pd.read_csv(block["samples"], index_col=0, **exact)
    name, _, *members = Path(block["gene_sets"]).read_text().strip().split("\t")
    return {
        "data": anndata.AnnData(matrix.T, obs=sheet),
        "values": block["values"],
        "design": block["design"],
        "known_network": table(block["known_network"]),
        "gene_sets": {name: members},
        "new_samples": new,
        "contrasts": block["contrasts"],
        "autoencoder": block["autoencoder"],
    }


def assert_same_tables(ours, stored, least):
    """Every table that a function's result has, beside the one that the workflow wrote."""
    found = {name: getattr(ours, name) for name in ours.parts() if ours.has(name)}
    tables = {name: part for name, part in found.items() if isinstance(part, pd.DataFrame)}
    assert len(tables) >= least
    for name, part in tables.items():
        written = getattr(stored, name)
        numbers = written.select_dtypes("number").columns
        assert list(part.columns) == list(written.columns), name
        assert list(part.index) == list(written.index), name
        np.testing.assert_allclose(
            part[numbers].astype(float), written[numbers], rtol=1e-4, atol=1e-6, err_msg=name
        )
        assert (
            part.drop(columns=numbers).to_numpy().tolist()
            == written.drop(columns=numbers).to_numpy().tolist()
        )


@pytest.mark.parametrize("method", ["posterior", "l1"])
def test_network(method, keywords, results):
    network = genespan.infer_network(**keywords, methods=method)
    assert_same_tables(network, results.network[method], 5)
    assert network.metrics["known_network"]["aupr"] == pytest.approx(
        results.network[method].metrics["known_network"]["aupr"]
    )


def test_preprocessing_pca_panel_and_new_samples(keywords, results):
    assert_same_tables(genespan.preprocess_matrix(**keywords), results.preprocess, 4)
    assert_same_tables(pca := genespan.fit_pca(**keywords), results.pca, 7)
    assert pca.rank == results.pca.rank
    assert_same_tables(genespan.select_panel(**keywords), results.genes, 4)
    assert_same_tables(genespan.place_samples(**keywords), results.new_samples, 2)


def test_contrasts(keywords, results):
    (found,) = genespan.compare_conditions(**keywords).values()
    assert_same_tables(found, results.contrasts["late"], 2)
    assert found.summary.pairing == results.contrasts["late"].summary.pairing == "paired"


def test_autoencoder(keywords, results):
    trained = genespan.train_autoencoder(**keywords)
    assert_same_tables(trained, results.autoencoder, 3)
    assert_same_tables(trained.widths[2], results.autoencoder.widths[2], 5)


def test_sparse_cells_a_table_either_way_round_and_a_file_agree(tmp_path):
    counts = cell_counts(150, 400, np.random.default_rng(0), depth=100)
    frame = pd.DataFrame(counts.toarray(), names("c", 150, None), names("G", 400, "gene"))
    data = anndata.AnnData(sparse.csr_matrix(counts), frame[[]], frame.T[[]])
    data.write_h5ad(tmp_path / "a.h5ad")
    expected = genespan.fit_pca(tmp_path / "a.h5ad", values="counts", components=3).scores
    for given in (data, frame, frame.T):
        scores = genespan.fit_pca(given, values="counts", pca={"components": 3}).scores
        pd.testing.assert_frame_equal(scores, expected, atol=1e-4)
    assert (counts != data.X).nnz == 0 and data.obs.empty


@pytest.mark.parametrize(
    ("shape", "settings", "message"),
    [
        ((9, 5), {"fdrr": 0.1}, "unknown setting 'fdrr' .nearest: 'fdr'"),
        ((9, 5), {"fdr": 2}, "`fdr` is 2"),
        ((9, 5), {"design": {"time": "hours"}}, "`design.time` names the column 'hours'"),
        ((9, 5), {"regulators": ["TP53"]}, "no name here is a gene"),
        ((4, 5), {}, "no network step, as .* there are 4"),
        ((2000, 5), {}, "may be genes or samples"),
    ],
)
def test_a_fault_gets_the_workflows_message(shape, settings, message):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=shape)).rename(columns="G{}".format)
    with pytest.raises(InputError, match=message):
        genespan.infer_network(frame, values="transformed", **settings)


def test_the_examples_in_the_docstrings_run(keywords, study, monkeypatch):
    monkeypatch.chdir(study[0])
    adata = keywords["data"].copy()
    adata.var_names = [*adata.var_names[:-1], "G7"]
    adata.obs["target"] = adata.obs["target"].where(adata.obs["target"].isin(adata.var_names))
    functions = [getattr(genespan, name) for name in dir(genespan) if name.islower()]
    assert len(functions) >= 7
    for function in functions:
        scope = {"genespan": genespan, "adata": adata.copy()}
        (examples,) = doctest.DocTestFinder().find(function, globs=scope)
        assert tuple(doctest.DocTestRunner().run(examples)) == (0, len(examples.examples)) != (0, 0)


def test_the_manuals_notebook_runs(keywords, study, monkeypatch, capsys):
    monkeypatch.chdir(study[0])
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    exec(code, {"adata": keywords["data"].copy()})
    assert "log2_fold_change" in capsys.readouterr().out


def test_importing_the_package_and_its_stages_loads_no_numerics(tmp_path):
    script = (
        "import sys, genespan, genespan.workflow.plan, genespan.workflow.settings; dir(genespan);"
        "print(sorted({'numpy', 'pandas', 'keras'} & set(sys.modules)))"
    )
    assert execute([sys.executable, "-c", script], tmp_path).strip() == "[]"
