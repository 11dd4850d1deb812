"""Reordering or renaming samples and genes does not change what is found."""

from dataclasses import replace

import numpy as np
import pytest

from genespan.centre import Centring
from genespan.design import Design
from genespan.genes.selection import greedy_columns
from genespan.matrix import Expression, Matrix
from genespan.network.equations.building import build_equations
from genespan.network.equations.experiment import read_experiment
from genespan.network.inference import infer
from genespan.pca.decomposition import decompose
from genespan.pca.rank import noise_edge_rank
from genespan.preprocess.pipeline import preprocess
from genespan.preprocess.profile import profile_matrix
from genespan.preprocess.settings import PreprocessSettings
from genespan.roles import Roles
from genespan.simulate import linear_network, observe
from networks import DESIGNS, equations_of, jacobian
from planted import bulk_counts, cell_counts, expression


def edge_matrix(network, column, genes):
    """A column of the ranking as targets by regulators, in the order of `genes`."""
    table = network.ranking.pivot(index="target", columns="regulator", values=column)
    return table.reindex(index=genes, columns=genes).fillna(0).to_numpy()


def findings(data, has_network):
    """Results in an order that undoes any shuffle: by the `place` that names stand for."""
    settings = PreprocessSettings("counts", top_genes=60)
    done = preprocess(data, profile_matrix(data.matrix), Roles(batch="run"), settings).expression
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
        "panel": places[greedy_columns(centred, 8)],
    }
    genes = done.genes.iloc[centring.columns]
    experiment = read_experiment(Design(done.samples, Roles()), genes)
    equations = build_equations(matrix, genes, experiment, np.arange(matrix.n_samples))
    if has_network:
        for method in ("svd", "l1"):
            found[method] = jacobian(infer(equations, method), genes.index)[np.ix_(order, order)]
        network = infer(equations, "posterior")
        assert network.fit.prior.shares_credit  # the model that draws no random numbers
        for column in ("probability", "weight"):
            found[column] = edge_matrix(network, column, genes.index[order])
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


@pytest.mark.parametrize("design", ["series and knockouts", "knockouts", "rates"])
def test_order_and_names_move_the_sampled_posterior_only_by_its_monte_carlo_error(design):
    rng = np.random.default_rng(0)
    system = linear_network(30, rng)
    observed = observe(DESIGNS[design](system, rng), 0.05, rng)
    rows, columns = map(rng.permutation, observed.states.shape)
    # Names stay where they are, so each gene gets another one.
    new_names = system.genes[np.argsort(columns)]
    samples = observed.samples.iloc[rows].set_axis(observed.samples.index)
    if "target" in samples:
        samples["target"] = samples["target"].map(dict(zip(system.genes, new_names, strict=True)))
    rearranged = replace(
        observed,
        states=observed.states[np.ix_(rows, columns)],
        rates=None if observed.rates is None else observed.rates[np.ix_(rows, columns)],
        samples=samples,
    )

    expected, found = (infer(equations_of(system, each)) for each in (observed, rearranged))
    assert not expected.fit.prior.shares_credit
    probability = edge_matrix(expected, "probability", system.genes)
    np.testing.assert_allclose(edge_matrix(found, "probability", new_names), probability, atol=0.06)
    is_likely = probability > 0.5
    assert is_likely.sum() > 30
    np.testing.assert_allclose(
        edge_matrix(found, "weight", new_names)[is_likely],
        edge_matrix(expected, "weight", system.genes)[is_likely],
        atol=0.02,
    )
