"""From samples and what was done to them, to equations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.account import set_aside
from genespan.errors import InputError
from genespan.log import log
from genespan.matrix import Block, Matrix, dense
from genespan.names import find_genes
from genespan.network.equations.experiment import Experiment
from genespan.network.equations.model import FEWEST_ROWS, Equations
from genespan.network.settings import LEAST_DETECTED_SHARE, MOST_REGULATORS
from genespan.sampling import subsample


def _points(series: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Each sample's point. Points of a series are adjacent and in time order."""
    alone = np.where(series < 0, np.arange(len(series)), 0)
    return np.unique(np.column_stack([series, time, alone]), axis=0, return_inverse=True)[1]


def _most_variable(states: np.ndarray, regulators: np.ndarray) -> np.ndarray:
    if len(regulators) <= MOST_REGULATORS:
        return regulators
    log.warning(
        f"Only the {MOST_REGULATORS:,} most variable of {len(regulators):,} genes are tried as "
        "regulators. Set `regulators` to choose them yourself."
    )
    order = np.argsort(-states.var(0)[regulators], kind="stable")
    return np.sort(regulators[order[:MOST_REGULATORS]])


def _often_detected(matrix: Matrix) -> np.ndarray:
    if not matrix.is_sparse:
        return np.arange(matrix.n_genes)
    detected = sum(matrix.each(lambda block, _: (block != 0).sum(0))) / matrix.n_samples
    modelled = np.flatnonzero(detected >= LEAST_DETECTED_SHARE)
    if len(modelled) < matrix.n_genes:
        log.warning(
            f"The network leaves out {matrix.n_genes - len(modelled):,} genes that are detected in "
            f"under {LEAST_DETECTED_SHARE:.0%} of the samples."
        )
    return modelled


def _listed_regulators(
    names: Sequence[str], genes: pd.DataFrame, modelled: np.ndarray
) -> np.ndarray:
    """Their positions among the modelled genes. Those that a filter took are named."""
    found, listed = find_genes(names, genes), np.array(names, dtype=object)
    filtered = {
        "dropped in preprocessing": found < 0,
        "too rarely detected": (found >= 0) & ~np.isin(found, modelled),
    }
    for reason, is_filtered in filtered.items():
        if entry := set_aside("regulator", listed[is_filtered], reason):
            log.warning(str(entry))
    return np.flatnonzero(np.isin(modelled, found))


def _averaged(matrix: Matrix, average: sparse.csc_array) -> np.ndarray:
    """average · matrix, a block at a time."""

    def part(block: Block, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        points = np.unique(average[:, rows].indices)
        return points, dense(average[:, rows].tocsr()[points] @ block)

    states = np.zeros((average.shape[0], matrix.n_genes))
    for points, values in matrix.each(part):
        states[points] += values
    return states


def build_equations(
    matrix: Matrix,
    genes: pd.DataFrame,
    experiment: Experiment,
    groups: np.ndarray,
    *,
    regulators: Sequence[str] | None = None,
    rates: np.ndarray | None = None,
    stimuli: np.ndarray | None = None,
    is_abundance: bool = False,
    seed: int = 0,
) -> Equations:
    """Average replicates, link time points, and leave out what is too large or too sparse."""
    # Measured rates make every sample an equation of its own.
    series = experiment.series if rates is None else np.full(matrix.n_samples, -1)
    point_of = _points(series, np.where(series < 0, 0, experiment.time))
    _, first, counts = np.unique(point_of, return_index=True, return_counts=True)
    steady = np.flatnonzero(series[first] < 0)
    kept = np.union1d(steady[subsample(len(steady), seed)], np.flatnonzero(series[first] >= 0))
    if len(kept) < len(first):
        log.warning(f"The network uses a random {len(kept):,} of {len(first):,} samples.")
    average = sparse.csc_array((1 / counts[point_of], (point_of, np.arange(len(point_of)))))[kept]
    first = first[kept]

    modelled = _often_detected(matrix)
    states = _averaged(matrix.genes(modelled), average)
    allowed = np.arange(len(modelled))
    if regulators is not None:
        allowed = _listed_regulators(regulators, genes, modelled)
    follows = np.append(False, np.diff(series[first]) == 0) & (series[first] >= 0)
    equations = Equations(
        genes=genes.iloc[modelled][["symbol"]],
        regulators=_most_variable(states, allowed),
        states=states,
        rates=None if rates is None else (average @ rates)[:, modelled],
        stimuli=None if stimuli is None else (average @ stimuli)[:, modelled],
        series=series[first],
        time=experiment.time[first],
        previous=np.where(follows, np.arange(len(first)) - 1, -1),
        push=sparse.csc_array(average @ experiment.push)[:, modelled],
        control=experiment.control[first],
        group=groups[first],
        is_abundance=is_abundance,
    )
    if len(equations.rows) < FEWEST_ROWS or len(modelled) < 2 or not len(allowed):
        raise InputError(
            f"a network needs {FEWEST_ROWS} steady states or time steps, two genes and a "
            f"regulator; the data give {len(equations.rows)}, {len(modelled)} and {len(allowed)}. "
            "Leave `network` out of `steps`."
        )
    return equations
