from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genespan import matrix
from genespan.contrasts.comparison import check_contrast
from genespan.contrasts.figures import volcano
from genespan.contrasts.settings import Contrast
from genespan.errors import InputError
from studies import TREATMENT, by_gene, counts_from, fit, noise, sheet, stored_study, structure_of

DESIGNS = {
    "uneven batches": sheet(*"t" * 20, *"c" * 20).assign(
        batch=np.repeat(list("abab"), [15, 5, 5, 15])
    ),
    "pairs": sheet(*["ct"] * 6),
    "pairs as batches": sheet(*["ct"] * 6).assign(batch=lambda s: s["donor"]),
    "few pairs": sheet(*["ct"] * 3, *"ct" * 5),
    "few unpaired": sheet(*["ct"] * 20, *"ttt"),
    "one pair": sheet("ct", *"ct" * 5),
    "repeated measures": sheet(*["ccccc", "ttt"] * 5),
    "repeated measures as batches": sheet(*["cccc", "tttt"] * 5).assign(batch=lambda s: s["donor"]),
    "a third level": sheet(*["co", "too", "t", "c", "oo"] * 3),
}


@pytest.mark.parametrize("values", ["transformed", "counts", "abundance"])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_error_rate_holds_and_planted_genes_are_found(design, values):
    rng, samples = np.random.default_rng(0), DESIGNS[design]
    logs = 0.2 * noise(samples, 6000, rng)
    planted = np.tile([2, -2], 50)
    logs[samples["condition"] == "treated", :100] += planted * np.log(2)
    given = {
        "transformed": logs / np.log(2),
        "counts": counts_from(logs, rng, level=6),
        "abundance": np.exp(logs + rng.normal(size=6000)),
    }
    genes = by_gene(fit(given[values], samples, values))
    null, changed = genes.loc[100:], genes.loc[:99]
    assert 0.035 < np.mean(null["p_value"] < 0.05) < 0.062
    assert np.mean(null["p_value"] < 0.001) < 0.003
    assert np.mean(changed["q_value"] < 0.05) > 0.7
    assert np.mean(changed["log2_fold_change"] / planted) == pytest.approx(1, abs=0.05)


def test_a_stored_answer_from_limma():
    """From limma 3.54.1 and edgeR 3.40.2, by the script of the integration tests."""
    genes = by_gene(fit(*stored_study(), "counts"))
    expected = [
        [-0.228589039032619, 0.458232142888247],
        [0.00602981356203537, 0.976383364131559],
        [-1.00751702219528, 0.0119164630066716],
        [0.773074215706606, 0.121771379008995],
    ]
    found = genes.loc[[100, 155, 200, 299], ["log2_fold_change", "p_value"]]
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert len(genes) == 233


def test_unpaired_units_add_to_the_pairs():
    samples = DESIGNS["few pairs"]
    values = noise(samples, 3000, np.random.default_rng(1))
    whole, pairs = fit(values, samples), fit(values[:6], samples[:6])
    assert whole.genes["log2_fold_change"].std() < 0.9 * pairs.genes["log2_fold_change"].std()
    assert (whole.summary.pairing, whole.summary.test_units) == ("partly paired", 8)
    assert (pairs.summary.pairing, pairs.summary.residual_df) == ("paired", 2)


def test_copies_of_a_sample_are_not_replicates():
    samples = sheet(*"ct" * 3)
    values = noise(samples, 200, np.random.default_rng(2))
    copies = [0, 0, 0, 1, 2, 3, 3, 4, 5]
    with_gap = values[copies]
    with_gap[1, :50] = np.nan
    repeated = fit(with_gap, samples.iloc[copies])
    pd.testing.assert_frame_equal(repeated.genes, fit(values, samples).genes)
    assert (repeated.summary.reference_samples, repeated.summary.reference_units) == (5, 3)


