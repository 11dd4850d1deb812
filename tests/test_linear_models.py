import numpy as np
import pandas as pd
import pytest
from scipy import stats

from genespan.linear_models.annotations import annotation_tests
from genespan.linear_models.least_squares import fit_genes, regression_of
from genespan.linear_models.model import build_model, paired_stratum
from genespan.linear_models.moderation import moderated
from genespan.linear_models.structure import Structure
from running import shared_dataset, table
from studies import noise, sheet, structure_of


def by_annotation(values, samples, covariates=()):
    structure = structure_of(samples, covariates)
    found = annotation_tests(pd.DataFrame(values), samples, structure, ("donor", "batch"))
    return dict(list(found.groupby("annotation")))


def test_weighted_pairs_with_gaps_equal_one_regression_a_gene():
    rng, samples = np.random.default_rng(0), sheet(*["ct"] * 7).assign(age=np.arange(14.0) ** 2)
    values, weights = noise(samples, 20, rng), rng.uniform(0.1, 3, (14, 20))
    values[rng.random(values.shape) < 0.1] = np.nan
    model = build_model(samples["condition"], True, structure_of(samples, ["age"]))
    fits = fit_genes(regression_of(paired_stratum(model), np.array([-1, 1])), values, weights)
    design = np.column_stack([[0, 1] * 7, samples["age"], pd.get_dummies(samples["donor"])])
    for gene in range(20):
        seen = ~np.isnan(values[:, gene])
        root = np.sqrt(weights[seen, gene])
        x, y = design[seen] * root[:, None], values[seen, gene] * root
        inverse, df = np.linalg.pinv(x), seen.sum() - np.linalg.matrix_rank(x)
        assert fits.df[gene] == df
        assert fits.estimate[gene] == pytest.approx(inverse[0] @ y)
        assert fits.unscaled_variance[gene] == pytest.approx(inverse[0] @ inverse[0])
        assert fits.variance[gene] == pytest.approx(np.sum((y - x @ inverse @ y) ** 2) / df)


def test_moderation_recovers_the_prior():
    rng = np.random.default_rng(1)
    truth = 3 * 6 / rng.chisquare(6, 50_000)
    observed = truth * rng.chisquare(4, 50_000) / 4
    shrunk = moderated(observed, np.full(50_000, 4))
    np.testing.assert_allclose(shrunk.df, 10, rtol=0.03)
    np.testing.assert_allclose(shrunk.variance, (6 * 3 + 4 * observed) / 10, rtol=0.04)


def test_without_a_structure_the_tests_are_anova_and_correlation():
    rng = np.random.default_rng(2)
    samples = pd.DataFrame({"tissue": list("abc") * 10, "age": rng.normal(size=30)})
    samples.loc[:2, "age"] = np.nan
    axis = rng.normal(size=30)
    found = by_annotation(axis, samples)
    anova, line = stats.f_oneway(*axis.reshape(10, 3).T), stats.pearsonr(axis[3:], samples.age[3:])
    assert found["tissue"]["p_value"].item() == pytest.approx(anova.pvalue)
    assert found["age"].iloc[0, 2:].tolist() == pytest.approx(
        ["correlation", line.statistic**2, line.pvalue, 27]
    )


def test_pairs_give_the_paired_t_test():
    samples = sheet(*["ct"] * 6)
    values = noise(samples, 5, np.random.default_rng(3))
    expected = stats.ttest_rel(values[::2], values[1::2]).pvalue
    np.testing.assert_allclose(by_annotation(values, samples)["condition"]["p_value"], expected)


@pytest.mark.parametrize(
    "samples",
    [
        sheet(*"t" * 20, *"c" * 20).assign(batch=np.repeat(list("abab"), [15, 5, 5, 15])),
        sheet(*["ct"] * 8).assign(batch=lambda s: s["donor"]),
        sheet(*["ct"] * 3, *"ct" * 6),
        sheet(*["ccccc", "ttt"] * 6),
        sheet(*["c" * 50, "t" * 50] * 6).assign(batch=np.arange(600) % 23),
    ],
    ids=["uneven batches", "pairs as batches", "partly paired", "repeated", "cells in lanes"],
)
def test_the_error_rate_holds_and_planted_axes_are_found(samples):
    values = noise(samples, 4200, np.random.default_rng(4))
    values[samples["condition"] == "treated", :200] += 4
    p_values = by_annotation(values, samples)["condition"]["p_value"].to_numpy()
    assert 0.035 < np.mean(p_values[200:] < 0.05) < 0.062
    assert np.mean(p_values[:200] < 0.05) > 0.85


def test_nothing_is_adjusted_for_itself_and_aliases_get_no_row():
    rng, samples = np.random.default_rng(5), sheet(*["ct"] * 12)
    samples = samples.assign(batch=np.repeat([1, 2], 12), site=np.repeat(["x", "y"], 12))
    samples["age"] = np.repeat(rng.normal(size=12), 2)
    donors = np.repeat(rng.normal(size=12), 2)
    axes = np.column_stack([samples["batch"], samples["age"], donors])
    found = by_annotation(axes + 0.05 * rng.normal(size=axes.shape), samples, ["age"])
    assert set(found) == {"donor", "condition", "batch", "age"}
    for axis, name in enumerate(["batch", "age", "donor"]):
        assert found[name]["p_value"].iloc[axis] < 1e-6


def test_tens_of_thousands_of_levels_need_no_dense_design():
    rng, count = np.random.default_rng(6), 200_000
    samples = pd.DataFrame(
        {"donor": np.arange(count) // 100, "clone": (np.arange(count) // 4).astype(str)}
    )
    samples["condition"] = np.where(rng.random(count) < 0.5, "treated", "control")
    axis = rng.normal(size=count) + (samples["condition"] == "treated")
    assert by_annotation(axis, samples)["condition"]["effect_size"].item() == pytest.approx(
        0.2, abs=0.01
    )
    alone = by_annotation(axis, samples[["clone"]])["clone"]
    assert alone["effect_size"].item() == pytest.approx(0.25, abs=0.01)


def test_coin_flips_given_to_subjects_are_not_significant(shared):
    block = shared_dataset("flu_timecourse")
    samples = table(block["samples"], 0)
    values = table(block["matrix"], 0)[samples.index].to_numpy().T
    scores = pd.DataFrame(np.linalg.svd(values - values.mean(0), full_matrices=False)[0][:, :10])
    subjects = pd.factorize(samples["Subject"])[0]
    flips = pd.DataFrame(np.random.default_rng(7).integers(2, size=(17, 200))[subjects])

    def false_share(units):
        return np.mean(annotation_tests(scores, flips, Structure(units))["p_value"] < 0.05)

    assert false_share(subjects) < 0.065
    assert false_share(np.arange(len(subjects))) > 0.3


def test_a_drift_in_each_donor_is_not_a_trend_in_time():
    samples = pd.DataFrame({"donor": np.repeat(np.arange(8), 15), "day": np.tile(range(15), 8)})
    drift = np.random.default_rng(8).normal(size=(8, 15, 4200)).cumsum(1).reshape(120, -1)
    drift[:, :200] += 0.5 * samples[["day"]].to_numpy()
    p_values = by_annotation(drift, samples)["day"]["p_value"].to_numpy()
    assert 0.035 < np.mean(p_values[200:] < 0.05) < 0.062
    assert np.mean(p_values[:200] < 0.05) > 0.9
