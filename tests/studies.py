"""Simulated experiments of each design, and a short way to fit a contrast to them."""

import numpy as np
import pandas as pd

from genespan.contrasts.fitting import fit_contrast
from genespan.contrasts.settings import Contrast
from genespan.linear_models.structure import Structure
from genespan.matrix import Expression, Matrix

TREATMENT = Contrast("condition", "treated", "control")


def sheet(*donors):
    """A word for each donor, with a letter for each sample: treated, control or other."""
    words = {"t": "treated", "c": "control", "o": "other"}
    rows = [(f"d{i}", words[letter]) for i, donor in enumerate(donors) for letter in donor]
    return pd.DataFrame(rows, columns=["donor", "condition"]).rename(index="s{}".format)


def structure_of(samples, covariates=(), are_cells=False):
    units = pd.factorize(samples["donor"])[0] if "donor" in samples else np.arange(len(samples))
    return Structure(units, samples.get("batch"), [samples[c] for c in covariates], are_cells)


def noise(samples, genes, rng):
    """No effect of the condition. Genes differ in how much donors and batches matter."""
    values = rng.normal(size=(len(samples), genes))
    for column in samples.columns.intersection(["donor", "batch"]):
        codes = pd.factorize(samples[column])[0]
        values += rng.uniform(0, 2, genes) * rng.normal(size=(codes.max() + 1, genes))[codes]
    return values * np.sqrt(8 / rng.chisquare(8, genes))


def counts_from(logs, rng, level=5):
    depths = rng.uniform(0.5, 2, (len(logs), 1))
    return rng.poisson(depths * np.exp(rng.normal(level, 1, logs.shape[1]) + logs)).astype(float)


def fit(matrix, samples, values="transformed", contrast=TREATMENT, gene_sets=None, **structure):
    """Genes are named by their positions."""
    genes = pd.DataFrame({"symbol": range(matrix.shape[1])})
    expression = Expression(Matrix.of(matrix), samples, genes)
    design = structure_of(samples, **structure)
    return fit_contrast("drug", contrast, expression, design, values, gene_sets or {})


def by_gene(result):
    return result.genes.set_index("gene").sort_index()


def stored_study():
    """Counts that do not depend on a random generator's version."""
    samples = sheet(*"cccctttt").assign(batch=list("aaababbb"))
    sample, gene = np.ogrid[1:9, 1:301]
    wobble = np.sin(sample**2 * gene * 1.7 + gene) * (0.1 + gene % 7 / 10)
    logs = gene / 40 + wobble + (sample > 4) * (gene % 10 == 0) + sample / 10
    return np.exp(logs).round(), samples
