"""Every test, null and split under designs whose samples are not independent."""

import numpy as np
import pandas as pd
import pytest

import genespan
from genespan.design import Design
from genespan.errors import InputError
from genespan.roles import Roles
from genespan.simulate import hill_network, observe, perturbed
from planted import names
from running import shared_dataset, table

GENES = 400
UNEVEN = {"run": np.repeat([*"ab"], 20), "cond": np.repeat([*"xyxy"], [15, 5, 5, 15])}
PAIRS = {"patient": np.repeat(np.arange(20), 2), "cond": [*"xy"] * 20}
VISITS = {"donor": np.repeat(np.arange(10), 6), "cond": np.repeat([*"xy"] * 5, 6)}
CELLS = {"donor": np.repeat(np.arange(8), 40), "cond": np.repeat([*"xy"] * 4, 40)}
DESIGNS = {
    "uneven batches": (UNEVEN, {"batch": "run", "protect": ["cond"]}),
    "pairs": (PAIRS, {"batch": "patient", "protect": ["cond"]}),
    "repeated measures": (VISITS, {"group": "donor"}),
    "cells within donors": (CELLS, {"group": "donor"}),
}


def study(annotations, design, rng, effect=0.0):
    """Noise, with an effect of each batch or unit, and perhaps one of `cond` on 100 genes."""
    samples = pd.DataFrame(annotations)
    samples.index = names("S", len(samples), "sample")
    shared = pd.factorize(samples.iloc[:, 0])[0]
    values = rng.normal(size=(len(samples), GENES)) + rng.normal(size=(40, GENES))[shared]
    values[samples["cond"] == "y", :100] += effect
    frame = pd.DataFrame(values, samples.index, names("G", GENES, "gene"))
    return {"data": frame, "values": "transformed", "samples": samples, "design": design}


@pytest.mark.parametrize("name", DESIGNS)
def test_annotation_tests_hold_their_error_rate_and_find_a_planted_effect(name):
    def tests(seed, effect):
        given = study(*DESIGNS[name], np.random.default_rng(seed), effect)
        return genespan.fit_pca(**given, components=5).associations.query("annotation == 'cond'")

    null = pd.concat([tests(seed, 0) for seed in range(40)])
    assert len(null) == 200
    assert (null["p_value"] < 0.05).mean() < 0.09
    assert (null.query("component == 'PC1'")["p_value"] < 0.05).mean() < 0.15
    assert tests(0, 3).set_index("component")["q_value"]["PC1"] < 0.01


@pytest.mark.parametrize("name", ["uneven batches", "pairs"])
def test_a_correction_invents_no_pattern(name):
    def rank(seed, effect):
        return genespan.fit_pca(**study(*DESIGNS[name], np.random.default_rng(seed), effect)).rank

    assert [rank(seed, 0).rank for seed in range(8)] == [0] * 8
    assert sum(rank(seed, 0).rules["parallel_analysis"] for seed in range(8)) <= 2
    assert rank(0, 1.5).rank == 1


