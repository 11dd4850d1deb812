"""Batch effects, removed by a linear model that keeps what the user protects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.axis_tests import design_columns, explained_share
from genespan.design import FILE_ANNOTATION, Roles, is_factor, is_informative
from genespan.errors import InputError, listed
from genespan.matrix import Matrix, dense
from genespan.names import find_column

PROTECTED_ROLES = ("series", "time", "target", "perturbation")
STRONG_TIE = 0.4
MOST_DESIGN_VALUES = 200_000_000


@dataclass(frozen=True)
class BatchEffects:
    """Batches by genes. They sum to zero, so a sample of no known batch needs no shift."""

    names: np.ndarray
    shifts: np.ndarray

    def remove(self, matrix: Matrix, batches: pd.Series) -> Matrix:
        codes = pd.Index(self.names).get_indexer(batches.astype(object).map(str))
        shifts = np.vstack([self.shifts, np.zeros(matrix.n_genes)])
        kind = np.float32 if matrix.is_sparse else np.float64
        return matrix.densified().map(
            lambda block, rows: (dense(block) - shifts[codes[rows]]).astype(kind)
        )


def _check_unprotected(samples: pd.DataFrame, batch: pd.Series) -> None:
    """Stop where removal would also remove much of an annotation that may be the biology."""
    tied = []
    for name, column in samples.items():
        present = column.notna().to_numpy()
        if name not in (batch.name, FILE_ANNOTATION) and is_informative(column):
            values = design_columns(column[present], is_factor(column))
            share, p_value = explained_share(values, batch[present], True, adjusted=True)
            if ((share > STRONG_TIE) & (p_value * len(share) < 0.05)).any():
                tied.append(name)
    if tied:
        raise InputError(
            f"the batch '{batch.name}' is strongly tied to {listed(tied)}, whose effects would be "
            "removed with it. List what to keep under `design.protect`, or set `protect: []`."
        )


def _residual(columns: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return columns - kept @ np.linalg.lstsq(kept, columns, rcond=1e-10)[0]


def _protected_design(protected: list[pd.Series], as_factor: list[bool], count: int) -> np.ndarray:
    width = sum(
        c.nunique() if factor else 1 for c, factor in zip(protected, as_factor, strict=True)
    )
    if width * count > MOST_DESIGN_VALUES:
        raise InputError(
            f"protecting {width:,} groups in {count:,} samples is over the limit of "
            f"{MOST_DESIGN_VALUES:,} values. Protect fewer columns, or drop `design.batch`."
        )
    return np.hstack([np.ones((count, 1)), *map(design_columns, protected, as_factor)])


def _protected(samples: pd.DataFrame, roles: Roles) -> tuple[list[pd.Series], list[bool]]:
    """The columns whose effects are kept, and whether each is a factor."""
    roled = {role: roles.column(role, samples) for role in PROTECTED_ROLES if getattr(roles, role)}
    named = [find_column(samples, name, "design.protect") for name in roles.protect or ()]
    as_factor = [role != "time" or is_factor(column) for role, column in roled.items()]
    return [*roled.values(), *named], [*as_factor, *map(is_factor, named)]


def batch_covariates(samples: pd.DataFrame, roles: Roles) -> dict[str, np.ndarray]:
    """What a test of the batch must allow for: protected effects stay, however they lie in it."""
    if not roles.batch or not (protected := _protected(samples, roles))[0]:
        return {}
    return {str(roles.column("batch", samples).name): _protected_design(*protected, len(samples))}


def fit_batch_effects(matrix: Matrix, samples: pd.DataFrame, roles: Roles) -> BatchEffects:
    """As limma's `removeBatchEffect`, with the protected columns as its design."""
    batch = roles.column("batch", samples)
    if batch.isna().any():
        raise InputError(f"{listed(samples.index[batch.isna()])} has no batch. Fill it in.")
    protected, as_factor = _protected(samples, roles)
    if roles.protect is None:
        _check_unprotected(samples.drop(columns=[column.name for column in protected]), batch)

    codes, names = pd.factorize(batch.astype(object).map(str), sort=True)
    to_shifts = np.vstack([np.eye(len(names) - 1), -np.ones(len(names) - 1)])
    contrasts = to_shifts[codes]

    def is_confounded(residual: np.ndarray) -> bool:
        return bool((np.linalg.svd(residual, compute_uv=False) < 1e-6).any())

    distinct = _residual(contrasts, _protected_design(protected, as_factor, len(codes)))
    if is_confounded(distinct):
        culprits = [
            column.name
            for column, factor in zip(protected, as_factor, strict=True)
            if is_confounded(
                _residual(contrasts, _protected_design([column], [factor], len(codes)))
            )
        ]
        raise InputError(
            f"the batch '{batch.name}' cannot be told apart from the protected "
            f"{listed(culprits or [column.name for column in protected])}: it is confounded, and "
            "removing one removes the other. Drop `design.batch`."
        )
    estimator = np.linalg.pinv(distinct)
    effects = sum(matrix.each(lambda block, rows: estimator[:, rows] @ block))
    return BatchEffects(names.to_numpy(), to_shifts @ effects)
