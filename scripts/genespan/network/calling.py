"""From the blocks' candidates to the ranking and the called network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from genespan.labels import with_symbols
from genespan.network.equations.model import Equations
from genespan.network.estimate import LEAST_CALLABLE_SCORE, decoy_rounds
from genespan.network.fits import Candidates, MethodFit

OWN_ERROR_SHARE = 0.2
UNSEEN_FALSE_EDGES = 0.15


@dataclass(frozen=True)
class CalledNetwork:
    """`edges` is the called network and `ranking` the best candidates; both are best first.

    `decay` has the diagonal of J, and `fit` is the method that gave them.
    """

    edges: pd.DataFrame
    ranking: pd.DataFrame
    decay: pd.DataFrame
    fit: MethodFit


def q_values(scores: np.ndarray, decoy_scores: np.ndarray, rounds: int) -> np.ndarray:
    """For falling log odds: the share of false edges, by the model or by decoys if that is more."""
    called = np.arange(1, len(scores) + 1)
    error = expit(-scores)
    decoys = np.searchsorted(np.sort(-decoy_scores), -scores, side="right")
    false_by_model = np.cumsum(error)
    false_by_decoys = (decoys + 1) / rounds + UNSEEN_FALSE_EDGES
    share = np.maximum(false_by_model, false_by_decoys) / called
    # Sure edges may not pay for very doubtful ones.
    share = np.maximum(share, OWN_ERROR_SHARE * error)
    share[scores <= LEAST_CALLABLE_SCORE] = 1
    return np.minimum.accumulate(np.minimum(share, 1)[::-1])[::-1]


def evidence(equations: Equations, fit: MethodFit, regulators: np.ndarray) -> np.ndarray:
    """What the direction of each regulator's edges rests on."""
    perturbed = np.diff(equations.push.indptr) > 0
    if equations.stimuli is not None and equations.rates is None:
        perturbed |= np.ptp(equations.stimuli, axis=0) > 0
    timed = equations.rates is not None or bool((equations.previous >= 0).any())
    timed = timed and not (fit.prior and fit.prior.shares_credit)
    return np.where(perturbed[regulators], "perturbation", "time" if timed else "association")


def call_network(
    equations: Equations, fit: MethodFit, blocks: Sequence[Candidates], fdr: float, max_edges: int
) -> CalledNetwork:
    """Call edges: q ≤ `fdr` for `posterior`, all for `l1`, the best `max_edges` for `svd`."""
    table = pd.concat([block.edges for block in blocks])
    table = table.iloc[np.lexsort((table["target"], table["regulator"], -table["score"]))]
    table = table.assign(evidence=evidence(equations, fit, table["regulator"].to_numpy()))
    called = max_edges if fit.method == "svd" else len(table)
    if fit.method == "posterior":
        scores = table["score"].to_numpy()
        decoys = np.concatenate([block.decoy_scores for block in blocks])
        table["probability"] = expit(scores)
        table["q_value"] = q_values(scores, decoys, decoy_rounds(len(equations.genes)))
        called = int((table["q_value"] <= fdr).sum())
    genes = equations.genes.index
    table = table.iloc[: max(called, max_edges)].reset_index(drop=True)
    table = table.assign(regulator=genes[table["regulator"]], target=genes[table["target"]])
    decay = pd.concat([block.targets for block in blocks]).sort_values("target")
    decay.insert(0, "gene", genes[decay.pop("target")])
    if fit.method != "l1":
        del decay["violation"]
    return CalledNetwork(
        edges=table.iloc[:called],
        ranking=table.iloc[:max_edges],
        decay=decay.reset_index(drop=True),
        fit=fit,
    )


def hubs(edges: pd.DataFrame) -> pd.DataFrame:
    """Regulators by their number of called targets."""
    signs = pd.DataFrame({"targets": 1, "activated": edges["weight"] > 0}, index=edges.index)
    table = signs.groupby(edges["regulator"].rename("gene")).sum()
    table["repressed"] = table["targets"] - table["activated"]
    table["regulators"] = edges["target"].value_counts().reindex(table.index, fill_value=0)
    return table.sort_values("targets", ascending=False, kind="stable").reset_index()


def edge_tables(network: CalledNetwork, genes: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables that users get, under the names of their files."""
    tables = {"edges": network.edges, "ranking": network.ranking, "decay": network.decay}
    tables["hubs"] = hubs(network.edges)
    return {name: with_symbols(table, genes) for name, table in tables.items()}