@pytest.mark.parametrize("size", [2, 10])
def test_the_panel_rebuilds_no_noise_through_a_shared_correction(size):
    annotations = {"run": np.repeat(np.arange(40 // size), size), "cond": "x"}
    given = study(annotations, {"batch": "run"}, np.random.default_rng(0))
    curves = genespan.select_panel(**given, panel_size=30).curves
    # Measured genes count as rebuilt, and PCA catches its share of the noise by chance.
    assert curves.loc[30].max() < 30 / GENES + 0.03


def test_the_autoencoder_and_its_pca_retain_no_noise_through_a_shared_correction():
    annotations = {"run": np.repeat(np.arange(6), 6), "cond": "x"}
    given = study(annotations, {"batch": "run"}, np.random.default_rng(0))
    verdict = genespan.train_autoencoder(**given, latent=22, seeds=1).verdicts.iloc[0]
    assert max(verdict["pca"], verdict["autoencoder"]) < 22 / GENES + 0.02


@pytest.mark.parametrize("name", DESIGNS)
def test_the_jackstraw_holds_its_error_rate_and_finds_the_planted_genes(name):
    shares = []
    for seed in range(4):
        given = study(*DESIGNS[name], np.random.default_rng(seed), effect=4)
        tests = genespan.select_panel(**given, panel_size=1).significance.query(
            "component == 'PC1'"
        )
        shares.append(
            [np.mean(part < 0.05) for part in np.split(tests["p_value"].to_numpy(), [100])]
        )
    planted, null = np.mean(shares, axis=0)
    assert planted > 0.6 and null < 0.08


@pytest.mark.parametrize(("strong", "clear"), [(10, 2), (30, 1.5)])
def test_the_jackstraw_finds_genes_on_a_second_component_beside_a_strong_first(strong, clear):
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, 30, 1))
    values = rng.normal(size=(30, 1000))
    values[:, :100] += strong * first + clear * second * np.resize([-1, 1], 100)
    frame = pd.DataFrame(values, columns=names("G", 1000, "gene"))
    tests = genespan.select_panel(frame, values="transformed", panel_size=1).significance
    is_called = tests.query("component == 'PC2'")["q_value"].to_numpy() < 0.05
    assert is_called[:100].all() and is_called[100:].sum() < 15


def test_replicated_knockdowns_are_held_out_with_their_twins():
    rng = np.random.default_rng(0)
    system = hill_network(30, rng)
    observed = observe([perturbed(system, "knockdown", 3, 6)], 0.01, rng)
    frame = pd.DataFrame(observed.states, observed.samples.index, system.genes)
    roles = {"target": "target", "perturbation": "perturbation"}
    network = genespan.infer_network(
        frame, values="transformed", samples=observed.samples, design=roles
    )
    groups = pd.Series(network.equations.group, observed.samples.index)
    assert (groups.groupby(observed.samples["target"]).nunique() == 1).all()
    assert groups.nunique() == 30 + 6


def test_crossed_units_and_targets_leave_the_units_to_hold_out():
    samples = pd.DataFrame({"donor": np.repeat([*"abc"], 4), "gene": [*"wxyz"] * 3})
    groups = Design(samples, Roles(group="donor", target="gene")).holdout_groups
    assert groups.tolist() == [0] * 4 + [1] * 4 + [2] * 4


@pytest.mark.parametrize(("size", "culprit"), [(2, 4), (2, 5), (3, 4)])
def test_an_outlier_does_not_drag_its_batch_along(size, culprit):
    rng = np.random.default_rng(0)
    given = study({"run": np.repeat(np.arange(15), size), "cond": "x"}, {"batch": "run"}, rng)
    given["data"].iloc[culprit] += 12 * rng.normal(size=GENES)
    quality = genespan.preprocess_matrix(**given).quality
    assert np.flatnonzero(quality["outlier"]).tolist() == [culprit]


def test_a_sample_alone_in_its_batch_is_left_as_it_is():
    annotations = {"run": [*"aaaabbbbcd"], "cond": "x"}
    given = study(annotations, {"batch": "run"}, np.random.default_rng(0))
    done = genespan.preprocess_matrix(**given)
    values = done.to_anndata().X
    np.testing.assert_array_equal(values[8:], given["data"][8:])
    np.testing.assert_allclose(values[:4].mean(0), values[4:8].mean(0), atol=1e-12)
    assert [(entry.fate, entry.names) for entry in done.account] == [
        ("left uncorrected", ["S9", "S10"])
    ]


def test_protecting_one_column_does_not_give_up_another():
    annotations = {"run": [1, 2] * 6, "cond": [*"xy"] * 6, "sex": [*"mmff"] * 3}
    given = study(annotations, {"batch": "run", "protect": ["sex"]}, np.random.default_rng(0))
    with pytest.raises(InputError, match=r"tied to 'cond'.*design.protect.*design.technical"):
        genespan.preprocess_matrix(**given)
    assert genespan.preprocess_matrix(**given, technical="cond").recipe.batch


def test_a_covariate_stays_in_the_values_and_is_adjusted_for_in_tests():
    rng = np.random.default_rng(0)
    age = rng.normal(size=40) + 2 * (UNEVEN["cond"] == "y")
    given = study(UNEVEN | {"age": age}, {"batch": "run", "protect": []}, rng)
    given["data"].iloc[:, :100] += 3 * age[:, None]

    def q_values(**roles):
        tests = genespan.fit_pca(**given, components=1, **roles).associations
        return tests.set_index("annotation")["q_value"]

    assert q_values()["cond"] < 0.01 and q_values(covariates="age")["cond"] > 0.05
    values = genespan.preprocess_matrix(**given, covariates="age").to_anndata().X
    assert np.polyfit(age, values[:, :100].mean(1), 1)[0] == pytest.approx(3, abs=0.05)


def test_each_donors_baseline_can_be_removed_from_a_time_course(shared):
    block = shared_dataset("flu_timecourse")
    block["design"]["batch"] = "Subject"
    pca = genespan.fit_pca(block.pop("matrix"), **block, components=3)
    assert pca.associations.query("annotation == 'Subject'")["effect_size"].max() < 0.05
    assert pca.associations.query("annotation == 'Hours'")["q_value"].min() < 0.01


def test_coin_flips_given_to_subjects_follow_no_component(shared):
    block, rng = shared_dataset("flu_timecourse"), np.random.default_rng(0)
    samples = table(block["samples"], 0)[["Subject"]]
    subjects = pd.factorize(samples["Subject"])[0]
    for k in range(5):
        samples[f"coin{k}"] = rng.choice([*"ht"], 17)[subjects]
    pca = genespan.fit_pca(block["matrix"], values="transformed", samples=samples, group="Subject")
    tests = pca.associations.query("annotation != 'Subject'")
    assert len(tests) == 250 and not (tests["q_value"] < 0.05).any()


def test_cells_of_no_known_donor_are_not_units_of_their_own():
    given = study(*DESIGNS["cells within donors"], np.random.default_rng(0))
    given["samples"]["donor"] = given["samples"]["donor"].where(given["samples"]["donor"] > 1)
    tests = genespan.fit_pca(**given, components=5).associations.query("annotation == 'cond'")
    assert set(tests["samples"]) == {240} and tests["p_value"].min() > 0.001


def test_donors_ages_are_a_slope_though_each_is_repeated():
    annotations = {"donor": np.repeat(np.arange(6), 2), "cond": [*"xy"] * 6}
    given = study(annotations, {"group": "donor"}, np.random.default_rng(0))
    given["samples"]["age"] = np.repeat([31, 47, 44, 52, 61, 33], 2)
    tests = genespan.fit_pca(**given, components=1).associations.set_index("annotation")
    assert tests["test"]["age"] == "correlation"


@pytest.mark.parametrize(
    ("levels", "test", "message"),
    [(["a", "A", "b"], "a", "only in letter case"), (["08", "010", "b"], 8, "in quotes")],
)
def test_a_level_that_could_mean_two_things_is_refused(levels, test, message):
    given = study({"run": 1, "cond": levels * 3}, {}, np.random.default_rng(0))
    contrast = {"column": "cond", "test": test, "reference": "b"}
    with pytest.raises(InputError, match=message):
        genespan.compare_conditions(**given, contrasts={"c": contrast})
