"""How well some genes rebuild the rest in unseen samples, by ridge regression."""

from typing import TypeAlias

import numpy as np

from genespan.sampling import assign_folds

# Rows and columns.
Entries: TypeAlias = tuple[np.ndarray, ...]
NO_ENTRIES: Entries = (np.empty(0, dtype=int), np.empty(0, dtype=int))
RIDGES = np.geomspace(1e-6, 30, 21)
INNER_FOLDS = 4
TUNED_SIZES = 15


def _errors(
    train: np.ndarray,
    test: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    unscored: Entries = NO_ENTRIES,
) -> np.ndarray:
    """Test sums of squares, sizes by ridges. Panel genes are measured, so they carry no error."""
    train_products, test_products = train[:, order].T @ train, test[:, order].T @ test
    lengths = np.linalg.norm(train[:, order], axis=0)
    lengths[lengths <= 1e-10 * lengths.max()] = np.inf
    # Sums over the genes outside the panel, for every prefix, need only these small matrices.
    train_all, cross_all = train_products @ train_products.T, test_products @ train_products.T
    total, errors = np.sum(test**2), []
    for k in sizes:
        gram, test_gram = train_products[:k, order[:k]], test_products[:k, order[:k]]
        outer, cross = train_all[:k, :k] - gram @ gram, cross_all[:k, :k] - test_gram @ gram
        values, vectors = np.linalg.eigh(gram / lengths[:k] / lengths[:k, None])
        vectors /= lengths[:k, None]
        inverse = 1 / (np.maximum(values, 0) + RIDGES[:, None])
        fitted = (vectors.T @ test_gram @ vectors) * (vectors.T @ outer @ vectors)
        gained = inverse * (2 * np.sum(vectors * (cross @ vectors), axis=0) - inverse @ fitted)
        rows, genes = (axis[~np.isin(unscored[1], order[:k])] for axis in unscored)
        along = (test[np.ix_(rows, order[:k])] @ vectors) * (train_products[:k, genes].T @ vectors)
        excused = np.sum((test[rows, genes] - inverse @ along.T) ** 2, axis=1)
        errors.append(total - np.trace(test_gram) - gained.sum(1) - excused)
    return np.maximum(errors, 0)


def heldout_errors(
    train: np.ndarray,
    groups: np.ndarray,
    test: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    unscored: Entries = NO_ENTRIES,
) -> np.ndarray:
    """The test sum of squares when the first k genes of `order` are measured, for each size k.

    Both sides are centred by the training means. The ridge is tuned within the training samples.
    The `unscored` entries of `test` are left out of the sum.
    """
    sizes = np.minimum(sizes, len(order))
    tuned = np.unique(np.geomspace(sizes.min(), sizes.max(), TUNED_SIZES).round().astype(int))
    folds, inner = assign_folds(groups, INNER_FOLDS, 0), np.zeros((len(tuned), len(RIDGES)))
    for fold in np.unique(folds):
        mean = train[folds != fold].mean(0)
        inner += _errors(train[folds != fold] - mean, train[folds == fold] - mean, order, tuned)
    best = np.interp(sizes, tuned, inner.argmin(1)).round().astype(int)
    return _errors(train, test, order, sizes, unscored)[np.arange(len(sizes)), best]
