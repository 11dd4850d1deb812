"""The installed command, in clean environments outside the checkout."""

import sys

import numpy as np
import pytest

from planted import bulk_counts, save_matrix
from running import ROOT, execute

pytestmark = pytest.mark.integration


def installed(folder, requirement):
    execute(["uv", "venv", "--python", sys.executable, "env"], folder)
    execute(["uv", "pip", "install", "--compile-bytecode", "--python", "env", requirement], folder)
    return folder / "env/bin/genespan"


def assert_runs_the_examples(genespan, folder):
    execute([genespan, "run", "--cores", "2"], folder)
    assert {path.parent.name for path in folder.glob("results/*/report.html")} == {
        "simulated",
        "breast_cancer",
    }


def test_wheel(tmp_path):
    execute(["uv", "build", "--out-dir", tmp_path], ROOT)
    genespan = installed(tmp_path, next(tmp_path.glob("*.whl")))
    code = set(tmp_path.glob("env/lib/*/site-packages/genespan*/**/*"))
    assert_runs_the_examples(genespan, tmp_path)

    (project := tmp_path / "mes données d'été").mkdir()
    save_matrix(project / "foie gras é.tsv", bulk_counts(8, 300, np.random.default_rng(0)))
    execute([genespan, "init", "foie gras é.tsv"], project)
    execute([genespan, "run", "--profile", "workstation"], project)
    assert (
        "300 genes were read in 8 samples"
        in (project / "results/foie_gras_é/report.html").read_text()
    )
    assert set(tmp_path.glob("env/lib/*/site-packages/genespan*/**/*")) == code


def test_git_url(tmp_path):
    assert_runs_the_examples(installed(tmp_path, f"git+{ROOT.as_uri()}"), tmp_path)
