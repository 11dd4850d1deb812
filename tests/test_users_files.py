"""A study as a user has it, through Snakemake: ids, a table of names, and untidy side files."""

import json

import numpy as np
import openpyxl
import pytest

from planted import bulk_counts, save_matrix
from running import all_tables, run, table
from saving import saved

IDS = [f"ENSG{k:011}.{k % 4 + 1}" for k in range(40)]
SYMBOLS = ["SEPT2", "=1+1", "MARCH1", "SILENT", *(f"SYM{k}" for k in range(36))]


def study_in(folder):
    counts = bulk_counts(24, 40, np.random.default_rng(0)) + 1
    counts[:, 3] = 0
    names = "".join(f"{id_.partition('.')[0]}\t{s}\n" for id_, s in zip(IDS, SYMBOLS, strict=True))
    ages = "".join(f"S{k + 1},{30 + k if k else 'unknown'}\n" for k in range(24))
    return {
        "matrix": save_matrix(folder / "counts{1}.tsv", counts, genes=IDS),
        "values": "counts",
        "ignore_columns": ["s24"],
        "samples": saved(folder, "sample,age\n" + ages, "sheet{a}.csv"),
        "gene_names": saved(folder, names, "names.tsv"),
        "regulators": saved(folder, "\n".join([*SYMBOLS[:12], "TYPO"]), "tfs.txt"),
        "gene_sets": saved(folder, "\t".join(["set", "", *SYMBOLS[4:14]]), "sets.gmt"),
        "network": {"methods": ["svd"]},
        "steps": ["pca", "genes", "network"],
    }


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    run(folder, {"datasets": {"own": study_in(folder)}})
    return folder / "results/own"


def test_the_summary_and_the_report_name_all_that_was_left_out(results):
    account = json.loads((results / "input/summary.json").read_text())["account"]
    named = {name for entry in account for name in entry["names"]}
    assert named == {"S24", "S1: unknown", "TYPO"}
    page = (
        (results / "report.html").read_text().partition('id="account"')[2].partition("</section")[0]
    )
    assert all(name in page for name in [*named, IDS[3], "SILENT"])
    assert set(table(results / "pca/associations.tsv")["samples"]) == {22}


def test_lists_in_symbols_meet_a_matrix_in_ids(results):
    assert set(table(results / "pca/enrichment.tsv")["genes"]) == {10}
    regulators = table(results / "network/svd/edges.tsv")["regulator"]
    assert set(regulators) == {*IDS[:3], *IDS[4:12]}


def test_every_table_of_genes_shows_their_symbols(results):
    symbols, checked = dict(zip(IDS, SYMBOLS, strict=True)), 0
    for path in all_tables(results):
        found = table(results / path)
        for column in found.columns[found.isin(IDS).all() & (len(found) > 0)]:
            beside = "symbol" if column == "gene" else f"{column}_symbol"
            assert found[beside].tolist() == found[column].map(symbols).tolist(), path
            checked += 1
    assert checked >= 11


def test_the_workbook_stores_names_as_text(results):
    rows = list(openpyxl.load_workbook(results / "tables.xlsx")["pca loadings"].iter_rows())
    assert [(row[-1].value, row[-1].data_type, row[-1].number_format) for row in rows[1:3]] == [
        ("SEPT2", "s", "@"),
        ("=1+1", "s", "@"),
    ]
    loadings = table(results / "pca/loadings.tsv")
    np.testing.assert_allclose([row[1].value for row in rows[1:]], loadings["PC1"], rtol=1e-14)
    assert loadings["symbol"][1] == "=1+1"


def test_a_list_of_other_genes_stops_the_run_before_preprocessing(tmp_path):
    dataset = study_in(tmp_path) | {"known_network": saved(tmp_path, "Trp53,Sox2\n")}
    printed = run(tmp_path, {"datasets": {"own": dataset}}, succeeds=False)
    assert "file.csv: no name here is a gene of the matrix" in printed and "`gene_names`" in printed
    assert not (tmp_path / "results/own/logs/preprocess.log").exists()


def test_a_target_without_a_row_does_not_hold_up_other_steps(tmp_path):
    sheet = "sample,target\n" + "".join(f"S{k + 1},{'G1' if k else 'TP53'}\n" for k in range(24))
    study = {
        "matrix": save_matrix(tmp_path / "m.tsv", bulk_counts(24, 40, np.random.default_rng(0))),
        "values": "counts",
        "samples": saved(tmp_path, sheet, "sheet.csv"),
        "design": {"target": "target"},
    }
    run(tmp_path, {"datasets": {"own": study}}, "results/own/pca/scores.tsv")
    assert len(table(tmp_path / "results/own/pca/scores.tsv")) == 24


def test_an_edited_side_file_reaches_its_results_in_one_run(tmp_path):
    config, target = {"datasets": {"own": study_in(tmp_path)}}, "results/own/pca/enrichment.tsv"
    run(tmp_path, config, target)
    saved(tmp_path, "\t".join(["edited", "", *SYMBOLS[4:16]]), "sets.gmt")
    printed = run(tmp_path, config, target)
    assert set(table(tmp_path / target)["genes"]) == {12}
    assert "checkpoint preprocess" not in printed
