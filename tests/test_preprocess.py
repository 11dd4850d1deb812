from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from genespan.errors import InputError
from genespan.preprocess.pipeline import preprocess
from genespan.preprocess.profile import check_values, likely_values, profile_matrix
from genespan.preprocess.quality import sample_quality
from genespan.preprocess.recipe import treat_new_samples
from genespan.preprocess.settings import PreprocessSettings
from genespan.roles import Roles
from planted import bulk_counts, cell_counts, expression


def preprocessed(data, values, roles=None, **settings):
    chosen = PreprocessSettings(values, **settings)
    return preprocess(data, profile_matrix(data.matrix), roles or Roles(), chosen)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("has_zeros", [False, True])
def test_size_factors_find_planted_depths(has_zeros, rng):
    depths = np.array([0.5, 1, 2, 4, 0.25, 1])
    counts = rng.poisson(np.outer(depths, rng.lognormal(6, 1, 900))).astype(float)
    if has_zeros:
        counts[np.arange(900) % 6, np.arange(900)] = 0
    found = preprocessed(expression(counts), "counts").sample_fates["size_factor"]
    np.testing.assert_allclose(found / found.iloc[1], depths, rtol=0.08 if has_zeros else 0.01)


def test_the_bulk_transform_evens_out_variance(rng):
    means = np.repeat([3, 30, 3000], 400)
    counts = rng.negative_binomial(20, 20 / (20 + means), (20, 1200)).astype(float)
    spreads = preprocessed(expression(counts), "counts").expression.matrix.to_array().std(0)
    by_level = spreads.reshape(3, 400).mean(1)
    assert by_level.max() / by_level.min() < 1.25


def test_cells_are_scaled_and_logged_and_stay_sparse(rng):
    counts = cell_counts(200, 2000, rng, 300)
    done = preprocessed(expression(counts), "counts")
    depths = counts.sum(1)
    expected = np.log1p(counts.toarray() * (np.median(depths) / depths)[:, None])
    assert done.expression.matrix.is_sparse
    np.testing.assert_allclose(
        done.expression.matrix.to_array(), expected[:, done.recipe.kept], rtol=1e-5
    )


def test_abundance_has_no_units(rng):
    values = rng.lognormal(size=(8, 30))
    small, large = (
        preprocessed(expression(values * k), "abundance").expression for k in (1e-4, 1e4)
    )
    np.testing.assert_allclose(small.matrix.to_array(), large.matrix.to_array())


def test_values_that_contradict_their_kind_say_what_to_set(rng):
    counts = bulk_counts(6, 600, rng)
    logs, tpm = np.log2(counts + 1), 1e6 * counts / counts.sum(1, keepdims=True)
    for values, claimed, cure in [
        (logs, "counts", "transformed"),
        (logs - 5, "counts", "transformed"),
        (counts, "transformed", "counts"),
        (tpm, "counts", "abundance"),
        (tpm, "transformed", "abundance"),
        (tpm * rng.uniform(0.2, 0.4, (6, 1)), "transformed", "abundance"),
        (logs - 3, "abundance", "transformed"),
        (logs, "abundance", "transformed"),
    ]:
        profile = profile_matrix(expression(values).matrix)
        with pytest.raises(InputError, match=f"Set `values: {cure}`"):
            check_values(profile, claimed)
        assert likely_values(profile) == cure
    check_values(profile_matrix(expression(counts - 50).matrix), "transformed")
    for levels in (tpm / 1e4, rng.uniform(0, 20, tpm.shape), rng.normal(0.4, 0.15, tpm.shape)):
        check_values(profile_matrix(expression(levels).matrix), "abundance")


