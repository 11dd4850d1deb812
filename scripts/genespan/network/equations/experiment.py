"""What was done to each sample, read from the annotations and checked."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from genespan.design import Design
from genespan.errors import InputError, listed
from genespan.network.equations.times import as_numbers
from genespan.roles import CONTROLS, Roles, plain_word

# Direction and relative size of the push on the perturbed gene. Only ratios matter.
PUSH = {
    **dict.fromkeys(["knockout", "ko", "deletion"], -1.0),
    **dict.fromkeys(["knockdown", "kd", "crispri", "rnai"], -0.4),
    **dict.fromkeys(["overexpression", "oe", "crispra"], 1.0),
}
UNSTATED_PUSH = -1.0


@dataclass(frozen=True)
class Experiment:
    """`series` is -1 for a steady state; `push[s, g]` is non-zero where s perturbs gene g."""

    series: np.ndarray
    time: np.ndarray
    push: sparse.csr_array
    control: np.ndarray


def _time_courses(samples: pd.DataFrame, roles: Roles) -> tuple[np.ndarray, np.ndarray]:
    written = roles.column("time", samples)
    if roles.series:
        series, names = pd.factorize(roles.column("series", samples))
    else:
        series, names = np.where(written.notna(), 0, -1), ["the only series"]
    time = as_numbers(written)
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


def check_targets(design: Design, genes: pd.DataFrame) -> None:
    genes_of = design.genes_of_targets(genes)
    if unknown := {label for label, found in genes_of.items() if -1 in found}:
        targets = design.targets.dropna()
        rows = [f"{name}: {label}" for name, label in targets[targets.isin(unknown)].items()]
        raise InputError(
            f"these samples have a target that is not a gene of the matrix: {listed(rows)}. "
            "Correct the name, or mark the sample as `control`."
        )


def read_experiment(design: Design, genes: pd.DataFrame) -> Experiment:
    samples, roles = design.samples, design.roles
    targets = roles.column("target", samples).astype(object)
    written = roles.column("perturbation", samples).astype(object)
    kinds = written.map({kind: plain_word(kind) for kind in written.dropna().unique()}).fillna("")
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
    perturbed = design.perturbed(genes)
    control = design.is_marked_control | (targets.notna().to_numpy() & (perturbed.sum(1) == 0))
    push = perturbed * kinds.map(PUSH).fillna(UNSTATED_PUSH).to_numpy()[:, None]
    return Experiment(*_time_courses(samples, roles), push.tocsr(), control)
