"""What release 0.1.0 left in a folder still opens, and its config still runs."""

import shutil

import numpy as np
import pandas as pd
import yaml

import genespan
from genespan.files.result import Result
from running import run, table

# What jobs hand to each other; tests/test_store.py loads these too.
WORK_FILES = {"profile.h5", "1-of-1.h5", "first.h5", "network.graphml", "findings.json"}


def opened(result):
    """The file of every part that a result has, after reading it."""
    if isinstance(result, dict):
        for each in result.values():
            yield from opened(each)
    elif isinstance(result, Result):
        for name, part in result.parts().items():
            yield from opened(getattr(result, name))
            yield (result.folder / part.path).resolve()


def test_load_results_opens_every_table_matrix_and_model(release_folder):
    folder = release_folder / "results/study"
    results = genespan.load_results(folder)
    stages = [getattr(results, name) for name in ("preprocess", *results.stages)]
    seen = {path for stage in stages for path in opened(stage)}
    unseen = {path.name for path in folder.rglob("*.*") if path.resolve() not in seen}
    assert unseen - WORK_FILES == {"analysis.h5ad", "latent_2.tsv"}

    code = results.autoencoder.widths[2]
    np.testing.assert_allclose(results.adata.obsm["X_autoencoder_2"], code.latent)
    analysed = results.adata[:, results.adata.var["highly_variable"]].X.toarray()
    np.testing.assert_allclose(code.model.get_layer("encoder")(analysed), code.latent, atol=1e-3)
    np.testing.assert_allclose(results.pca.model.project(analysed), results.pca.scores, atol=1e-9)
    new = results.new_samples
    np.testing.assert_allclose(code.encoder.encode(new.expression.matrix), new.latent[2], atol=1e-5)
    assert results.network["posterior"].fit.prior.inclusion_probabilities.max() > 0.5


def test_a_rerun_in_its_folder_rebuilds_the_work_files_and_gives_its_results(
    release_folder, tmp_path
):
    shutil.copytree(release_folder, tmp_path, dirs_exist_ok=True)
    run(tmp_path, yaml.safe_load((tmp_path / "config.yaml").read_text()))
    for path in ("pca/scores.tsv", "network/posterior/ranking.tsv", "network/l1/edges.tsv"):
        before = table(release_folder / "results/study" / path)
        after = table(tmp_path / "results/study" / path)
        pd.testing.assert_frame_equal(after[before.columns], before, atol=1e-6)
    assert "target_symbol" in after
