"""Reordering or renaming samples and genes does not change what is found."""

import numpy as np
import pytest

from genespan.centre import Centring
from genespan.design import Roles
from genespan.genes.selection import select_panel
from genespan.matrix import Expression, Matrix
from genespan.network.equations import build_equations
from genespan.network.experiment import read_experiment
from genespan.network.inference import infer
from genespan.pca.decomposition import decompose
from genespan.pca.rank import noise_edge_rank
from genespan.preprocess.pipeline import preprocess
from genespan.preprocess.profile import profile_matrix
from networks import jacobian
from planted import bulk_counts, cell_counts, expression


def findings(data, has_network):
    """Results in an order that undoes any shuffle: by the `place` that names stand for."""
    done = preprocess(
        data, profile_matrix(data.matrix), Roles(batch="run"), "counts", top_genes=60
    ).expression
    centring = Centring.of_analysed(done.genes, False)
    matrix, places = (
        done.matrix.genes(centring.columns),
        done.genes["place"].to_numpy()[centring.columns],
    )
    components, centred = decompose(matrix, centring, 3), centring.array(done.matrix)
    order = np.argsort(places)
    found = {
        "genes": places[order],
        "scores": components.scores(matrix)[np.argsort(done.samples["place"])],
        "loadings": components.loadings[order],
        "rank": noise_edge_rank(centred),
        "panel": places[select_panel(centred, 8)],
    }
    genes = done.genes.iloc[centring.columns]
    experiment = read_experiment(done.samples, Roles(), genes)
    equations = build_equations(matrix, genes, experiment, np.arange(matrix.n_samples))
    for method in ("svd", "l1") * has_network:
        found[method] = jacobian(infer(equations, method), genes.index)[np.ix_(order, order)]
    return found


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["bulk", "cells"])
def test_order_and_names_do_not_matter(kind, seed):
    rng = np.random.default_rng(seed)
    counts = bulk_counts(30, 300, rng) if kind == "bulk" else cell_counts(150, 600, rng, 150)

    def arranged(rows, columns):
        data = expression(counts[rows][:, columns], place=rows, run=rows % 2)
        return Expression(
            Matrix.of(counts[rows][:, columns]), data.samples, data.genes.assign(place=columns)
        )

    expected = findings(arranged(*map(np.arange, counts.shape)), kind == "bulk")
    for name, values in findings(
        arranged(*map(rng.permutation, counts.shape)), kind == "bulk"
    ).items():
        np.testing.assert_allclose(values, expected[name], atol=1e-4, err_msg=name)
