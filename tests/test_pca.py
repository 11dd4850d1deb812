import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA

from genespan.design import Design
from genespan.explanation import associations
from genespan.matrix import Matrix
from genespan.new_samples.projection import judge_fit
from genespan.pca import decomposition
from genespan.pca.centring_effect import compare_centring
from genespan.pca.decomposition import approximation, decompose, spectrum
from genespan.pca.rank import noise_edge_rank, rank_rules, reconstruction_errors
from planted import cell_counts, centring_of, expression, factors


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("small_work", [np.inf, 0], ids=["svd", "gram"])
@pytest.mark.parametrize("shape", [(30, 200), (9000, 40)])
def test_every_route_equals_scikit_learn(shape, small_work, scale, monkeypatch):
    monkeypatch.setattr(decomposition, "SMALL_WORK", small_work)
    values = 100 + factors(*shape, 5, np.random.default_rng(0))
    found = decompose(Matrix.of(values), centring_of(values, scale), 10)
    reference = PCA(10, svd_solver="full")
    scores = reference.fit_transform(values / values.std(0, ddof=1) if scale else values)
    np.testing.assert_allclose(found.loadings, reference.components_.T, atol=1e-8)
    np.testing.assert_allclose(found.scores(Matrix.of(values)), scores, atol=1e-8)
    np.testing.assert_allclose(
        found.variance_ratio, reference.explained_variance_ratio_, atol=1e-10
    )


def test_ill_conditioned_data_keeps_its_small_components(monkeypatch):
    monkeypatch.setattr(decomposition, "SMALL_WORK", 0)
    values = load_breast_cancer().data
    found = decompose(Matrix.of(values), centring_of(values), 30)
    np.testing.assert_allclose(
        found.singular_values, PCA(svd_solver="full").fit(values).singular_values_, rtol=1e-8
    )


def test_sparse_and_dense_input_agree():
    counts = cell_counts(9000, 300, np.random.default_rng(0), 40)
    found, expected = (
        decompose(Matrix.of(v), centring_of(v), 10) for v in (counts, counts.toarray())
    )
    np.testing.assert_allclose(found.loadings, expected.loadings, atol=1e-8)
    np.testing.assert_allclose(
        found.scores(Matrix.of(counts)), expected.scores(Matrix.of(counts.toarray())), atol=1e-7
    )


def test_the_first_uncentred_vector_follows_the_mean():
    values = load_breast_cancer().data
    first = compare_centring(Matrix.of(values), centring_of(values)).iloc[0]
    assert first["uncentred_cosine_with_mean"] == pytest.approx(0.9995, abs=5e-5)
    assert first["uncentred_share"] > first["centred_share"]


def test_reconstruction_errors_are_those_of_the_approximation():
    values = factors(25, 60, 3, np.random.default_rng(0))
    matrix, centring = Matrix.of(values), centring_of(values)
    errors = reconstruction_errors(spectrum(matrix, centring), values.shape)["mse"]
    for rank in (0, 1, 7):
        assert errors[rank] == pytest.approx(
            np.mean((approximation(matrix, centring, rank).to_array() - values) ** 2)
        )


@pytest.mark.parametrize("is_uneven", [False, True])
def test_planted_ranks_are_found(is_uneven):
    hits = []
    for rank in range(21):
        rng = np.random.default_rng(rank)
        noise = rng.normal(size=(100, 500)) * (rng.lognormal(0, 0.7, 500) if is_uneven else 1)
        values = 0.5 * rng.normal(size=(100, rank)) @ rng.normal(size=(rank, 500)) + noise
        hits.append(noise_edge_rank(values - values.mean(0)) == rank)
    assert np.mean(hits) >= 0.9


def test_the_two_share_rules_differ():
    rng = np.random.default_rng(0)
    values = factors(40, 300, 3, rng, strength=4)
    values -= values.mean(0)
    rules = rank_rules(
        np.linalg.svd(values, compute_uv=False),
        values.shape,
        values,
        Design(expression(values).samples),
        0,
    )
    assert rules["variance_95"] == rules["gavish_donoho"] == rules["parallel_analysis"] == 3
    assert rules["singular_values_95"] > 20


def test_association_tests_equal_scipy():
    rng = np.random.default_rng(0)
    samples = pd.DataFrame(
        {"kind": [*"abc"] * 10, "age": rng.normal(size=30), "name": map(str, range(30))}
    )
    scores = pd.DataFrame({"PC1": rng.normal(size=30) + samples["age"]})
    found = associations(scores, None, Design(samples), 0).set_index("annotation")
    groups = [part for _, part in scores["PC1"].groupby(samples["kind"])]
    correlation = stats.pearsonr(scores["PC1"], samples["age"])
    expected = [stats.f_oneway(*groups).pvalue, correlation.pvalue]
    np.testing.assert_allclose(found["p_value"], expected)
    np.testing.assert_allclose(found["q_value"], stats.false_discovery_control(expected))
    assert found.loc["age", "effect_size"] == pytest.approx(correlation.statistic**2)


def test_only_strange_new_samples_are_flagged():
    rng = np.random.default_rng(0)
    values = factors(80, 300, 3, rng)
    training, new = Matrix.of(values[:60]), values[60:].copy()
    new[0] = rng.permutation(new[0]) * 2
    fit = judge_fit(
        Matrix.of(new),
        training,
        np.arange(60),
        decompose(training, centring_of(values[:60]), 10),
        3,
        0,
    )
    assert np.flatnonzero(fit["unlike_training"]).tolist() == [0]
