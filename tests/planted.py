"""Data whose truth is known."""

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.centre import Centring
from genespan.matrix import Expression, Matrix
from genespan.simulate import hill_network, observe, perturbed, time_series


def names(prefix, count, kind):
    return pd.Index([f"{prefix}{k + 1}" for k in range(count)], name=kind)


def expression(values, **annotations):
    samples, genes = names("S", values.shape[0], "sample"), names("G", values.shape[1], "gene")
    tables = pd.DataFrame(annotations, samples), pd.DataFrame({"symbol": genes}, genes)
    return Expression(Matrix.of(values), *tables)


def centring_of(values, scale=False):
    return Centring.fit(Matrix.of(values), "all", scale)


def factors(samples, genes, rank, rng, strength=1.0):
    """Gaussian factors under unit noise."""
    signal = rng.normal(size=(samples, rank)) @ rng.normal(size=(rank, genes))
    return strength * signal + rng.normal(size=(samples, genes))


def bulk_counts(samples, genes, rng):
    """Negative-binomial counts, with three factors and uneven depths."""
    logs = rng.normal(4, 2, genes) + 0.2 * rng.normal(size=(samples, 3)) @ rng.normal(
        size=(3, genes)
    )
    means = np.exp(logs) * rng.uniform(0.5, 2, (samples, 1))
    return rng.negative_binomial(20, 20 / (20 + means)).astype(float)


def cell_counts(cells, genes, rng, depth=600):
    """Sparse counts of twelve cell types."""
    profiles = np.exp(rng.normal(0, 1.5, genes) + 0.7 * rng.normal(size=(12, genes)))
    limits = np.cumsum(profiles / profiles.sum(1, keepdims=True), axis=1)
    kinds = rng.integers(12, size=cells)
    depths = np.ceil(depth * rng.lognormal(0, 0.3, cells)).astype(int)
    draws, kind_of_draw = rng.random(depths.sum()), np.repeat(kinds, depths)
    columns = np.empty(len(draws), dtype=np.int32)
    for kind in range(12):
        columns[kind_of_draw == kind] = np.searchsorted(
            limits[kind][:-1], draws[kind_of_draw == kind]
        )
    pointers = np.append(0, np.cumsum(depths)).astype(np.int32)
    counts = sparse.csr_array((np.ones(len(draws), np.float32), columns, pointers), (cells, genes))
    counts.sum_duplicates()
    return counts


def save_matrix(path, values, samples=None, genes=None):
    samples = names("S", len(values), "sample") if samples is None else samples
    genes = names("G", values.shape[1], "gene") if genes is None else genes
    pd.DataFrame(values.T, pd.Index(genes, name="gene"), list(samples)).to_csv(path, sep="\t")
    return str(path)


AWKWARD = ["</script><b>", "$x^$", "=1+1", "nan", "01005", "Ébène-1", 'say "hi"']


def save_study(folder):
    """A small study with every kind of input and awkward names. Gives its config block."""
    rng = np.random.default_rng(3)
    system = hill_network(70, rng)
    parts = [time_series(system, 6, [0, 0.5, 1, 2, 3], rng), perturbed(system)]
    observed = observe(parts, 0.04, rng)
    states, sheet = np.maximum(observed.states, 0), observed.samples
    renamed = dict(zip(system.genes, [*AWKWARD, *system.genes[len(AWKWARD) :]], strict=True))
    genes = list(renamed.values())
    sheet = sheet.rename(index=dict(zip(sheet.index, AWKWARD, strict=False)))
    sheet["target"] = sheet["target"].map(renamed)
    sheet["<b>kind"] = np.resize(AWKWARD[:3], len(sheet))
    sheet["donor"] = [f"a very long name for donor number {k % 60}" for k in range(len(sheet))]
    sheet.to_csv(folder / "samples.csv")
    system.edges().replace(renamed).to_csv(folder / "truth.tsv", sep="\t", index=False)
    (folder / "sets.gmt").write_text("\t".join(["first", "", *genes[7:20]]) + "\n")
    new = np.vstack([states[:3], rng.permutation(states[0]) * 9])
    return {
        "matrix": save_matrix(folder / "matrix.tsv.gz", states, sheet.index, genes),
        "values": "abundance",
        "samples": str(folder / "samples.csv"),
        "design": {role: role for role in ("series", "time", "target", "perturbation")}
        | {"label": "<b>kind"},
        "known_network": str(folder / "truth.tsv"),
        "gene_sets": str(folder / "sets.gmt"),
        "new_samples": save_matrix(
            folder / "new.tsv", new[:, ::-1], ["a", "b", "c", "odd"], genes[::-1]
        ),
        "contrasts": {"late": {"column": "time", "test": 3, "reference": 0}},
        "network": {"methods": ["posterior", "l1", "svd"]},
        "autoencoder": {"latent": [2], "seeds": 1},
    }
