import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Lasso

from genespan.network.exact import solver
from genespan.network.exact.solver import L1Solver


def highs_objective(design, response, weights):
    result = linprog(np.tile(weights, 2), A_eq=np.hstack([design, -design]), b_eq=response)
    assert result.success
    return result.fun


def awkward_design(kind, rng):
    samples, genes = rng.integers(5, 40), rng.integers(45, 120)
    design = rng.normal(size=(samples, genes))
    if kind == "duplicate genes":
        design[:, -10:] = design[:, :10] * rng.choice([-1, 1], 10)
    if kind == "rank deficient":
        design = rng.normal(size=(samples, samples // 2)) @ design[: samples // 2]
    if kind == "ties":
        design = rng.choice([-1.0, 0.0, 1.0], size=design.shape)
    return design


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("kind", ["plain", "duplicate genes", "rank deficient", "ties"])
def test_objective_equals_highs(kind, seed):
    rng = np.random.default_rng(seed)
    design = awkward_design(kind, rng)
    used = rng.integers(1, 30)
    response = design[:, :used] @ (np.ones(used) if kind == "ties" else rng.normal(size=used))
    weights = np.ones(design.shape[1])
    solution = L1Solver.prepare(design, exact=True).solve(response, weights)
    np.testing.assert_allclose(design @ solution.coefficients, response, atol=1e-8)
    expected = highs_objective(design, response, weights)
    assert np.abs(solution.coefficients).sum() == pytest.approx(expected, rel=1e-8, abs=1e-8)
    assert solution.violation < 1e-6


@pytest.mark.parametrize("largest_gram", [8192, 0])
@pytest.mark.parametrize("seed", range(5))
def test_weighted_objective_equals_highs_with_and_without_a_gram_matrix(
    seed, largest_gram, monkeypatch
):
    monkeypatch.setattr(solver, "LARGEST_GRAM", largest_gram)
    rng = np.random.default_rng(seed)
    design, response = rng.normal(size=(25, 70)), rng.normal(size=25)
    weights = np.append(0, rng.uniform(0.2, 3, 69))
    found = L1Solver.prepare(design, exact=True).solve(response, weights).coefficients
    assert weights @ np.abs(found) == pytest.approx(
        highs_objective(design, response, weights), rel=1e-8
    )


def test_a_noise_level_stops_the_path_at_a_lasso_solution():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(50, 120))
    response = design[:, :4].sum(1) + 0.3 * rng.normal(size=50)
    prepared = L1Solver.prepare(design, exact=False)
    found = prepared.solve(response, np.ones(120), stop_squares=50 * 0.3**2).coefficients
    residual = response - design @ found
    assert np.sqrt(np.mean(residual**2)) == pytest.approx(0.3)
    lasso = Lasso(
        np.abs(design.T @ residual).max() / 50, fit_intercept=False, tol=1e-12, max_iter=10**5
    )
    np.testing.assert_allclose(found, lasso.fit(design, response).coef_, atol=1e-7)
