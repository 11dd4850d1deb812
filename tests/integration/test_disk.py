"""A full and a read-only output folder. These mount a small file system, so they need root."""

import numpy as np
import pytest

from planted import factors, save_matrix
from running import all_tables, execute, run

pytestmark = pytest.mark.integration
TARGET = "results/liver/pca/scores.tsv"


@pytest.fixture
def config(tmp_path):
    matrix = save_matrix(tmp_path / "m.tsv", factors(200, 1500, 3, np.random.default_rng(0)))
    return {"datasets": {"liver": {"matrix": matrix, "values": "transformed"}}}


@pytest.fixture
def remount(tmp_path):
    (tmp_path / "results").mkdir()
    execute(["mount", "-t", "tmpfs", "tmpfs", "results"], tmp_path)
    yield lambda options: execute(["mount", "-o", f"remount,{options}", "results"], tmp_path)
    execute(["umount", "results"], tmp_path)


def test_a_full_disk_leaves_nothing_half_written(config, remount, tmp_path):
    (clean := tmp_path / "clean").mkdir()
    run(clean, config, TARGET)
    for size in ("1m", "4m", "6500k"):  # full while reading, preprocessing and writing tables
        remount(f"size={size}")
        printed = run(tmp_path, config, TARGET, succeeds=False)
        assert "the disk is full" in printed
        assert "Traceback" not in printed
        assert all_tables(tmp_path / "results").items() <= all_tables(clean / "results").items()
    remount("size=50m")
    run(tmp_path, config, TARGET)
    assert all_tables(tmp_path / "results") == all_tables(clean / "results")


def test_a_read_only_folder_is_named(config, remount, tmp_path):
    remount("ro")
    printed = run(tmp_path, config, TARGET, succeeds=False)
    assert "Error: results: this folder cannot be written" in printed
    assert "Traceback" not in printed
