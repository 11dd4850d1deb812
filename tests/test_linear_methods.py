import numpy as np
import pytest

from genespan.network.inference import infer
from genespan.simulate import (
    linear_network,
    measured_rates,
    observe,
    repression_cascade,
    stimulated,
)
from networks import equations_of, exact_share, jacobian, simulated, true_weights


def exact(genes, samples, most_regulators=3):
    rng = np.random.default_rng(1)
    system = linear_network(genes, rng, most_regulators)
    return system, equations_of(system, measured_rates(system, samples, rng))


def test_svd_gives_the_minimum_norm_solution():
    system, equations = exact(40, 15)
    states, rates = (side - side.mean(0) for side in (equations.states, equations.rates))
    found = jacobian(infer(equations, "svd"), system.genes)
    np.testing.assert_allclose(found, (np.linalg.pinv(states, 1e-10) @ rates).T, atol=1e-9)


@pytest.mark.parametrize(("samples", "share"), [(60, 0.93), (80, 1)])
def test_l1_recovers_a_thousand_genes(samples, share):
    system, equations = exact(1000, samples, 10)
    assert exact_share(jacobian(infer(equations, "l1", noise=0), system.genes), system) >= share


def test_auto_noise_still_ends_at_the_exact_solution():
    system, equations = exact(200, 50)
    network = infer(equations, "l1")
    assert exact_share(jacobian(network, system.genes), system) == 1
    assert len(network.edges) == np.count_nonzero(system.weights)


@pytest.mark.parametrize("method", ["l1", "svd"])
def test_steady_states_under_stimuli_give_weights_in_true_units(method):
    rng = np.random.default_rng(0)
    system = linear_network(20, rng)
    equations = equations_of(system, stimulated(system, 40, rng))
    found = jacobian(infer(equations, method), system.genes)
    np.testing.assert_allclose(found, system.jacobian, atol=1e-3)


@pytest.mark.parametrize("design", ["rates", "time series"])
def test_l1_on_noisy_data_ranks_true_edges_first(design):
    system, equations = simulated("linear", design, 0.02, 0)
    best = infer(equations, "l1").edges.head(40)
    assert np.mean(np.sign(true_weights(system, best)) == np.sign(best["weight"])) > 0.85


def test_a_cascade_comes_out_as_repression():
    rng = np.random.default_rng(0)
    system = repression_cascade(15, rng)
    equations = equations_of(system, observe([measured_rates(system, 60, rng)], 0.01, rng))
    best = infer(equations, "l1").edges.head(14)
    assert true_weights(system, best).tolist() == [-1] * 14
    assert (best["weight"] < 0).all()
