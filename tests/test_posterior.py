from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from genespan.network.calling import call_network
from genespan.network.evaluation.heldout import heldout_folds, heldout_prediction, predict_fold
from genespan.network.inference import block_targets, fit_method, infer, solve_targets
from networks import DESIGNS, shuffled, simulated, true_weights


@pytest.mark.parametrize("design", DESIGNS)
def test_calls_are_mostly_true_and_rightly_signed(design):
    false_shares, found, signs = [], [], []
    for seed in range(3):
        system, equations = simulated("linear", design, 0.05, seed)
        edges = infer(equations).edges
        truth = true_weights(system, edges)
        false_shares.append(np.mean(truth == 0))
        found.append(np.count_nonzero(truth) / np.count_nonzero(system.weights))
        signs.extend((np.sign(truth) == np.sign(edges["weight"]))[truth != 0])
    assert np.mean(false_shares) <= 0.15
    assert np.mean(found) > 0.5
    assert np.mean(signs) > 0.98


@pytest.mark.parametrize("design", ["time series", "knockouts"])
def test_shuffled_genes_give_no_edges(design):
    _, equations = simulated("Hill", design, 0.05, 0)
    assert sum(len(infer(shuffled(equations, seed)).edges) > 0 for seed in range(10)) <= 1


@pytest.mark.parametrize("method", ["posterior", "l1", "svd"])
def test_threads_and_blocks_change_nothing(method, monkeypatch):
    _, equations = simulated("Hill", "series and knockouts", 0.05, 0, genes=100)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = infer(equations, method, max_edges=500)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    fit = fit_method(equations, method, "auto", 0)
    blocks = [solve_targets(equations, fit, block_targets(100, k, 5), 500) for k in range(5)]
    split = call_network(equations, fit, blocks, 0.1, 500)
    for name in ("edges", "ranking", "decay"):
        pd.testing.assert_frame_equal(getattr(alone, name), getattr(split, name), check_exact=True)


@pytest.mark.parametrize(
    ("design", "evidence"),
    [("time series", "time"), ("knockouts", "perturbation"), ("stimuli", "perturbation")],
)
def test_evidence_follows_the_design(design, evidence):
    assert set(infer(simulated("linear", design, 0.05, 0)[1]).edges["evidence"]) == {evidence}


def test_unlabelled_steady_states_give_associations_among_listed_regulators():
    _, equations = simulated("linear", "stimuli", 0.02, 0)
    edges = infer(replace(equations, stimuli=None, regulators=np.arange(20))).edges
    assert set(edges["evidence"]) == {"association"}
    assert set(edges["regulator"]) <= set(equations.genes.index[:20])


def test_heldout_prediction_tells_a_network_from_none():
    _, equations = simulated("linear", "time series", 0.03, 0)

    def gain(equations):
        fit = fit_method(equations, "posterior", "auto", 0)
        heldout = heldout_prediction(equations, fit, 0.1, 1000)
        return heldout.network_r2 - heldout.no_edge_baseline_r2

    assert gain(equations) > 0.2
    assert gain(shuffled(equations, 0)) < 0.01


@pytest.mark.parametrize("method", ["posterior", "l1", "svd"])
def test_heldout_points_have_no_say_in_the_fit(method):
    _, equations = simulated("Hill", "series and knockouts", 0.05, 0, genes=12)
    equations = replace(equations, is_abundance=True)
    is_test = next(heldout_folds(equations, 0))
    assert not set(equations.group[is_test]) & set(equations.group[~is_test])

    def predicted(changed):
        states = equations.states.copy()
        states[changed] = np.random.default_rng(0).uniform(0, 10, states[changed].shape)
        altered = replace(equations, states=states)
        fit = fit_method(altered, method, "auto", 0)
        return predict_fold(altered, fit, is_test, np.arange(12), 0.1, 40)

    before, after = predicted([]), predicted(is_test)
    assert len(before.network.edges) > 5
    pd.testing.assert_frame_equal(before.network.ranking, after.network.ranking, check_exact=True)
    pd.testing.assert_frame_equal(before.network.edges, after.network.edges, check_exact=True)
    assert before.decay == after.decay

    # No step starts from the end of a series. So changing one moves its own residual, and would
    # move the others only through the refitted weights.
    last = np.flatnonzero(is_test & (equations.series >= 0))[-1]
    for old, new in zip(before.residuals, predicted([last]).residuals, strict=True):
        for model in ("mean", "own_terms", "network"):
            assert np.sum(np.abs(getattr(old, model) - getattr(new, model)) > 1e-9) == 1


def test_replicates_do_not_turn_misfit_into_edges():
    runs = [simulated("Hill", "knockdowns", 0.01, seed) for seed in range(4)]
    false = [
        np.mean(true_weights(system, infer(equations).edges) == 0) for system, equations in runs
    ]
    assert np.mean(false) <= 0.15
