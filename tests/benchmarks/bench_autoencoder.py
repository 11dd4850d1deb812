"""The autoencoder against PCA, and against the textbook network."""

import numpy as np

from genespan.autoencoder.fitting import TrainingSetup
from genespan.autoencoder.settings import TrainingSettings
from genespan.autoencoder.splits import scoring_splits
from genespan.autoencoder.trials import trial
from genespan.files.h5ad import read_h5ad
from measuring import goal, speed_goal, timed, watched_run
from running import shared_dataset, table

DATASETS = ("pbmc_facs", "bsubtilis", "flu_timecourse", "spellman", "bladderbatch", "golub38")


def against_pca(folder):
    for name in DATASETS:
        dataset = shared_dataset(name) | {"autoencoder": {"latent": [2, 10, 100]}}
        watched_run(folder, dataset, "autoencoder/verdicts.tsv")
        row = {"Data": f"`{name}`"} | {
            f"Width {width}": "too few samples" for width in (2, 10, 100)
        }
        for each in table(folder / "results/a/autoencoder/verdicts.tsv").itertuples():
            row[f"Width {each.latent}"] = f"{each.autoencoder:.3f} / {each.pca:.3f}, {each.verdict}"
        yield row


def against_dense(folder):
    watched_run(folder, shared_dataset("pbmc_facs"), "preprocess/expression.h5ad")
    matrix = read_h5ad(folder / "results/a/preprocess/expression.h5ad").matrix.in_memory()
    groups = np.arange(matrix.n_samples)

    def trained(architecture):
        settings = TrainingSettings(architecture, top_genes=10_000)
        setup = TrainingSetup(matrix, groups, np.full(len(groups), -1), settings)
        seconds, result = timed(lambda: trial(setup, scoring_splits(groups, 0)[0], 10, 0, 0))
        return seconds, result.tests["autoencoder"].mean() / 10_000

    (ours, our_error), (dense, dense_error) = map(trained, ("residual", "dense"))
    yield speed_goal("`pbmc_facs`, 10,000 genes, width 10: time against `dense`", ours, dense, 10)
    yield goal(
        "Test error", f"{our_error:.5f} against {dense_error:.5f}", "lower", our_error < dense_error
    )
