import pytest

from running import all_tables, frozen_in, run

pytestmark = pytest.mark.integration
LONG_RULES = [
    "read_matrix",
    "preprocess",
    "pca",
    "choose_rank",
    "select_panel",
    "fit_shared",
    "infer_network",
    "score_network",
    "train_autoencoder",
    "write_report",
]


def test_a_kill_in_each_long_rule_leaves_whole_tables_and_ends_with_the_same_ones(study, tmp_path):
    clean = all_tables(study[0] / "results")
    for rule in LONG_RULES:
        with frozen_in(rule, tmp_path, study[1], "--forcerun", rule, "--prioritize", rule):
            visible = {
                path: text
                for path, text in all_tables(tmp_path / "results").items()
                if ".partial" not in path
            }
            assert visible.items() <= clean.items()
    run(tmp_path, study[1], "--rerun-incomplete")
    assert all_tables(tmp_path / "results") == clean
    assert not list(tmp_path.rglob(".partial*"))
