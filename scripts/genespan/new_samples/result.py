"""Where new samples lie in the fitted models."""

from pathlib import Path

import pandas as pd

from genespan.files.h5ad import read_h5ad
from genespan.files.result import Part, Result, table
from genespan.files.tables import read_table


def _codes(folder: Path) -> dict[int, pd.DataFrame]:
    paths = folder.glob("latent_*.tsv")
    return {int(path.stem.removeprefix("latent_")): read_table(path, "sample") for path in paths}


class NewSamples(Result):
    """`latent` has the autoencoder's code at each width."""

    pca_scores = table("pca_scores.tsv", "sample")
    fit = table("fit.tsv", "sample")
    latent = Part(".", _codes)
    expression = Part("expression.h5ad", read_h5ad)


def read(folder: Path) -> NewSamples:
    return NewSamples(folder)
