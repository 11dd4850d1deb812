from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from genespan.design import Design
from genespan.genes.jackstraw import jackstraw
from genespan.genes.panel import FOLDS, PanelSettings, Split, find_panel, panel_of, splits
from genespan.genes.selection import Covariance, greedy_columns
from genespan.genes.settings import GenesSettings
from genespan.roles import Roles
from genespan.sampling import assign_folds
from planted import expression, factors, names

NONE = np.empty(0, dtype=int)


def modules(rng):
    """Six modules of twenty genes. The first is by far the most variable."""
    values = np.repeat(rng.normal(size=(100, 6)) * [3, 1, 1, 1, 1, 1], 20, axis=1)
    return expression(values + 0.3 * rng.normal(size=values.shape))


def chosen_panel(data, size, include=NONE, exclude=NONE):
    settings = PanelSettings(size, "all", False, include, exclude)
    return find_panel(data.matrix, data.genes, np.arange(len(data.samples)), settings, 0)


def test_the_panel_takes_one_gene_from_each_module():
    data = modules(np.random.default_rng(0))
    panel = chosen_panel(data, 6)

    def module(genes):
        return data.genes.index.get_indexer(genes) // 20

    assert sorted(module(panel.genes["gene"])) == list(range(6))
    assert len(panel.substitutes) == 6 * 5
    assert (module(panel.substitutes["gene"]) == module(panel.substitutes["substitute"])).all()
    last = panel.curves.iloc[-1]
    assert last["pca"] > last["panel"] > 0.9 > 0.7 > last["most_variable"]


def test_genes_can_be_forced_in_and_out():
    panel = chosen_panel(modules(np.random.default_rng(0)), 6, np.array([119]), np.arange(19))
    assert panel.genes["gene"].tolist()[:2] == ["G120", "G20"]


@pytest.mark.parametrize("samples", [10, 30])
@pytest.mark.parametrize("is_shrunk", [False, True])
def test_each_gene_is_the_one_that_leaves_least_unexplained(samples, is_shrunk):
    values = factors(samples, 25, 4, np.random.default_rng(0))
    groups = np.arange(samples) if is_shrunk else None
    shrinkage = Covariance.of(values).shrinkage(groups) if is_shrunk else 0
    own = np.diag(np.linalg.norm(values, axis=0))
    rows = np.vstack([np.sqrt(1 - shrinkage) * values, np.sqrt(shrinkage) * own])
    chosen = [7]
    for _ in range(5):
        errors = [
            np.linalg.lstsq(rows[:, [*chosen, gene]], rows)[1].sum()
            if gene not in chosen
            else np.inf
            for gene in range(25)
        ]
        chosen.append(int(np.argmin(errors)))
    assert greedy_columns(values, 6, [7], groups=groups).tolist() == chosen


@pytest.mark.parametrize("samples", [2, 3, 20])
def test_constant_and_repeated_genes_do_not_stop_the_choice(samples):
    values = np.tile(np.random.default_rng(0).normal(size=(samples, 4)), 3)
    values[:, :2] = 0
    centred = values - values.mean(0)
    for groups in (None, np.zeros(samples)):
        assert sorted(greedy_columns(centred, 50, [0], groups=groups)) == [0, *range(2, 12)]


def test_shrinkage_follows_the_evidence_and_counts_a_group_once():
    def shrinkage(values, groups):
        return Covariance.of(values - values.mean(0)).shrinkage(groups)

    rng, alone = np.random.default_rng(0), np.arange(30)
    assert shrinkage(rng.normal(size=(30, 200)), alone) > 0.9
    assert shrinkage(factors(30, 200, 1, rng, 5), alone) < 0.15
    weak = factors(30, 200, 3, rng, 0.4)
    repeated = shrinkage(np.repeat(weak, 4, axis=0), np.repeat(alone, 4))
    assert repeated == pytest.approx(shrinkage(weak, alone))


def test_in_a_knockout_screen_the_panel_leads_random_genes():
    """A gene whose knockout is held out looks quiet, just where missing it would cost most."""
    curves = {"target": [], None: []}
    for seed in range(5):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(160, 60)) * rng.uniform(0.7, 1.3, 60)
        values[np.arange(60), np.arange(60)] -= 12
        data = expression(values, target=[*names("G", 60, None), *[None] * 100])
        for role, found in curves.items():
            design, settings = (
                Design(data.samples, Roles(target=role)),
                GenesSettings(50, [], [], "all", False, 0),
            )
            found.append(panel_of(data, design, settings).curves)
    known, unknown = (sum(found) / len(found) for found in curves.values())
    assert (known["panel"] > known["random"]).all()
    assert unknown["most_variable"][50] < unknown["random"][50] - 0.2  # the trap is there