@pytest.fixture(scope="module")
def cells():
    rng, donors = np.random.default_rng(3), sheet(*"ct" * 4)
    logs = 0.2 * noise(donors, 3000, rng) + rng.normal(-1, 1, 3000)
    logs[1::2, :30] += 2
    donor = rng.integers(8, size=800)
    return rng.poisson(np.exp(logs[donor])).astype(float), donors.iloc[donor]


def test_cells_are_summed_by_donor_across_blocks(cells, monkeypatch):
    counts, samples = cells
    monkeypatch.setattr(matrix, "BLOCK_VALUES", 50_000)
    genes = by_gene(fit(sparse.csr_array(counts), samples, "counts", are_cells=True))
    sums = pd.DataFrame(counts).groupby(samples["donor"].to_numpy()).sum().to_numpy()
    pd.testing.assert_frame_equal(genes, by_gene(fit(sums, sheet(*"ct" * 4), "counts")))
    assert 0.03 < np.mean(genes.loc[30:, "p_value"] < 0.05) < 0.065
    assert np.mean(genes.loc[:29, "q_value"] < 0.05) > 0.8


def test_cells_fall_back_on_their_batch_and_then_refuse(cells):
    counts, samples = cells
    expected = fit(counts, samples, "counts", are_cells=True).genes
    by_batch = fit(counts, samples.rename(columns={"donor": "batch"}), "counts", are_cells=True)
    pd.testing.assert_frame_equal(by_batch.genes, expected)
    ungrouped = samples[["condition"]]
    for table in (ungrouped, ungrouped.assign(batch=samples["condition"])):
        with pytest.raises(InputError, match=r"not independent.*`design.group`"):
            check_contrast("drug", TREATMENT, table, structure_of(table, are_cells=True))


def test_donors_mixed_over_many_lanes_are_not_confounded(cells):
    counts, samples = cells
    mixed = samples.assign(batch=np.random.default_rng(4).integers(12, size=len(samples)))
    assert fit(counts, mixed, "counts", are_cells=True).summary.residual_df == 6


def test_abundances_give_true_ratios_in_any_units():
    rng, samples = np.random.default_rng(5), sheet(*"ct" * 3)
    values = np.exp(np.linspace(-6, 6, 400) + 0.01 * rng.normal(size=(6, 400)))
    values[1::2, ::10] *= 4
    values[::2, 301] = values[:, 302] = 0
    result = fit(values, samples, "abundance")
    changes = by_gene(result)["log2_fold_change"]
    np.testing.assert_allclose(changes.loc[range(0, 400, 10)], 2, atol=0.05)
    assert changes[301] > 10
    assert result.summary.untested_genes == 1
    rescaled = by_gene(fit(values * 1e-9, samples, "abundance"))
    for column in ("log2_fold_change", "p_value"):
        np.testing.assert_allclose(rescaled[column], by_gene(result)[column], rtol=1e-6)


def test_a_gene_missing_from_one_condition_is_not_tested():
    samples = sheet(*"ct" * 3)
    values = noise(samples, 50, np.random.default_rng(6))
    values[::2, 0], values[:, 1], values[:, 2], values[0, 3] = np.nan, np.nan, 7, np.nan
    assert list(by_gene(fit(values, samples)).index) == list(range(3, 50))


def test_an_empty_sample_is_a_gap():
    counts, samples = stored_study()
    counts[0] = 0
    with_empty, without = fit(counts, samples, "counts"), fit(counts[1:], samples[1:], "counts")
    changes = pd.concat([by_gene(r)["log2_fold_change"] for r in (with_empty, without)], axis=1)
    np.testing.assert_allclose(*changes.dropna().to_numpy().T, atol=0.02)


def test_within_and_between():
    samples = sheet(*["ct"] * 8).assign(genotype=["WT"] * 8 + ["KO"] * 8)
    values = noise(samples, 500, np.random.default_rng(7))

    def changes(**limits):
        result = fit(values, samples, contrast=replace(TREATMENT, **limits))
        assert result.summary.pairing == "paired"
        return by_gene(result)["log2_fold_change"]

    knockout, wild = (changes(within={"genotype": level}) for level in ("KO", "WT"))
    np.testing.assert_allclose(wild, (values[1:8:2] - values[:8:2]).mean(0))
    np.testing.assert_allclose(changes(between=("genotype", "KO", "WT")), knockout - wild)


