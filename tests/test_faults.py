"""Bad input, odd shapes and accidents, through Snakemake."""

import os

import numpy as np
import pytest

from planted import bulk_counts, factors, save_matrix
from running import all_tables, frozen_in, run, table


def config_for(folder, numbers, kind="transformed", **settings):
    return {
        "datasets": {
            "liver": {"matrix": save_matrix(folder / "m.tsv", numbers), "values": kind, **settings}
        }
    }


def normal(samples, genes):
    return np.random.default_rng(0).normal(size=(samples, genes))


def the_error(folder, config, *arguments):
    printed = run(folder, config, *arguments, succeeds=False)
    assert "Traceback" not in printed
    assert not list(folder.rglob(".partial*"))
    (message,) = [line for line in printed.splitlines() if line.startswith("Error: ")]
    assert "dataset 'liver'" in message
    return message


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"matrix": "n.tsv"}, ["n.tsv", "nearest: 'm.tsv'"]),
        ({"step": []}, ["mine.yaml", "nearest: 'steps'"]),
        ({"values": "counts"}, ["m.tsv", "Set `values: transformed`"]),
        ({"design": {"batch": "run"}}, ["`design.batch`", "'run'"]),
    ],
)
def test_a_wrong_config_gets_one_plain_message(settings, words, tmp_path):
    message = the_error(tmp_path, config_for(tmp_path, normal(5, 9), **settings))
    assert all(word in message for word in words)
    assert not list(tmp_path.glob("results/liver/preprocess/*"))


@pytest.mark.parametrize(
    ("contrast", "words"),
    [
        ({"column": "kind", "test": "treatd", "reference": "ctl"}, "nearest: 'treated'"),
        ({"column": "site", "test": "a", "reference": "b"}, "confounded with the batch 'run'"),
        (
            {"column": "kind", "test": "treated", "reference": "ctl", "within": {"pair": 1}},
            "no replication",
        ),
        ({"column": "kind", "test": "treated"}, "`contrasts.c.reference` is missing"),
    ],
)
def test_a_contrast_that_cannot_be_tested_stops_the_run_at_once(contrast, words, tmp_path):
    rows = (
        f"S{k + 1},{['ctl', 'treated'][k % 2]},{k // 4},{'ab'[k // 4]},{k // 2}" for k in range(8)
    )
    (tmp_path / "s.csv").write_text("\n".join(["sample,kind,run,site,pair", *rows]))
    settings = {"samples": "s.csv", "design": {"batch": "run"}, "contrasts": {"c": contrast}}
    assert words in the_error(tmp_path, config_for(tmp_path, normal(8, 30), **settings))
    assert not (tmp_path / "results/liver/logs/preprocess.log").exists()


def test_infinities_are_refused(tmp_path):
    values = normal(5, 9)
    values[2, 2] = -np.inf
    assert "infinite values" in the_error(tmp_path, config_for(tmp_path, values))


def test_a_step_asked_for_by_name_says_why_it_cannot_run(tmp_path):
    config = config_for(tmp_path, normal(7, 40))
    assert "there are 7" in the_error(tmp_path, config, "results/liver/autoencoder/2/model.keras")


@pytest.mark.parametrize("shape", [(2, 50), (9, 1)])
def test_the_smallest_matrices_reach_a_report(shape, tmp_path):
    printed = run(tmp_path, config_for(tmp_path, normal(*shape)))
    for text in (printed, (tmp_path / "results/liver/report.html").read_text()):
        assert "The autoencoder step was left out" in text
    assert table(tmp_path / "results/liver/pca/variance.tsv")["variance_ratio"].tolist() == [1]


def test_duplicate_and_empty_samples(tmp_path):
    counts = bulk_counts(9, 200, np.random.default_rng(0))
    counts[1], counts[2] = counts[0], 0
    assert "Samples dropped: all zero: 'S3'" in run(
        tmp_path, config_for(tmp_path, counts, "counts")
    )
    scores = table(tmp_path / "results/liver/pca/scores.tsv", 0)
    np.testing.assert_allclose(scores.loc["S1"], scores.loc["S2"], atol=1e-9)


def test_an_input_replaced_by_an_older_file_is_read_again(tmp_path):
    run(tmp_path, config_for(tmp_path, normal(5, 9)), "results/liver/centre/genes.tsv")
    config = config_for(tmp_path, normal(5, 12))
    os.utime(tmp_path / "m.tsv", (1e9, 1e9))
    run(tmp_path, config, "results/liver/centre/genes.tsv")
    assert len(table(tmp_path / "results/liver/centre/genes.tsv")) == 12


def test_a_killed_run_locks_out_a_second_and_resumes_to_the_same_tables(tmp_path):
    values, target = (
        factors(60, 400, 3, np.random.default_rng(0)),
        "results/liver/network/posterior/edges.tsv",
    )
    (clean := tmp_path / "clean").mkdir()
    config = config_for(tmp_path, values)
    before = (tmp_path / "m.tsv").read_bytes()
    run(clean, config, target)
    with frozen_in("fit_shared", tmp_path, config, target):
        assert "cannot be locked" in run(tmp_path, config, target, succeeds=False)
    run(tmp_path, config, target, "--rerun-incomplete")
    assert all_tables(tmp_path / "results") == all_tables(clean / "results")
    assert (tmp_path / "m.tsv").read_bytes() == before
