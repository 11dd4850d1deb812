"""Which genes are tied to a component, by the jackstraw (Chung and Storey 2015).

A gene helps to make the components that it is tested against, so the usual F-test is too kind.
Null statistics come from shuffling a few genes and refitting the decomposition with them in it.
"""

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.stats import false_discovery_control

from genespan.design import Design
from genespan.labels import with_symbols
from genespan.matrix import Expression
from genespan.pca.decomposition import Components
from genespan.sampling import subsample

NULL_GENES = 10_000
SHUFFLED_SHARE = 0.05
MOST_SHUFFLED = 100
MOST_ROUNDS = 1000
SPARE_DIRECTIONS = 50


def _shares(axes: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """The share of each gene's sum of squares that lies on each axis."""
    return (genes.T @ axes) ** 2 / (np.sum(genes**2, axis=0)[:, None] + np.finfo(float).tiny)


def _statistics(shares: np.ndarray) -> np.ndarray:
    """F for each axis, adjusted for the others, but for a constant factor."""
    return shares / np.maximum(1 - shares.sum(1, keepdims=True), 1e-12)


def refitted_axes(
    centred: np.ndarray,
    directions: np.ndarray,
    images: np.ndarray,
    replaced: np.ndarray,
    shuffled: np.ndarray,
    rank: int,
) -> np.ndarray:
    """The leading left vectors after some genes are replaced, by a low-rank update.

    They are sought in the span of the old leading `directions` (whose `images` are Xᵀ·directions)
    and of the new genes, which is all that can pull an axis towards those genes.
    """
    outside = shuffled - directions @ (directions.T @ shuffled)
    lengths, mixes = np.linalg.eigh(outside.T @ outside)
    fresh = lengths > 1e-10 * np.sum(shuffled**2)
    outside = outside @ (mixes[:, fresh] / np.sqrt(lengths[fresh]))
    basis, images = np.hstack([directions, outside]), np.hstack([images, centred.T @ outside])
    images[replaced] = shuffled.T @ basis
    return basis @ np.linalg.eigh(images.T @ images)[1][:, ::-1][:, :rank]


def _leading_directions(centred: np.ndarray, count: int) -> np.ndarray:
    is_wide = len(centred) <= centred.shape[1]
    gram = centred @ centred.T if is_wide else centred.T @ centred
    first = max(len(gram) - count, 0)
    vectors = linalg.eigh(gram, subset_by_index=(first, len(gram) - 1))[1][:, ::-1]
    return vectors if is_wide else np.linalg.qr(centred @ vectors)[0]


def jackstraw(
    centred: np.ndarray, genes: pd.Index, rank: int, design: Design, seed: int
) -> pd.DataFrame:
    """A p-value for each gene and each of the first `rank` components."""
    freedom = design.degrees_of_freedom
    rank = min(rank, freedom - 1, len(genes) - 1)
    if rank < 1:
        return pd.DataFrame(columns=["gene", "component", "p_value", "q_value", "r_squared"])
    directions = _leading_directions(centred, rank + SPARE_DIRECTIONS)
    images = centred.T @ directions
    count = int(np.clip(SHUFFLED_SHARE * len(genes), 1, MOST_SHUFFLED))

    def null_statistics(round_: int) -> np.ndarray:
        rng = np.random.default_rng([seed, round_])
        replaced = rng.choice(len(genes), count, replace=False)
        # A gene's signal, once shuffled, would be noise strong enough to make a component itself.
        # What it has by unit stays: a null gene differs between units too.
        signal = directions[:, :rank] @ images[replaced, :rank].T
        noise = centred[:, replaced] - signal + design.unit_means(signal)
        shuffled = design.shuffled(noise, rng) * np.sqrt(freedom / (freedom - rank))
        axes = refitted_axes(centred, directions, images, replaced, shuffled, rank)
        return _statistics(_shares(axes, shuffled))

    rounds = range(min(NULL_GENES // count, MOST_ROUNDS))
    null = np.sort(np.vstack(list(map(null_statistics, rounds))), axis=0)
    shares = _shares(directions[:, :rank], centred)
    observed = _statistics(shares)
    tables = []
    for k in range(rank):
        p_values = (1 + len(null) - np.searchsorted(null[:, k], observed[:, k])) / (1 + len(null))
        columns = {
            "component": f"PC{k + 1}",
            "p_value": p_values,
            "q_value": false_discovery_control(p_values),
        }
        tables.append(pd.DataFrame({"gene": genes, **columns, "r_squared": shares[:, k]}))
    return pd.concat(tables, ignore_index=True)


def tied_genes(
    expression: Expression, components: Components, rank: int, design: Design, seed: int
) -> pd.DataFrame:
    """The jackstraw for the analysed genes, on the components above the noise."""
    centring, rows = components.centring, subsample(len(expression.samples), seed)
    some = centring.array(expression.matrix.samples(rows))
    genes = expression.genes.index[centring.columns]
    tests = jackstraw(some, genes, min(rank, len(components.names)), design.take(rows), seed)
    return with_symbols(tests, expression.genes)