def test_every_gene_and_sample_is_accounted_for(rng):
    values = rng.lognormal(size=(11, 6))
    values[:, 0], values[:4, 1], values[0, 2], values[10] = 3, np.nan, np.nan, 0
    data = expression(values)
    data = replace(data, genes=data.genes.rename(index={"G5": "G4"}))
    done = preprocessed(data, "abundance")
    assert done.gene_fates["fate"].tolist() == [
        "dropped: constant",
        "dropped: missing",
        "kept",
        "kept",
        "merged",
        "kept",
    ]
    assert done.sample_fates["fate"].tolist() == ["kept"] * 10 + ["dropped: all zero"]
    found = done.expression.matrix
    assert found.to_array()[0, 0] == pytest.approx(found.to_array()[1:, 0].mean())
    np.testing.assert_allclose(
        done.recipe.transform.undo_abundance(found).to_array()[:, 1], values[:10, 3:5].sum(1)
    )


def test_top_genes_is_exact_and_ties_go_to_the_earlier_gene(rng):
    values = rng.normal(size=(9, 1)) * [1, 2, 1, 1, 3]
    genes = preprocessed(expression(values), "transformed", top_genes=3).expression.genes
    assert list(genes.index[genes["highly_variable"]]) == ["G1", "G2", "G5"]


def batched(rng, disease):
    batch = np.repeat([0, 1], 20)
    values = 0.01 * rng.normal(size=(40, 10)) + 5 * batch[:, None] + 2 * np.c_[disease]
    return expression(values, run=batch, disease=disease)


def test_batch_removal_keeps_a_protected_effect(rng):
    disease = np.repeat([0, 1, 0, 1], [18, 2, 2, 18])
    roles = Roles(batch="run", protect=["disease"])
    values = preprocessed(batched(rng, disease), "transformed", roles).expression.matrix.to_array()
    np.testing.assert_allclose(values, 2.5 + 2 * np.outer(disease, np.ones(10)), atol=0.05)
    with pytest.raises(InputError, match="strongly tied to 'disease'"):
        preprocessed(batched(rng, disease), "transformed", Roles(batch="run"))
    assert preprocessed(
        batched(rng, disease), "transformed", Roles(batch="run", protect=[])
    ).recipe.batch


def test_a_confounded_batch_is_refused(rng):
    with pytest.raises(InputError, match="cannot be told apart from the protected 'disease'"):
        preprocessed(
            batched(rng, np.repeat([0, 1], 20)),
            "transformed",
            Roles(batch="run", protect=["disease"]),
        )


@pytest.mark.parametrize("kind", ["bulk", "cells"])
def test_new_samples_get_the_stored_treatment(kind, rng):
    counts = bulk_counts(12, 400, rng) if kind == "bulk" else cell_counts(120, 900, rng, 200)
    data = expression(counts, run=np.arange(counts.shape[0]) % 2)
    done = preprocessed(data, "counts", Roles(batch="run"))
    backwards = np.arange(counts.shape[1])[::-1]
    new = expression(counts[:3][:, backwards])
    new = replace(new, genes=data.genes.iloc[backwards])
    treated = treat_new_samples(
        new, done.recipe, done.expression.genes.index, data.samples["run"][:3]
    )
    np.testing.assert_allclose(
        treated.matrix.to_array(), done.expression.matrix.to_array()[:3], atol=1e-5
    )
    with pytest.raises(InputError, match="analysed genes are missing"):
        treat_new_samples(
            expression(counts[:3, :100]), done.recipe, done.expression.genes.index, pd.Series()
        )


def test_an_outlier_is_flagged_and_kept(rng):
    values = rng.normal(size=(20, 200))
    values[7] *= 4
    done = preprocessed(expression(values), "transformed")
    quality = sample_quality(done.expression, done.sample_fates, done.recipe, done.design)
    assert list(quality.index[quality["outlier"]]) == ["S8"]
    assert len(quality) == 20


@pytest.mark.parametrize("normalisation", ["bulk", "single_cell"])
def test_a_new_sample_counts_what_it_lacks_even_if_it_is_only_zeros(normalisation, rng):
    counts = bulk_counts(6, 300, rng) + 1
    done = preprocessed(expression(counts), "counts", normalisation=normalisation)
    new, analysed = counts[:3].copy(), done.expression.genes.index
    new[1, :270], new[2] = np.nan, 0
    treated = treat_new_samples(expression(new), done.recipe, analysed, pd.Series([None] * 3))
    assert treated.samples["missing_genes"].tolist() == [0, 270, 300]
