import sys

import numpy as np
import yaml

from genespan.cli import snakemake_arguments
from planted import bulk_counts, save_matrix
from running import ROOT, execute

GENESPAN = [sys.executable, "-c", "from genespan.cli import main; main()"]


def test_init_judges_the_values_and_never_overwrites(tmp_path):
    save_matrix(
        tmp_path / "my: liver.tsv", np.log2(1 + bulk_counts(5, 50, np.random.default_rng(0)))
    )
    execute([*GENESPAN, "init", "my: liver.tsv"], tmp_path)
    written = yaml.safe_load((tmp_path / "config.yaml").read_text())
    assert written == {
        "datasets": {"my_liver": {"matrix": "my: liver.tsv", "values": "transformed"}}
    }
    assert "already here" in execute([*GENESPAN, "init"], tmp_path, succeeds=False)
    assert "results/my_liver" in execute(
        [*GENESPAN, "run", "--dry-run", "--profile=workstation"], tmp_path
    )


def test_run_finds_shipped_profiles_and_leaves_other_arguments_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = snakemake_arguments(["slurm", "--profile", "slurm", "--profile", "mine"])
    assert found[2:] == [
        "slurm",
        "--profile",
        str(ROOT / "config/profiles/slurm"),
        "--profile",
        "mine",
    ]
