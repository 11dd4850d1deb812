import numpy as np
import pytest
from scipy import stats

from genespan.genes.jackstraw import jackstraw
from genespan.genes.panel import PanelSettings, find_panel
from genespan.genes.selection import select_panel
from planted import expression, factors, names

NONE = np.empty(0, dtype=int)


def modules(rng):
    """Six modules of twenty genes. The first is by far the most variable."""
    values = np.repeat(rng.normal(size=(100, 6)) * [3, 1, 1, 1, 1, 1], 20, axis=1)
    return expression(values + 0.3 * rng.normal(size=values.shape))


def panel_of(data, size, include=NONE, exclude=NONE):
    settings = PanelSettings(size, "all", False, include, exclude)
    return find_panel(data.matrix, data.genes, np.arange(len(data.samples)), settings, 0)


def test_the_panel_takes_one_gene_from_each_module():
    data = modules(np.random.default_rng(0))
    panel = panel_of(data, 6)

    def module(genes):
        return data.genes.index.get_indexer(genes) // 20

    assert sorted(module(panel.genes["gene"])) == list(range(6))
    assert (module(panel.substitutes["gene"]) == module(panel.substitutes["substitute"])).all()
    last = panel.curves.iloc[-1]
    assert last["pca"] > last["panel"] > 0.9 > 0.7 > last["most_variable"]


def test_genes_can_be_forced_in_and_out():
    panel = panel_of(modules(np.random.default_rng(0)), 6, np.array([119]), np.arange(19))
    assert panel.genes["gene"].tolist()[:2] == ["G120", "G20"]


def test_without_ridge_or_swaps_it_is_greedy_least_squares():
    values = factors(30, 25, 4, np.random.default_rng(0))
    chosen = []
    for _ in range(5):
        errors = [
            np.linalg.lstsq(values[:, [*chosen, gene]], values)[1].sum()
            if gene not in chosen
            else np.inf
            for gene in range(25)
        ]
        chosen.append(int(np.argmin(errors)))
    assert select_panel(values, 5, ridge_samples=0, swap_passes=0).tolist() == chosen


def test_on_noise_a_panel_keeps_little_more_than_its_own_genes():
    panel = panel_of(expression(np.random.default_rng(0).normal(size=(25, 500))), 15)
    assert panel.genes["heldout_variance_retained"].iloc[-1] == pytest.approx(15 / 500, abs=0.03)


def test_jackstraw_nulls_are_uniform_and_the_error_rate_holds():
    nulls, false_shares = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(20, 500))
        values[:, :50] += np.outer(rng.normal(size=20), rng.choice([-1, 1], 50))
        found = jackstraw(values - values.mean(0), names("G", 500, "gene"), 1, seed)
        called = np.flatnonzero(found["q_value"] < 0.1)
        assert len(called) > 20
        nulls.extend(found["p_value"][50:])
        false_shares.append(np.mean(called >= 50))
    assert stats.kstest(nulls, "uniform").pvalue > 0.01
    assert np.mean(false_shares) < 0.13


def test_jackstraw_allows_for_genes_that_made_the_component():
    values = np.random.default_rng(0).normal(size=(60, 60))
    found = jackstraw(values - values.mean(0), names("G", 60, "gene"), 2, 0)
    assert np.mean(found["p_value"] < 0.05) < 0.12