@pytest.mark.parametrize(
    ("levels", "test", "reference"),
    [
        ([0, 1], "1", 0.0),
        ([0.0, 1.0], 1, "0"),
        (["0.5", "1.0"], 1, 0.5),
        (["ctrl", "Dex"], "dex", "CTRL"),
        (["a", "A"], "A", "a"),
        (["no", "Yes"], True, False),
        ([False, True], "TRUE", 0),
    ],
)
def test_levels_match_as_yaml_gives_them(levels, test, reference):
    samples = pd.DataFrame({"Dose": levels * 2})
    values = np.array([[0.0], [5], [1], [6]])
    genes = fit(values, samples, contrast=Contrast("dose", test, reference)).genes
    assert genes["log2_fold_change"].item() == pytest.approx(5)


@pytest.mark.parametrize(
    ("samples", "changes", "message"),
    [
        (sheet(*"ctct"), {"column": "conditon"}, "drug.column.*nearest: 'condition'"),
        (sheet(*"ctct"), {"test": "traeted"}, "drug.test.*nearest: 'treated'"),
        (sheet(*"ctct"), {"test": "Control"}, "same level"),
        (sheet(*"ctct"), {"within": {"donor": "d0"}}, "'treated' and donor 'd0'.*none"),
        (sheet("ct", "c"), {"between": ("donor", "d0", "d1")}, "'treated' and donor 'd1'"),
        (sheet(*"ctct").assign(batch=list("abab")), {}, "confounded with the batch 'batch'"),
        (sheet("ct", "ct").assign(batch=list("abab")), {}, "confounded with the batch"),
        (sheet(*"ctct").assign(age=[3, 9, 3, 9], batch=list("aabb")), {}, "with the covariate"),
        (sheet(*"ctc").assign(age=[3, 9, 5]), {}, "no replication left.*'age'"),
        (sheet(*"ct"), {}, "no replication,"),
        (sheet("ccc", "ttt"), {}, "no replication,"),
        (sheet("cccttt"), {}, "no replication,"),
    ],
)
def test_plain_refusals(samples, changes, message):
    structure = structure_of(samples, samples.columns.intersection(["age"]))
    with pytest.raises(InputError, match=message):
        check_contrast("drug", replace(TREATMENT, **changes), samples, structure)


def test_counts_too_low_to_test():
    with pytest.raises(InputError, match="no gene that is expressed"):
        fit(np.ones((4, 20)), sheet(*"ctct"), "counts")


def test_the_volcano_names_the_genes_that_changed():
    samples = sheet(*"ct" * 4)
    values = noise(samples, 100, np.random.default_rng(8))
    values[1::2, :2] += [30, -30]
    figure = volcano(fit(values, samples).genes, pd.Series({0: "UP", 1: "DOWN"}), "drug")
    places = {text.get_text(): text.xy[0] for text in figure.axes[0].texts}
    assert places["DOWN"] < 0 < places["UP"]


def test_other_time_points_do_not_shrink_the_error():
    samples = pd.DataFrame({"donor": np.repeat(np.arange(8), 10), "day": np.tile(np.arange(10), 8)})
    drift = np.random.default_rng(9).normal(size=(8, 10, 4000)).cumsum(1).reshape(80, -1)
    genes = fit(drift, samples, contrast=Contrast("day", 9, 0)).genes
    assert 0.035 < np.mean(genes["p_value"] < 0.05) < 0.062


def test_other_conditions_in_other_units_add_degrees_of_freedom():
    samples = sheet(*"ctctooo")
    assert fit(noise(samples, 50, np.random.default_rng(10)), samples).summary.residual_df == 4
