"""Seeded subsets and splits of samples."""

import numpy as np

MOST_ANALYSED = 5000


def subsample(count: int, seed: int, most: int = MOST_ANALYSED) -> np.ndarray:
    """Increasing indices of at most `most` out of `count`."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def assign_folds(groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """A fold for each sample. Groups stay whole, and folds come out about equally large.

    A lone group cannot be held out whole, so it is cut into stretches.
    """
    if len(np.unique(groups)) < 2:
        groups = np.arange(len(groups)) * folds // len(groups)
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    rng = np.random.default_rng(seed)
    # Large groups go first, so that small ones can even the folds out; jitter varies the order.
    order = np.argsort(-sizes * rng.uniform(0.5, 1, len(sizes)))
    filled = [0] * min(folds, len(sizes))
    fold_of_group = np.empty(len(sizes), dtype=int)
    for group in order:
        fold = filled.index(min(filled))
        fold_of_group[group] = fold
        filled[fold] += sizes[group]
    return fold_of_group[codes]
