"""The comparison with PCA, from errors on samples that neither model has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import stdtrit

MODELS = ("pca", "autoencoder")
NEIGHBOURS = 10
NEGLIGIBLE_GAIN = 0.005


@dataclass(frozen=True)
class Trial:
    """One training. `tests` has a row for each test sample; `losses`, for each epoch."""

    latent: int
    seed: int
    fold: int
    genes: int
    tests: pd.DataFrame
    losses: pd.DataFrame


def neighbours_agree(
    known_codes: np.ndarray, known_labels: np.ndarray, codes: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """1 where the nearest labelled training samples vote for the right label; NaN without one."""
    labelled = known_labels >= 0
    if not labelled.any():
        return np.full(len(labels), np.nan)
    ranks = range(1, min(NEIGHBOURS, labelled.sum()) + 1)
    votes = known_labels[labelled][KDTree(known_codes[labelled]).query(codes, list(ranks))[1]]
    winner = (votes[:, :, None] == votes[:, None, :]).sum(2).argmax(1)
    return np.where(labels >= 0, votes[np.arange(len(votes)), winner] == labels, np.nan)


def _tests(trials: Sequence[Trial]) -> pd.DataFrame:
    scored = sorted((t for t in trials if len(t.tests)), key=lambda t: (t.latent, t.seed, t.fold))
    return pd.concat([t.tests.assign(latent=t.latent, seed=t.seed, genes=t.genes) for t in scored])


def comparison(trials: Sequence[Trial]) -> pd.DataFrame:
    """Variance retained is 1 − SSE/SST around the training mean, pooled over a seed's folds."""
    rows = [
        {
            "model": model,
            "latent": latent,
            "seed": seed,
            "test_mse": tests[model].sum() / tests["genes"].sum(),
            "test_variance_retained": 1 - tests[model].sum() / tests["total"].sum(),
            "neighbour_accuracy": tests[f"{model}_agrees"].mean(),
        }
        for (latent, seed), tests in _tests(trials).groupby(["latent", "seed"])
        for model in MODELS
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def verdicts(trials: Sequence[Trial]) -> pd.DataFrame:
    """The gain over PCA at each width, with a 95% interval paired over groups and seeds."""
    rows = []
    for latent, tests in _tests(trials).groupby("latent"):
        tests = tests.assign(gain=tests["pca"] - tests["autoencoder"])
        groups, seeds = (tests.groupby(key)[["gain", "total"]].sum() for key in ("group", "seed"))
        total = groups["total"].sum()
        gain = groups["gain"].sum() / total
        spare = max(len(groups) - 1, 1)
        variance = np.sum((groups["gain"] - gain * groups["total"]) ** 2) * len(groups) / spare / total**2
        variance += np.nan_to_num((seeds["gain"] / seeds["total"]).var()) / len(seeds)
        margin = stdtrit(spare, 0.975) * np.sqrt(variance)
        is_clear = abs(gain) > max(margin, NEGLIGIBLE_GAIN)
        rows.append(
            {
                "latent": latent,
                "verdict": "tied" if not is_clear else "better" if gain > 0 else "worse",
                **{model: 1 - tests[model].sum() / total for model in MODELS},
                "gain": gain,
                "gain_low": gain - margin,
                "gain_high": gain + margin,
            }
        )
    return pd.DataFrame(rows)
