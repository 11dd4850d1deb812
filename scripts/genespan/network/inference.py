"""One way in for every method: fit what the targets share, solve them, and call edges.

`infer` takes the three steps at once. The workflow takes them as jobs, with the targets in blocks.
"""

import numpy as np
import pandas as pd

from genespan.network.algebra import serial_blas
from genespan.network.calling import CalledNetwork, call_network
from genespan.network.equations.model import Equations
from genespan.network.estimate import LEAST_CALLABLE_SCORE, Estimator, chunks
from genespan.network.exact.l1 import has_exact_solutions, l1_estimator
from genespan.network.exact.svd import svd_estimator
from genespan.network.fits import Candidates, MethodFit
from genespan.network.posterior.estimator import posterior_estimator
from genespan.network.posterior.prior import fit_prior
from genespan.parallel import ordered_map, with_progress

# Edges that score above this are kept even beyond `max_edges`, because they may be called.
ALWAYS_KEPT = {"svd": np.inf, "l1": -np.inf, "posterior": LEAST_CALLABLE_SCORE}


def fit_method(equations: Equations, method: str, noise: float | str, seed: int) -> MethodFit:
    """Make the choices that hold for every target, so that blocks of them agree."""
    level = None if noise == "auto" else float(noise)
    with serial_blas():
        if method == "posterior":
            return MethodFit(method, level, seed, prior=fit_prior(equations, seed))
        try_exact = method == "l1" and level is None and has_exact_solutions(equations, seed)
        return MethodFit(method, level, seed, try_exact)


def _estimator(equations: Equations, fit: MethodFit) -> Estimator:
    if fit.prior:
        return posterior_estimator(equations, fit.prior, fit.seed)
    if fit.method == "l1":
        return l1_estimator(equations, fit.noise, fit.try_exact)
    return svd_estimator(equations)


def block_targets(genes: int, block: int, blocks: int) -> list[np.ndarray]:
    """The chunks of targets that fall to one block, counted from 0."""
    return chunks(np.arange(genes))[block::blocks]


def _cutoff(scores: np.ndarray, most: int) -> float:
    return np.partition(scores, -most)[-most] if len(scores) > most else -np.inf


def solve_targets(
    equations: Equations, fit: MethodFit, pieces: list[np.ndarray], max_edges: int
) -> Candidates:
    """The edges into some targets that could reach the ranking or be called."""
    none = np.empty(0, dtype=int)
    edges = [pd.DataFrame({"regulator": none, "target": none, "weight": [], "score": []})]
    targets = [pd.DataFrame({"target": none, "self_weight": [], "violation": []})]
    decoys = [np.empty(0)]
    floor = -np.inf
    with serial_blas():
        estimates = ordered_map(_estimator(equations, fit), pieces)
        progress = with_progress(estimates, len(pieces), f"Network ({fit.method})")
        for genes, estimate in zip(pieces, progress, strict=True):
            rows, columns = np.nonzero((estimate.score >= floor) & (estimate.score > -np.inf))
            found = {
                "regulator": equations.regulators[columns],
                "target": genes[rows],
                "weight": estimate.weight[rows, columns],
                "score": estimate.score[rows, columns],
            }
            edges.append(pd.DataFrame(found))
            # Once the new edges outnumber the kept ones, drop those that can no longer matter.
            if sum(map(len, edges[1:])) > max(max_edges, len(edges[0])):
                table = pd.concat(edges)
                floor = _cutoff(table["score"].to_numpy(), max_edges)
                floor = min(floor, ALWAYS_KEPT[fit.method])
                edges = [table[table["score"] >= floor]]
            own = {"self_weight": estimate.self_weight, "violation": estimate.violation}
            targets.append(pd.DataFrame({"target": genes, **own}))
            decoys.append(estimate.decoy_scores)
    return Candidates(
        pd.concat(edges, ignore_index=True),
        pd.concat(targets, ignore_index=True),
        np.concatenate(decoys),
    )


def infer(
    equations: Equations,
    method: str = "posterior",
    *,
    noise: float | str = "auto",
    seed: int = 0,
    fdr: float = 0.1,
    max_edges: int = 100_000,
    targets: np.ndarray | None = None,
) -> CalledNetwork:
    """The network that the workflow writes for these equations and settings.

    With `targets`, positions among the genes, only the edges into those are sought.
    """
    fit = fit_method(equations, method, noise, seed)
    if targets is None:
        targets = np.arange(len(equations.genes))
    candidates = solve_targets(equations, fit, chunks(targets), max_edges)
    return call_network(equations, fit, [candidates], fdr, max_edges)
