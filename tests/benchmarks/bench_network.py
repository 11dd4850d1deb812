"""Method `posterior`: accuracy, error rate, stability, and speed beside its peers."""

import numpy as np
import pandas as pd
import portia
from sklearn.ensemble import RandomForestRegressor

from genespan.network.evaluation.known_network import score_against_known
from genespan.network.inference import infer
from measuring import CORES, goal, speed_goal, timed, watched_run
from networks import DESIGNS, SYSTEMS, real, shuffled, simulated, true_weights
from planted import factors, save_matrix
from running import shared_dataset

GOALS = {"timeseries": 0.40, "all": 0.63, "multifactorial": 0.25}
GENIE3_TARGETS = 60


def scored(name):
    equations, known = real(name)
    network = infer(equations)
    metrics = score_against_known(equations, network.ranking, network.edges, known, 10**5).metrics
    return {
        "called": len(network.edges),
        "correlation": metrics["correlation_baseline"]["aupr"],
        **metrics,
    }


def accuracy(_):
    groups = {
        f"DREAM4 1 to 3, {d}": ([f"dream4_{k}_{d}" for k in (1, 2, 3)], g) for d, g in GOALS.items()
    }
    for title, (names, wanted) in (groups | {"`bsubtilis`": (["bsubtilis"], 0.18)}).items():
        mean = pd.DataFrame(map(scored, names)).mean(numeric_only=True)
        yield {
            "Data": title,
            "AUPR": f"{mean['aupr']:.3f}",
            "Goal": f"{wanted:.2f}",
            "Correlation": f"{mean['correlation']:.3f}",
            "Edges called": f"{mean['called']:,.0f}",
            "Precision of calls": f"{mean['precision_of_calls']:.2f}",
            "Right sign": f"{mean['sign_agreement']:.1%}".replace("nan%", "no signs known"),
        }


def error_rate(_):
    def false_and_found(kind, design, noise, seed):
        system, equations = simulated(kind, design, noise, 100 + seed)
        truth = true_weights(system, infer(equations).edges)
        return np.sum(truth == 0) / max(len(truth), 1), np.count_nonzero(truth) / np.count_nonzero(
            system.weights
        )

    for design in DESIGNS:
        row = {"Design": design}
        for kind in SYSTEMS:
            for noise in (0.01, 0.05):
                false, found = np.mean(
                    [false_and_found(kind, design, noise, s) for s in range(20)], 0
                )
                row[f"{kind}, noise {noise}"] = (
                    f"{'**' * int(false > 0.15)}{false:.2f}{'**' * int(false > 0.15)} ({found:.0%})"
                )
        yield row


def stability(_):
    equations = real("bsubtilis")[0]

    def top(equations, seed=0):
        best = infer(equations, seed=seed).ranking.head(1000)
        return set(zip(best["regulator"], best["target"], strict=True))

    usual, points = top(equations), np.arange(len(equations.states))
    kept = len(usual & top(equations, 1)) / 1000
    yield goal("`bsubtilis`: top 1,000 kept under another seed", f"{kept:.1%}", "95%", kept >= 0.95)
    kept = min(len(usual & top(equations.take(np.delete(points, k)))) for k in points[::60]) / 1000
    yield goal("The same without one sample, worst of 5", f"{kept:.1%}", "90%", kept >= 0.9)
    for name in ("dream4_1_timeseries", "dream4_1_all", "dream4_1_multifactorial", "bsubtilis"):
        clean = sum(
            infer(shuffled(real(name)[0], seed), seed=seed).edges.empty for seed in range(10)
        )
        yield goal(
            f"`{name}`, genes shuffled: runs with no edge", f"{clean} of 10", "9", clean >= 9
        )


def peer_aupr(equations, known, scores):
    """`scores` is regulators by targets."""
    genes = equations.genes.index
    ranking = pd.DataFrame(
        scores, genes[equations.regulators].rename("regulator"), genes.rename("target")
    )
    ranking = ranking.stack().rename("score").reset_index().query("regulator != target")
    ranking = ranking.sort_values("score", ascending=False).assign(weight=1)
    return score_against_known(equations, ranking, ranking[:1], known, 1).metrics["aupr"]


def speed(folder):
    equations, known = real("bsubtilis")
    states, regulators = equations.states, equations.regulators
    ours = timed(lambda: infer(equations), 2)[0]
    whole = watched_run(folder, shared_dataset("bsubtilis"), "network/posterior/edges.tsv").seconds

    dataset = portia.GeneExpressionDataset()
    for k, state in enumerate(states):
        dataset.add(portia.Experiment(k, state))
    seconds, scores = timed(
        lambda: portia.run(dataset, tf_idx=regulators, method="fast", verbose=False)
    )
    title = f"PORTIA 0.0.21, whose AUPR is {peer_aupr(equations, known, scores[regulators]):.3f}"
    yield speed_goal(f"`bsubtilis`, inference alone, against {title}", ours, seconds, 5)
    yield speed_goal("The whole run against the same call", whole, seconds, 5)

    forest = RandomForestRegressor(100, max_features="sqrt", n_jobs=CORES, random_state=0)
    targets = np.linspace(0, states.shape[1] - 1, GENIE3_TARGETS).astype(int)
    seconds = timed(
        lambda: [forest.fit(states[:, regulators[regulators != t]], states[:, t]) for t in targets]
    )[0]
    seconds *= states.shape[1] / GENIE3_TARGETS
    yield speed_goal("Inference alone, against GENIE3 with 100 trees", ours, seconds, 50)
    yield speed_goal("The whole run against the same", whole, seconds, 50)


def scale(folder):
    rng = np.random.default_rng(5)
    regulators = rng.normal(size=(1000, 1500))
    driven = sum(regulators[:, rng.integers(1500, size=18_500)] for _ in range(3))
    kinds = {
        "few regulators": np.hstack([regulators, driven + rng.normal(size=driven.shape)]),
        "shared factors": factors(1000, 20_000, 40, rng, 0.3),
    }
    (folder / "tfs.txt").write_text("\n".join(f"G{k + 1}" for k in range(1500)))
    for kind, values in kinds.items():
        matrix = save_matrix(folder / f"{kind}.tsv", values.round(3))
        dataset = {"matrix": matrix, "values": "transformed", "regulators": "tfs.txt"}
        run = watched_run(folder, dataset, "network/posterior/edges.tsv")
        found, is_met = (
            f"{run.seconds:.0f} s, {run.peak_mb / 1e3:.1f} GB",
            run.seconds < 300 and run.peak_mb < 4000,
        )
        yield goal(
            f"20,000 targets, 1,500 regulators, 1,000 samples: {kind}", found, "300 s, 4 GB", is_met
        )
