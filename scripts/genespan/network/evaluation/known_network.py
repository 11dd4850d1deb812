"""A ranking of edges against a known network, beside plain correlation."""

import numpy as np
import pandas as pd

from genespan.errors import InputError
from genespan.network.equations import Equations

COMPLETE_SHARE = 0.9
CURVE_POINTS = 300
CURVE_COLUMNS = ["ranking", "recall", "precision"]
REGULATORS_AT_ONCE = 256


def ranking_scores(
    is_true: np.ndarray, scores: np.ndarray, pairs: int, edges: int
) -> tuple[dict, pd.DataFrame]:
    """For falling `scores`. The pairs that are not listed are tied in last place."""
    ends = np.flatnonzero(np.diff(scores, append=-np.inf))
    called, hits = np.append(ends + 1, pairs), np.append(np.cumsum(is_true)[ends], edges)
    precision, recall = hits / called, hits / edges
    false_share = (called - hits) / max(pairs - edges, 1)
    measures = {
        "aupr": np.diff(recall, prepend=0) @ precision,
        "auroc": np.trapezoid(np.append(0, recall), np.append(0, false_share)),
        "early_precision": np.interp(edges, np.append(0, called), np.append(0, hits)) / edges,
    }
    shown = np.unique(np.geomspace(1, len(called), CURVE_POINTS).round().astype(int)) - 1
    return measures, pd.DataFrame({"recall": recall[shown], "precision": precision[shown]})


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
) -> tuple[dict, pd.DataFrame]:
    """A network that names nearly every gene is taken as complete, and all pairs are scored.

    Otherwise it is silent on most pairs, and only its own regulators and targets count.
    """
    genes = equations.genes.index

    def pair_codes(table: pd.DataFrame) -> np.ndarray:
        return genes.get_indexer(table["regulator"]) * len(genes) + genes.get_indexer(
            table["target"]
        )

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

    def scored(codes: np.ndarray, scores: np.ndarray) -> tuple[dict, pd.DataFrame]:
        kept = is_scored(codes)
        return ranking_scores(np.isin(codes[kept], signs.index), scores[kept], pairs, len(signs))

    ours, our_curve = scored(pair_codes(ranking), ranking["score"].to_numpy())
    plain, plain_curve = scored(*_most_correlated(equations.states, regulators, targets, max_edges))
    calls = pair_codes(called)
    called_signs = signs.reindex(calls[is_scored(calls)])
    agreement = called_signs * np.sign(called["weight"].to_numpy()[is_scored(calls)])
    metrics = {
        "scope": "all pairs" if is_complete else "its regulators and targets",
        "pairs": pairs,
        "edges": len(signs),
        "chance": len(signs) / pairs,
        **ours,
        "precision_of_calls": called_signs.notna().mean(),
        "sign_agreement": (agreement[agreement.abs() == 1] > 0).mean(),
        "correlation_baseline": plain,
    }
    curves = [our_curve.assign(ranking="genespan"), plain_curve.assign(ranking="correlation")]
    return metrics, pd.concat(curves, ignore_index=True)[CURVE_COLUMNS]
