"""The comparison with PCA, from errors on samples that neither model has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import stdtrit

MODELS = ("pca", "autoencoder")
FINAL_FOLD = -1
NEIGHBOURS = 10
NEGLIGIBLE_GAIN = 0.005


@dataclass(frozen=True)
class Trials:
    """Trainings, with a row of `tests` for each test sample and of `losses` for each epoch."""

    tests: pd.DataFrame
    losses: pd.DataFrame

    @classmethod
    def joined(cls, parts: Sequence["Trials"]) -> "Trials":
        """In an order that does not depend on how the work was split."""

        def join(tables: list[pd.DataFrame]) -> pd.DataFrame:
            if not (filled := [table for table in tables if len(table)]):
                return pd.DataFrame()
            return pd.concat(filled).sort_values(["latent", "seed", "fold"], ignore_index=True)

        return cls(join([part.tests for part in parts]), join([part.losses for part in parts]))


def neighbours_agree(
    known_codes: np.ndarray, known_labels: np.ndarray, codes: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """1 where the commonest label of the nearest training samples is right; NaN without a label."""
    labelled = known_labels >= 0
    if not labelled.any():
        return np.full(len(labels), np.nan)
    ranks = list(range(1, min(NEIGHBOURS, labelled.sum()) + 1))
    _, nearest = KDTree(known_codes[labelled]).query(codes, ranks)
    neighbour_labels = known_labels[labelled][nearest]
    frequency = (neighbour_labels[:, :, None] == neighbour_labels[:, None, :]).sum(2)
    predicted = neighbour_labels[np.arange(len(codes)), frequency.argmax(1)]
    return np.where(labels >= 0, predicted == labels, np.nan)


def comparison(all_tests: pd.DataFrame) -> pd.DataFrame:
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
        for (latent, seed), tests in all_tests.groupby(["latent", "seed"])
        for model in MODELS
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def verdicts(all_tests: pd.DataFrame) -> pd.DataFrame:
    """The gain over PCA at each width, with a 95% interval paired over groups and seeds.

    The gain is a ratio of sums, Σ(SSE of PCA − SSE of the autoencoder) / ΣSST. Its variance is that
    of a ratio estimator over the groups, plus that of the mean over the seeds.
    """
    rows = []
    for latent, tests in all_tests.groupby("latent"):
        tests = tests.assign(gain=tests["pca"] - tests["autoencoder"])
        groups, seeds = (tests.groupby(key)[["gain", "total"]].sum() for key in ("group", "seed"))
        total = groups["total"].sum()
        gain = groups["gain"].sum() / total
        degrees_of_freedom = max(len(groups) - 1, 1)
        residuals = groups["gain"] - gain * groups["total"]
        variance = np.sum(residuals**2) * len(groups) / degrees_of_freedom / total**2
        variance += np.nan_to_num((seeds["gain"] / seeds["total"]).var()) / len(seeds)
        margin = stdtrit(degrees_of_freedom, 0.975) * np.sqrt(variance)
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
