"""Per-sample figures that show outliers. Nothing is dropped on their account."""

import numpy as np
import pandas as pd

from genespan.design import Design
from genespan.matrix import Block, Expression, stored_values, with_values
from genespan.preprocess.batch import BatchEffects
from genespan.preprocess.recipe import Recipe

OUTLYING_Z = 4.0
OUTLYING_RATIO = 1.5
SHALLOW_SHARE = 0.1
LARGEST_PULLED_BATCH = 100


def unusually_large(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Far above the `usual` values, both in robust standard deviations of the log and in ratio."""
    logs = np.log(np.maximum(usual, np.finfo(float).tiny))
    spread = 1.4826 * np.median(np.abs(logs - np.median(logs)))
    return values > np.exp(
        np.median(logs) + min(max(OUTLYING_Z * spread, np.log(OUTLYING_RATIO)), 50)
    )


def _dragged_along(
    expression: Expression, distance: np.ndarray, effects: BatchEffects, batches: pd.Series
) -> np.ndarray:
    """Samples that are far only because an outlier in their batch pulled its correction."""
    codes, means = effects.codes(batches), expression.genes["mean"].to_numpy()
    is_far, sizes = unusually_large(distance, distance), np.bincount(codes + 1)[1:]
    is_dragged = np.zeros(len(codes), dtype=bool)
    far_in_batch = np.bincount(codes[is_far] + 1, minlength=len(sizes) + 1)[1:]
    for batch in np.flatnonzero((far_in_batch > 1) & (sizes <= LARGEST_PULLED_BATCH)):
        rows = np.flatnonzero(is_far & (codes == batch))
        deviations = expression.matrix.samples(rows).to_array() - means
        # In a pair both are equally far, so only the uncorrected values can tell which it is.
        blamed = deviations + effects.shifts[batch] * (sizes[batch] == 2)
        culprit = np.linalg.norm(blamed, axis=1).argmax()
        released = deviations + deviations[culprit] / (sizes[batch] - 1)
        is_dragged[rows] = ~unusually_large(np.sqrt(np.mean(released**2, axis=1)), distance)
        is_dragged[rows[culprit]] = False
    return is_dragged


def sample_quality(
    expression: Expression, fates: pd.DataFrame, recipe: Recipe, design: Design
) -> pd.DataFrame:
    """`distance` is the root mean square deviation from the genes' means."""
    means = expression.genes["mean"].to_numpy()

    def squares(block: Block, _: slice) -> np.ndarray:
        own = with_values(block, np.square(stored_values(block), dtype=float)) @ np.ones(len(means))
        return np.maximum(own - 2 * (block @ means) + means @ means, 0)

    distance = np.sqrt(np.concatenate(list(expression.matrix.each(squares))) / len(means))
    table = fates.loc[expression.samples.index, ["total", "detected"]].assign(distance=distance)
    shallow = (recipe.values == "counts") & (
        table["total"] < SHALLOW_SHARE * table["total"].median()
    )
    distant = unusually_large(distance, distance)
    if recipe.batch:
        distant &= ~_dragged_along(expression, distance, recipe.batch, design.column("batch"))
    reason = np.where(shallow, "few counts", np.where(distant, "far from the others", ""))
    return table.assign(outlier=shallow | distant, reason=reason)
