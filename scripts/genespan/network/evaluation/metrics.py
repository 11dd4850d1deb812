"""Every score of one network, and the form that they take in metrics.json."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from genespan.network.equations.model import Equations
from genespan.network.evaluation.heldout import HeldoutScore, heldout_prediction
from genespan.network.evaluation.known_network import (
    CURVE_COLUMNS,
    KnownNetworkMetrics,
    score_against_known,
)
from genespan.network.fits import MethodFit


@dataclass(frozen=True)
class Evaluation:
    """`edges` counts the called edges, and `evidence` counts them by what they rest on.

    Without a known network, `known_network` is None and the precision-recall `curves` are empty.
    """

    fit: MethodFit
    edges: int
    evidence: dict[str, int]
    heldout: HeldoutScore | None
    known_network: KnownNetworkMetrics | None
    curves: pd.DataFrame

    @property
    def metrics(self) -> dict[str, Any]:
        """The content of metrics.json."""
        metrics: dict[str, Any] = {"method": self.fit.method}
        if prior := self.fit.prior:
            metrics["model"] = "shared credit" if prior.shares_credit else "few regulators"
            metrics["form"] = asdict(prior.specification)
        metrics["edges"] = self.edges
        metrics["evidence"] = self.evidence
        metrics["heldout"] = asdict(self.heldout) if self.heldout else None
        if self.known_network:
            metrics["known_network"] = self.known_network
        return metrics


def evaluate_network(
    equations: Equations,
    fit: MethodFit,
    edges: pd.DataFrame,
    ranking: pd.DataFrame,
    known: pd.DataFrame | None,
    *,
    fdr: float,
    max_edges: int,
) -> Evaluation:
    """Score called `edges` and their `ranking` on held-out samples, and against `known` edges.

    `known` has the columns `regulator`, `target` and `sign` (1, −1, or 0 for unknown).
    `fdr` and `max_edges` are the settings with which the edges were called.
    """
    heldout = heldout_prediction(equations, fit, fdr, max_edges)
    known_network, curves = None, pd.DataFrame(columns=CURVE_COLUMNS)
    if known is not None:
        known_network, curves = score_against_known(equations, ranking, edges, known, max_edges)
    evidence = edges["evidence"].value_counts().to_dict()
    return Evaluation(fit, len(edges), evidence, heldout, known_network, curves)
