"""Several files as one dataset: all of their samples, on the genes that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.account import record, set_aside
from genespan.errors import InputError, concerning, listed
from genespan.log import log
from genespan.matrix import Expression, Matrix
from genespan.names import gene_key
from genespan.preprocess.profile import LARGEST_LOG, profile_matrix
from genespan.reading.annotations import storable_name
from genespan.reading.text import cell_text
from genespan.roles import FILE_ANNOTATION
from genespan.workflow.inputs import is_mtx

LEAST_SHARED = 0.5


@dataclass(frozen=True)
class Part:
    """`name` tells this file from the others."""

    path: Path
    name: str
    expression: Expression


def _numbered(ids: pd.Index) -> pd.Index:
    """The second row of an id pairs with the second in another file."""
    repeats = ids.to_series().groupby(level=0).cumcount().to_numpy()
    return pd.MultiIndex.from_arrays([ids, repeats])


def _positions(wanted: pd.Index, ids: pd.Index) -> np.ndarray:
    """Where each wanted gene stands among a file's, or -1. Ensembl versions may differ."""
    if ids.equals(wanted):
        return np.arange(len(ids))
    found = _numbered(ids).get_indexer(_numbered(wanted))
    gaps, left = np.flatnonzero(found < 0), np.setdiff1d(np.arange(len(ids)), found)
    if len(gaps) and len(left):
        loose = _numbered(ids[left].map(gene_key)).get_indexer(
            _numbered(wanted[gaps].map(gene_key))
        )
        found[gaps] = np.where(loose >= 0, left[loose], -1)
    return found


def _check_whole(part: Part, fullest: Part, positions: np.ndarray) -> None:
    own, wanted = part.expression.genes.index, fullest.expression.genes.index
    with concerning(part.path):
        # A program writes every gene of its annotation, so a list that just stops was cut short.
        stops_early = len(own) < len(wanted) and own.equals(wanted[: len(own)])
        if stops_early and len(part.expression.samples) == 1:
            raise InputError(
                f"it stops after {len(own):,} of the {len(wanted):,} genes of {fullest.path}, so "
                "it seems to be truncated. Copy it again."
            )
        if np.mean(positions >= 0) < LEAST_SHARED:
            raise InputError(
                f"it lacks most genes of {fullest.path} ({listed(wanted[positions < 0])}). Use "
                "files that are whole, and name their genes alike; `gene_column` chooses the names."
            )


def _check_alike(parts: Sequence[Part]) -> None:
    """Joined, the counts of one file would hide that another holds logs."""
    logs, counts = [], []
    for part in parts:
        if is_mtx(part.path):  # it would have to be loaded whole
            continue
        profile = profile_matrix(Matrix.of(part.expression.matrix.load(0)))
        if (profile.whole_share == 1 and profile.greatest > 1) or profile.greatest > LARGEST_LOG**2:
            counts.append(part.path)
        elif profile.whole_share < 0.1 and profile.greatest < LARGEST_LOG:
            logs.append(part.path)
    if logs and counts:
        raise InputError(
            f"{logs[0]} holds small fractions, like logs, but {counts[0]} does not. Use files of "
            "one kind of values; `layer` chooses the same matrix in each."
        )


def _annotations(parts: Sequence[Part]) -> pd.DataFrame:
    tables = [part.expression.samples for part in parts]
    samples = pd.concat(tables)
    for name in samples.select_dtypes("object"):  # labels that differ between files
        samples[name] = samples[name].map(cell_text, na_action="ignore").astype("category")
    files = np.repeat([part.name for part in parts], [len(table) for table in tables])
    if samples.index.has_duplicates:
        repeated = samples.index[samples.index.duplicated()].unique()
        is_alone = all(len(table) == 1 for table in tables)
        samples.index = pd.Index(files if is_alone else files.astype(object) + "_" + samples.index)
        reason = "in several files, so every sample is named after its file"
        record("sample name", repeated, "kept apart", reason)
    samples[storable_name(FILE_ANNOTATION, 0, samples.columns)] = pd.Categorical(files)
    return samples


def join_parts(parts: Sequence[Part]) -> Expression:
    """A gene that a file lacks was not measured there, so it is set aside, never taken as zero."""
    _check_alike(parts)
    fullest = max(parts, key=lambda part: len(part.expression.genes))
    genes = fullest.expression.genes
    positions = [_positions(genes.index, part.expression.genes.index) for part in parts]
    for part, found in zip(parts, positions, strict=True):
        _check_whole(part, fullest, found)
    is_shared = np.all([found >= 0 for found in positions], axis=0)
    if not is_shared.any():
        raise InputError("no gene is in every file. Use files counted against one annotation.")
    matrices, lost = [], []
    for part, found in zip(parts, positions, strict=True):
        matrices.append(part.expression.matrix.genes(found[is_shared]))
        lost.extend(part.expression.genes.index.delete(found[is_shared]))
    if entry := set_aside("gene", dict.fromkeys(lost), "not in every file"):
        log.warning(str(entry))
    return Expression(Matrix.stacked(matrices), _annotations(parts), genes[is_shared])