def test_unscored_values_are_left_out_exactly(monkeypatch):
    rng, order, entries = np.random.default_rng(0), np.array([4, 2, 7]), ([0, 1, 1], [2, 5, 8])
    train, test = factors(30, 10, 2, rng), factors(4, 10, 2, rng)
    monkeypatch.setattr("genespan.genes.decoder.RIDGES", np.zeros(1))
    split = Split(None, train, np.arange(30), test, tuple(map(np.array, entries)))
    axes = np.linalg.svd(train)[2][:2].T
    rebuilt = test[:, order] @ np.linalg.lstsq(train[:, order], train)[0], test @ axes @ axes.T
    squares = (test - np.array(rebuilt)) ** 2
    squares[:, *entries] = 0
    found = split.errors(order, np.array([3]))[0], split.pca_errors(axes)[-1]
    np.testing.assert_allclose(found, squares.sum((1, 2)))


def test_with_few_donors_the_panel_leads_plain_greedy_selection():
    sizes, donors = np.arange(1, 31), np.repeat(np.arange(15), 4)
    ours, plain = [], []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        values = factors(15, 200, 3, rng, 0.3)[donors] + 0.3 * rng.normal(size=(60, 200))
        data = expression(values * rng.lognormal(0, 0.4, 200))
        settings = PanelSettings(30, "all", False, NONE, NONE)
        ours.append(find_panel(data.matrix, data.genes, donors, settings, 0).curves["panel"])
        folds = list(splits(data.matrix, donors, settings, 0))
        errors = sum(split.errors(greedy_columns(split.train, 30), sizes) for split in folds)
        plain.append(1 - errors / sum(np.sum(split.test**2) for split in folds))
    lead = np.mean(ours, axis=0) - np.mean(plain, axis=0)
    assert lead.min() > 0
    assert lead.mean() > 0.05


def test_held_out_samples_change_nothing_that_is_fitted(monkeypatch):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(20), 2)
    values, settings = factors(40, 80, 3, rng), PanelSettings(10, 50, True, NONE, NONE)
    held_out = assign_folds(groups, FOLDS, 0) == 0
    changed = values.copy()
    changed[held_out] = rng.normal(5, rng.uniform(1, 20, 80), (held_out.sum(), 80))
    errors, sizes = Split.errors, np.arange(1, 11)

    def first_split(values):
        """The split that `find_panel` scores first, and its four choices of genes."""
        scored, data = [], expression(values)

        def recorded(split, order, sizes):
            scored.append((split, order))
            return errors(split, order, sizes)

        monkeypatch.setattr(Split, "errors", recorded)
        find_panel(data.matrix, data.genes, groups, settings, 0)
        first = scored[0][0]
        return first, [order for split, order in scored if split is first]

    (before, orders), (after, orders_after) = first_split(values), first_split(changed)
    assert not np.allclose(before.test, after.test)
    np.testing.assert_equal(asdict(after.centring), asdict(before.centring))
    np.testing.assert_equal(after.train, before.train)
    assert len(orders) == 4
    np.testing.assert_equal(orders_after, orders)
    # Errors add up over test samples only if one decoder, with one ridge, serves them all.
    both = replace(before, test=np.vstack([before.test, after.test]))
    apart = errors(before, orders[0], sizes) + errors(after, orders[0], sizes)
    np.testing.assert_allclose(errors(both, orders[0], sizes), apart, rtol=1e-9)


def test_on_noise_a_panel_keeps_only_its_own_genes():
    panel = chosen_panel(expression(np.random.default_rng(0).normal(size=(25, 500))), 15)
    assert panel.genes["heldout_variance_retained"].iloc[-1] == pytest.approx(15 / 500, abs=0.01)


def independent(count):
    return Design(pd.DataFrame(index=range(count)))


def test_jackstraw_nulls_are_uniform_and_the_error_rate_holds():
    nulls, false_shares = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(20, 500))
        values[:, :50] += np.outer(rng.normal(size=20), rng.choice([-1, 1], 50))
        found = jackstraw(
            values - values.mean(0), names("G", 500, "gene"), 1, independent(20), seed
        )
        called = np.flatnonzero(found["q_value"] < 0.1)
        assert len(called) > 20
        nulls.extend(found["p_value"][50:])
        false_shares.append(np.mean(called >= 50))
    assert stats.kstest(nulls, "uniform").pvalue > 0.01
    assert np.mean(false_shares) < 0.13


def test_jackstraw_allows_for_genes_that_made_the_component():
    values = np.random.default_rng(0).normal(size=(60, 60))
    found = jackstraw(values - values.mean(0), names("G", 60, "gene"), 2, independent(60), 0)
    assert 0 < np.mean(found["p_value"] < 0.05) < 0.12
