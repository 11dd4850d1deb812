"""Per-sample figures that show outliers. Nothing is dropped on their account."""

import numpy as np
import pandas as pd

from genespan.matrix import Block, Expression, stored_values, with_values

OUTLYING_Z = 4.0
OUTLYING_RATIO = 1.5
SHALLOW_SHARE = 0.1


def unusually_large(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Far above the `usual` values, both in robust standard deviations of the log and in ratio."""
    logs = np.log(np.maximum(usual, np.finfo(float).tiny))
    spread = 1.4826 * np.median(np.abs(logs - np.median(logs)))
    return values > np.exp(
        np.median(logs) + min(max(OUTLYING_Z * spread, np.log(OUTLYING_RATIO)), 50)
    )


def sample_quality(expression: Expression, fates: pd.DataFrame, is_counts: bool) -> pd.DataFrame:
    """`distance` is the root mean square deviation from the genes' means."""
    means = expression.genes["mean"].to_numpy()

    def squares(block: Block, _: slice) -> np.ndarray:
        own = with_values(block, np.square(stored_values(block), dtype=float)) @ np.ones(len(means))
        return np.maximum(own - 2 * (block @ means) + means @ means, 0)

    distance = np.sqrt(np.concatenate(list(expression.matrix.each(squares))) / len(means))
    table = fates.loc[expression.samples.index, ["total", "detected"]].assign(distance=distance)
    shallow = is_counts & (table["total"] < SHALLOW_SHARE * table["total"].median())
    distant = unusually_large(distance, distance)
    reason = np.where(shallow, "few counts", np.where(distant, "far from the others", ""))
    return table.assign(outlier=shallow | distant, reason=reason)
