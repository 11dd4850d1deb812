"""What was done to each sample, read from the annotations and checked."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.design import Roles
from genespan.errors import InputError, listed
from genespan.names import find_genes

# Direction and relative size of the push on the perturbed gene. Only ratios matter.
PUSH = {
    **dict.fromkeys(["knockout", "ko", "deletion"], -1.0),
    **dict.fromkeys(["knockdown", "kd", "crispri", "rnai"], -0.4),
    **dict.fromkeys(["overexpression", "oe", "crispra"], 1.0),
}
CONTROLS = {"control", "ctrl", "wildtype", "wt", "none", "nontargeting", "nt", "ntc"}
UNSTATED_PUSH = -1.0


@dataclass(frozen=True)
class Experiment:
    """`series` is -1 for a steady state; `push[s, g]` is non-zero where s perturbs gene g."""

    series: np.ndarray
    time: np.ndarray
    push: sparse.csr_array
    control: np.ndarray


def _word(text: object) -> str:
    return "" if pd.isna(text) else re.sub(r"[\W_]", "", str(text).casefold())


def _time_courses(samples: pd.DataFrame, roles: Roles) -> tuple[np.ndarray, np.ndarray]:
    written = roles.column("time", samples)
    if roles.series:
        series, names = pd.factorize(roles.column("series", samples))
    else:
        series, names = np.where(written.notna(), 0, -1), ["the only series"]
    time = pd.to_numeric(written.astype(object), errors="coerce").to_numpy(dtype=float)
    timeless = (series >= 0) & ~np.isfinite(time)
    if timeless.any():
        rows = [f"{name}: {value}" for name, value in written[timeless].items()]
        raise InputError(
            f"these samples are in a series, but their time is not a number: {listed(rows)}. "
            "Point `design.time` at a column of plain numbers, or empty their series."
        )
    points = pd.Series(time).groupby(series).transform("nunique").to_numpy()
    lonely = (series >= 0) & (points < 2)
    if lonely.any():
        raise InputError(
            f"a series needs two time points, but {listed(np.array(names)[series[lonely]])} has "
            f"one (samples {listed(samples.index[lonely])}). Empty the series of these samples "
            "to use them as steady states."
        )
    return series, np.where(series >= 0, time, 0)


def _perturbed_genes(targets: pd.Series, genes: pd.DataFrame) -> dict[str, list[int]]:
    """The genes of each distinct label. A label is one gene, or several with , ; + | between."""
    labels = [str(label) for label in targets.unique()]
    parts = {label: [part for part in re.split(r"[,;+|\s]+", label) if part] for label in labels}
    words = [*labels, *(part for label in labels for part in parts[label])]
    position = dict(zip(words, find_genes(words, genes), strict=True))
    found = {
        label: [position[label]] if position[label] >= 0 else [position[p] for p in parts[label]]
        for label in labels
    }
    unknown = {
        label
        for label in labels
        if min(found[label], default=-1) < 0 and _word(label) not in CONTROLS
    }
    if unknown:
        rows = [f"{name}: {label}" for name, label in targets.items() if str(label) in unknown]
        raise InputError(
            f"these samples have a target that is not a gene of the matrix: {listed(rows)}. "
            "Correct the name, or mark the sample as `control`."
        )
    return {label: [gene for gene in found[label] if gene >= 0] for label in labels}


def read_experiment(samples: pd.DataFrame, roles: Roles, genes: pd.DataFrame) -> Experiment:
    targets = roles.column("target", samples).astype(object)
    written = roles.column("perturbation", samples).astype(object)
    kinds = written.map({kind: _word(kind) for kind in written.dropna().unique()}).fillna("")
    unknown = ~kinds.isin({"", *PUSH, *CONTROLS})
    if unknown.any():
        rows = [f"{name}: {kind}" for name, kind in written[unknown].items()]
        raise InputError(
            f"these samples have an unknown perturbation: {listed(rows)}. "
            "Use knockout, knockdown, overexpression or control."
        )
    aimless = kinds.isin(PUSH) & targets.isna()
    if aimless.any():
        raise InputError(
            f"these samples are perturbed but have no target: {listed(samples.index[aimless])}. "
            "Name the gene in the column of `design.target`."
        )
    control = kinds.isin(CONTROLS).to_numpy()
    aimed = np.flatnonzero(targets.notna().to_numpy() & ~control)
    genes_of = _perturbed_genes(targets.iloc[aimed], genes)
    push = sparse.dok_array((len(samples), len(genes)))
    for row, label, kind in zip(aimed, targets.iloc[aimed], kinds.iloc[aimed], strict=True):
        control[row] = not genes_of[str(label)]
        for gene in genes_of[str(label)]:
            push[row, gene] = PUSH.get(kind, UNSTATED_PUSH)
    return Experiment(*_time_courses(samples, roles), push.tocsr(), control)
