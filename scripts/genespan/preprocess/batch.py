"""Batch effects, removed by a linear model that keeps what the design protects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.account import record
from genespan.design import Design
from genespan.errors import InputError, listed
from genespan.linear_models.batches import shifted
from genespan.linear_models.columns import (
    design_columns,
    explained_share,
    is_factor,
    is_informative,
)
from genespan.linear_models.structure import is_nested
from genespan.log import log
from genespan.matrix import Matrix
from genespan.roles import FILE_ANNOTATION

STRONG_TIE = 0.4


@dataclass(frozen=True)
class BatchEffects:
    """Batches by genes. They sum to zero, so a sample of no known batch needs no shift."""

    names: np.ndarray
    shifts: np.ndarray

    def codes(self, batches: pd.Series) -> np.ndarray:
        return pd.Index(self.names).get_indexer(batches.astype(object).map(str))

    def remove(self, matrix: Matrix, batches: pd.Series) -> Matrix:
        return shifted(matrix, self.shifts, self.codes(batches))


def _follows(column: pd.Series, other: pd.Series, as_factor: bool) -> bool:
    """Whether `other` explains much of an annotation, or of one of its levels."""
    present = (column.notna() & other.notna()).to_numpy()
    if present.sum() < 3:
        return False
    values = design_columns(column[present], is_factor(column))
    share, p_value = explained_share(values, other[present], as_factor)
    return bool(((share > STRONG_TIE) & (p_value * len(share) < 0.05)).any())


def _check_unprotected(design: Design) -> None:
    """Stop where removal would also remove much of an annotation that may be the biology."""
    roles, batch = design.roles, design.column("batch")
    spoken_for = {
        batch.name,
        FILE_ANNOTATION,
        design.unit_column.name,
        *(term.column.name for term in design.protected),
    }
    spoken_for |= {column.name for column in roles.listed("technical", design.samples)}
    tied = [
        column
        for name, column in design.samples.items()
        if name not in spoken_for and is_informative(column) and _follows(column, batch, True)
    ]
    chosen = roles.listed("protect", design.samples)
    # Taking out each donor's baseline is meant to take out what the donors differ in.
    removes_units = is_nested(batch, design.units)

    def is_answered(column: pd.Series) -> bool:
        """Protecting a disease says what to keep of its subtypes, but nothing of anything else."""
        return any(_follows(kept, column, is_factor(column)) for kept in chosen)

    unanswered = [column.name for column in tied if not is_answered(column)]
    if unanswered and roles.protect != [] and not removes_units:
        raise InputError(
            f"the batch '{batch.name}' is strongly tied to {listed(unanswered)}, whose effects "
            "would be removed with it. List what to keep under `design.protect`, and what may go "
            "under `design.technical`. If the batches are donors, name them in `design.group` too."
        )
    if lost := [column.name for column in tied]:
        log.warning(f"Removing the batch '{batch.name}' also removes much of {listed(lost)}.")


def fit_batch_effects(matrix: Matrix, design: Design) -> BatchEffects:
    """As limma's `removeBatchEffect`, with the protected columns as its design."""
    batch, model = design.column("batch"), design.batch_model
    if batch.isna().any():
        raise InputError(f"{listed(batch.index[batch.isna()])} has no batch. Fill it in.")
    assert model is not None
    _check_unprotected(design)
    if model.is_confounded:
        names = [term.column.name for term in design.protected]
        culprits = [term.column.name for term in design.protected if design.hides_batch(term)]
        raise InputError(
            f"the batch '{batch.name}' cannot be told apart from the protected "
            f"{listed(culprits or names)}: it is confounded, and removing one removes the other. "
            "Drop `design.batch`."
        )
    alone = batch.index[model.codes < 0]
    if entry := record("sample", alone, "left uncorrected", "alone in its batch"):
        log.warning(str(entry))
    return BatchEffects(model.names, model.shifts(matrix))
