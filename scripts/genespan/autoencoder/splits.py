"""Disjoint training, validation and test samples, with groups kept whole."""

from dataclasses import dataclass

import numpy as np

from genespan.sampling import assign_folds, subsample

TEST_FOLDS = 5
VALIDATION_FOLDS = 7
CROSS_VALIDATE_BELOW = 1000
MOST_VALIDATION = 2000
MOST_TEST = 20_000


@dataclass(frozen=True)
class Split:
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def _split(groups: np.ndarray, is_test: np.ndarray, seed: int) -> Split:
    rest, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    folds = assign_folds(groups[rest], VALIDATION_FOLDS, seed)
    is_validation = folds == folds.max()  # the first fold starts from the largest group
    validation = rest[is_validation]
    return Split(
        rest[~is_validation],
        validation[subsample(len(validation), seed, MOST_VALIDATION)],
        test[subsample(len(test), seed, MOST_TEST)],
    )


def scoring_splits(groups: np.ndarray, seed: int) -> list[Split]:
    """One split where samples are many; otherwise enough to test every sample once."""
    folds = assign_folds(groups, TEST_FOLDS, seed)
    tested = np.unique(folds) if len(groups) < CROSS_VALIDATE_BELOW else [folds.max()]
    return [_split(groups, folds == fold, seed) for fold in tested]


def final_split(groups: np.ndarray, seed: int) -> Split:
    """For the model that users get: no sample is held back for a test."""
    return _split(groups, np.zeros(len(groups), dtype=bool), seed)
