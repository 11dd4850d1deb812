import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from genespan.linear_models.gene_sets import COLUMNS, axis_enrichment, enrichment
from genespan.matrix import Matrix
from studies import fit, sheet

SETS = {f"set{i}": pd.Index(range(20 * i, 20 * i + 20)) for i in range(400)}


def correlated(samples, rng):
    """The genes of each set share a factor of their own, for a correlation of 0.2."""
    shared = np.repeat(rng.normal(size=(samples, len(SETS))), 20, axis=1)
    return 0.5 * shared + rng.normal(size=shared.shape)


def test_uncorrelated_genes_give_the_rank_sum_test():
    weights = pd.DataFrame({"PC1": np.random.default_rng(0).normal(size=600).round(1)})
    weights[:20] += 0.5
    found = enrichment(weights, {"set": pd.Index([*range(20), 3, 999])}, np.eye(600)).iloc[0]
    expected = stats.mannwhitneyu(weights["PC1"][:20], weights["PC1"][20:])
    assert found["genes"] == 20
    assert found["auc"] == pytest.approx(expected.statistic / (20 * 580))
    assert found["p_value"] == pytest.approx(expected.pvalue, rel=0.05)


def test_sets_of_the_wrong_size_are_left_out():
    sets = {"few": pd.Index(range(4)), "many": pd.Index(range(501))}
    found = enrichment(pd.DataFrame({"PC1": np.arange(600)}), sets, np.eye(600))
    assert found.empty and list(found.columns) == COLUMNS


def test_correlated_sets_hold_the_error_rate_in_a_contrast():
    values = correlated(20, np.random.default_rng(1))
    values[1::2, :20] += 2
    found = fit(values, sheet(*"ct" * 10), gene_sets=SETS).enrichment
    assert found.loc[0, ["component", "gene_set"]].tolist() == ["drug", "set0"]
    assert found.loc[0, "auc"] > 0.9 and found.loc[0, "p_value"] < 0.001
    assert 0.02 < np.mean(found["p_value"][1:] < 0.05) < 0.07


def test_correlated_sets_hold_the_error_rate_on_components():
    rng = np.random.default_rng(2)
    loadings = rng.normal(0, 0.15, (3, 8000))
    loadings[0, :20] = 1
    values = correlated(60, rng) + rng.normal(size=(60, 3)) * [2, 1.5, 1] @ loadings
    scores = pd.DataFrame(np.linalg.svd(values - values.mean(0), full_matrices=False)[0][:, :3])
    found = axis_enrichment(Matrix.of(values), pd.RangeIndex(8000), scores, SETS, 0)
    assert found.loc[0, ["component", "gene_set"]].tolist() == [0, "set0"]
    assert np.mean(found.query("gene_set != 'set0'")["p_value"] < 0.05) < 0.06


def test_sparse_and_dense_agree_on_a_subsample():
    rng = np.random.default_rng(3)
    values, scores = rng.poisson(0.3, (1200, 100)) * 1.0, pd.DataFrame(rng.normal(size=(1200, 2)))
    values[:, 0] = 0
    dense, thin = (
        axis_enrichment(Matrix.of(form), pd.RangeIndex(100), scores, SETS, 0)
        for form in (values, sparse.csr_array(values))
    )
    assert len(dense) == 10
    pd.testing.assert_frame_equal(dense, thin)


def test_axes_that_span_a_small_study_still_leave_residuals():
    values = correlated(6, np.random.default_rng(4))
    scores = pd.DataFrame(np.linalg.svd(values - values.mean(0), full_matrices=False)[0][:, :5])
    found = axis_enrichment(Matrix.of(values), pd.RangeIndex(8000), scores, SETS, 0)
    assert len(found) == 2000 and np.mean(found["p_value"] < 0.05) < 0.06
