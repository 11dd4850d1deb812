"""A ranking of edges against a known network, beside plain correlation."""

from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd

from genespan.errors import InputError
from genespan.network.equations.model import Equations

COMPLETE_SHARE = 0.9
CURVE_POINTS = 300
CURVE_COLUMNS = ["ranking", "recall", "precision"]
REGULATORS_AT_ONCE = 256


class RankingMetrics(TypedDict):
    """`early_precision` is the precision among as many pairs as there are known edges."""

    aupr: float
    auroc: float
    early_precision: float


class KnownNetworkMetrics(RankingMetrics):
    """The `known_network` block of metrics.json. `chance` is the AUPR of a random ranking."""

    scope: str
    pairs: int
    edges: int
    chance: float
    precision_of_calls: float
    sign_agreement: float
    correlation_baseline: RankingMetrics


class RankingScore(NamedTuple):
    metrics: RankingMetrics
    curve: pd.DataFrame


class KnownNetworkScore(NamedTuple):
    """`curves` has precision against recall, for the ranking and for plain correlation."""

    metrics: KnownNetworkMetrics
    curves: pd.DataFrame


def ranking_scores(is_true: np.ndarray, scores: np.ndarray, pairs: int, edges: int) -> RankingScore:
    """For falling `scores`. The pairs that are not listed are tied in last place."""
    # The curves have a point at the end of each run of tied scores.
    ends = np.flatnonzero(np.diff(scores, append=-np.inf))
    called = np.append(ends + 1, pairs)
    hits = np.append(np.cumsum(is_true)[ends], edges)
    precision, recall = hits / called, hits / edges
    false_positive_rate = (called - hits) / max(pairs - edges, 1)
    metrics: RankingMetrics = {
        "aupr": np.diff(recall, prepend=0) @ precision,
        "auroc": np.trapezoid(np.append(0, recall), np.append(0, false_positive_rate)),
        "early_precision": np.interp(edges, np.append(0, called), np.append(0, hits)) / edges,
    }
    shown = np.unique(np.geomspace(1, len(called), CURVE_POINTS).round().astype(int)) - 1
    curve = pd.DataFrame({"recall": recall[shown], "precision": precision[shown]})
    return RankingScore(metrics, curve)


def _most_correlated(
    states: np.ndarray, regulators: np.ndarray, targets: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of largest absolute correlation, as regulator·genes + target, best first."""
    unit = states - states.mean(0)
    unit = (unit / (np.linalg.norm(unit, axis=0) + np.finfo(float).tiny)).astype(np.float32)
    pairs, scores, right = np.empty(0, dtype=int), np.empty(0), unit[:, targets]
    for start in range(0, len(regulators), REGULATORS_AT_ONCE):
        some = regulators[start : start + REGULATORS_AT_ONCE]
        sizes = np.abs(unit[:, some].T @ right)
        floor = scores[-1] if len(scores) == most else -1
        rows, columns = np.nonzero((sizes > floor) & (some[:, None] != targets))
        pairs = np.append(pairs, some[rows] * states.shape[1] + targets[columns])
        scores = np.append(scores, sizes[rows, columns])
        best = np.argsort(-scores, kind="stable")[:most]
        pairs, scores = pairs[best], scores[best]
    return pairs, scores


def score_against_known(
    equations: Equations,
    ranking: pd.DataFrame,
    called: pd.DataFrame,
    known: pd.DataFrame,
    max_edges: int,
) -> KnownNetworkScore:
    """A network that names nearly every gene is taken as complete, and all pairs are scored.

    Otherwise it is silent on most pairs, and only its own regulators and targets count.
    """
    genes = equations.genes.index

    def pair_codes(table: pd.DataFrame) -> np.ndarray:
        """One number a pair: regulator·genes + target."""
        regulator, target = (genes.get_indexer(table[end]) for end in ("regulator", "target"))
        return regulator * len(genes) + target

    truth = pair_codes(known)
    sources, sinks = np.divmod(truth, len(genes))
    is_complete = len(np.union1d(sources, sinks)) >= COMPLETE_SHARE * len(genes)
    regulators = (
        equations.regulators if is_complete else np.intersect1d(equations.regulators, sources)
    )
    targets = np.arange(len(genes)) if is_complete else np.unique(sinks)

    def is_scored(codes: np.ndarray) -> np.ndarray:
        return np.isin(codes // len(genes), regulators) & np.isin(codes % len(genes), targets)

    signs = pd.Series(known["sign"].to_numpy(), truth)[is_scored(truth)]
    if signs.empty:
        raise InputError(
            "no edge of `known_network` starts at a listed regulator. Correct one of the files."
        )
    pairs = len(regulators) * len(targets) - len(np.intersect1d(regulators, targets))

    def scored(codes: np.ndarray, scores: np.ndarray) -> RankingScore:
        kept = is_scored(codes)
        return ranking_scores(np.isin(codes[kept], signs.index), scores[kept], pairs, len(signs))

    ours = scored(pair_codes(ranking), ranking["score"].to_numpy())
    baseline = scored(*_most_correlated(equations.states, regulators, targets, max_edges))
    calls = pair_codes(called)
    called_signs = signs.reindex(calls[is_scored(calls)])
    agreement = called_signs * np.sign(called["weight"].to_numpy()[is_scored(calls)])
    metrics: KnownNetworkMetrics = {
        "scope": "all pairs" if is_complete else "its regulators and targets",
        "pairs": pairs,
        "edges": len(signs),
        "chance": len(signs) / pairs,
        **ours.metrics,
        "precision_of_calls": called_signs.notna().mean(),
        "sign_agreement": (agreement[agreement.abs() == 1] > 0).mean(),
        "correlation_baseline": baseline.metrics,
    }
    curves = [ours.curve.assign(ranking="genespan"), baseline.curve.assign(ranking="correlation")]
    return KnownNetworkScore(metrics, pd.concat(curves, ignore_index=True)[CURVE_COLUMNS])
