import sys

import pytest

from planted import save_study
from running import ROOT, command, execute

pytestmark = pytest.mark.integration


def test_every_rule_runs_under_conda_from_a_host_with_only_snakemake(tmp_path):
    execute(["uv", "venv", "--python", sys.executable, "host"], tmp_path)
    execute(
        ["uv", "pip", "install", "--compile-bytecode", "--python", "host", "snakemake"], tmp_path
    )
    host = tmp_path / "host/bin/python"
    execute(
        [host, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "2", "--sdm", "conda"],
        tmp_path,
    )
    assert len(list(tmp_path.glob("results/*/report.html"))) == 2

    # The examples have no new samples, gene sets or scatter.
    config = {"datasets": {"study": save_study(tmp_path) | {"network": {"methods": ["l1"]}}}}
    targets = ["all", "results/study/pca/approximation_2.h5ad", "--set-scatter", "training=2"]
    execute([host, *command(tmp_path, config, *targets, "--sdm", "conda")[1:]], tmp_path)
    assert (tmp_path / "results/study/new_samples/latent_2.tsv").exists()
