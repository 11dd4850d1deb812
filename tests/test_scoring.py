import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from genespan.network.evaluation.known_network import ranking_scores, score_against_known
from genespan.network.inference import infer
from networks import simulated


@pytest.mark.parametrize("listed", [0, 60, 200])
def test_scores_equal_scikit_learn_with_ties_and_unlisted_pairs(listed):
    rng = np.random.default_rng(0)
    scores = -np.sort(-rng.integers(1, 30, 200)).astype(float)
    is_true = rng.random(200) < scores / 60
    found, _ = ranking_scores(is_true[:listed], scores[:listed], 200, is_true.sum())
    scores[listed:] = 0
    assert found["aupr"] == pytest.approx(average_precision_score(is_true, scores))
    assert found["auroc"] == pytest.approx(roc_auc_score(is_true, scores))


def test_the_correlation_baseline_equals_one_worked_out_directly():
    system, equations = simulated("linear", "time series", 0.05, 0)
    network, known = (
        infer(equations),
        system.edges().replace({"+": "1", "-": "-1"}).astype({"sign": int}),
    )
    metrics, _ = score_against_known(equations, network.ranking, network.edges, known, 10**5)
    off = ~np.eye(50, dtype=bool)
    expected = roc_auc_score(system.weights[off] != 0, np.abs(np.corrcoef(equations.states.T))[off])
    assert metrics["correlation_baseline"]["auroc"] == pytest.approx(expected, abs=1e-3)
    assert metrics["pairs"] == 50 * 49
    assert metrics["sign_agreement"] > 0.98
