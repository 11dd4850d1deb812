"""The L1 solver: its speed, and the samples that exact recovery needs."""

import numpy as np
from scipy.optimize import linprog
from sklearn.linear_model import lars_path_gram
from threadpoolctl import threadpool_limits

from genespan.figures.style import new_axes
from genespan.network.exact.l1 import l1_estimator
from genespan.network.exact.solver import L1Solver
from genespan.network.exact.svd import svd_estimator
from genespan.simulate import linear_network, measured_rates
from measuring import CORES, speed_goal, timed, watched_run
from networks import equations_of
from planted import save_matrix
from running import ROOT

PROBES = 64
RECOVERED = 0.9


def problem(genes, samples, seed=11):
    rng = np.random.default_rng(seed)
    system = linear_network(genes, rng, 10)
    return system, measured_rates(system, samples, rng)


def centred(observed):
    return observed.states - observed.states.mean(0), (observed.rates - observed.rates.mean(0)).T


def highs_seconds(design, responses, probes):
    """For every gene, from the first few."""
    sides, costs = np.hstack([design, -design])[1:], np.ones(2 * design.shape[1])
    seconds, _ = timed(lambda: [linprog(costs, A_eq=sides, b_eq=y[1:]) for y in responses[:probes]])
    return seconds * len(responses) / probes


def speed(folder):
    design, responses = centred(problem(1000, 100)[1])

    def ours():
        solver, weights = L1Solver.prepare(design, exact=True), np.ones(1000)
        return [solver.solve(response, weights) for response in responses]

    def lars():
        gram = design.T @ design
        options = {"n_samples": 100, "method": "lasso", "return_path": False}
        return [lars_path_gram(design.T @ y, gram, **options) for y in responses]

    with threadpool_limits(1):
        seconds = timed(ours, 5)[0]
        peers = highs_seconds(design, responses, 50), timed(lars)[0]
    yield speed_goal(
        "1,000 × 100, one thread, against HiGHS (timed on 50 genes)", seconds, peers[0], 1000
    )
    yield speed_goal("The same against `lars_path_gram`", seconds, peers[1], 20)

    observed = problem(5000, 150)[1]
    files = {
        key: save_matrix(folder / f"{key}.tsv", values)
        for key, values in (("matrix", observed.states), ("rates", observed.rates))
    }
    whole = watched_run(folder, files | {"values": "transformed"}, "network/l1/edges.tsv").seconds
    peer = highs_seconds(*centred(observed), 10) / CORES
    yield speed_goal(
        "5,000 × 150, the whole run, against HiGHS (10 genes, halved for 2 cores)", whole, peer, 100
    )


def recovered_share(system, samples, method, probes=PROBES):
    observed = measured_rates(system, samples, np.random.default_rng(samples))
    targets, equations = np.arange(probes), equations_of(system, observed)
    if method == "plain L1":
        design, responses = centred(observed)
        solver, weights = L1Solver.prepare(design, exact=True), np.ones(design.shape[1])
        found = np.array([solver.solve(y, weights).coefficients for y in responses[:probes]])
    else:
        estimate = (
            svd_estimator(equations) if method == "svd" else l1_estimator(equations, 0, True)
        )(targets)
        found = estimate.weight
        found[targets, targets] = estimate.self_weight
    truth = system.weights[:probes] - np.eye(probes, len(system.decay)) * system.decay
    return np.mean(np.abs(found - truth).max(1) < 1e-6)


def samples_needed(system, method):
    """By bisection."""
    low, high = 10, len(system.decay) + 2 if method == "svd" else 160
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (low, middle)
            if recovered_share(system, middle, method) >= RECOVERED
            else (middle, high)
        )
    return high


def recovery(_):
    figure, axes = new_axes(xlabel="Genes", ylabel="Samples for 90% exact rows", xscale="log")
    sizes, methods = [100, 300, 1000, 3000, 10_000], ("svd", "plain L1", "l1")
    needed = {method: [] for method in methods}
    for genes in sizes:
        system = problem(genes, 1)[0]
        for method in methods:
            is_run = method != "svd" or genes <= 1000
            needed[method].append(samples_needed(system, method) if is_run else np.nan)
        yield {"Genes": f"{genes:,}"} | {
            m: f"{needed[m][-1]:,}".replace("nan", "not run") for m in methods
        }
    for method in methods:
        axes.plot(sizes, needed[method], "o-", label=method)
    axes.set_ylim(0, 160)
    axes.set_xticks(sizes, [f"{genes:,}" for genes in sizes])
    axes.legend()
    figure.savefig(ROOT / "docs/recovery.png", dpi=100)


def exact_rows(_):
    for samples in (60, 80):
        shares = [
            recovered_share(problem(1000, 1, seed)[0], samples, "l1", 1000) for seed in (11, 12, 13)
        ]
        yield {
            "Samples": samples,
            "Exact rows, three networks": ", ".join(f"{s:.1%}" for s in shares),
        }
