"""Edges where regulators move together and no few of them explain a target.

Every regulator keeps a small background effect (a ridge), and an edge is an effect that stands
out from that background. Correlated regulators then share the credit instead of competing for it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genespan.network.algebra import NEGLIGIBLE, orthonormal_basis, without
from genespan.network.equations.model import Equations
from genespan.network.posterior.parameters import Specification
from genespan.network.posterior.regressions import MODEL_ERROR, Regressions, Target, box_cox

EDGE_SD = 4.0
MOST_WEIGHT = 2.0
POOLED_REGULATORS = 10
BACKGROUND_SHARES = np.geomspace(0.03, 300, 9)


def _kernel(drivers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The non-zero eigenvalues and vectors of the samples' covariance over the drivers."""
    count = drivers.shape[1]
    if count < len(drivers):
        squares, mixes = np.linalg.eigh(drivers.T @ drivers)
        kept = squares > NEGLIGIBLE * squares[-1]
        return squares[kept] / count, drivers @ (mixes[:, kept] / np.sqrt(squares[kept]))
    values, vectors = np.linalg.eigh(drivers @ drivers.T / count)
    return np.maximum(values, 0), vectors


def _whiten(values: np.ndarray, vectors: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return columns + vectors @ ((1 / np.sqrt(1 + values) - 1)[:, None] * (vectors.T @ columns))


def background_evidence(
    regressions: Regressions, genes: np.ndarray, targets: list[Target]
) -> np.ndarray:
    """Each target's log Bayes factor for the best background against no regulation at all."""
    drivers, gains = regressions.drivers, []
    values, vectors = _kernel(drivers)
    for gene, target in zip(genes, targets, strict=True):
        position = regressions.equations.regulator_position(gene)
        own = orthonormal_basis(target.own)
        response = without(own, target.response)
        response /= np.linalg.norm(response) or 1
        columns = np.column_stack([drivers[:, position] * (position >= 0), own, response])
        along, plain = vectors.T @ columns, columns.T @ columns
        plain[-1, -1] += MODEL_ERROR
        rows = len(drivers) - own.shape[1] - regressions.intercepts.shape[1]
        evidence = []
        for share in [0, *BACKGROUND_SHARES]:
            products = plain - along.T * (share * values / (1 + share * values)) @ along
            # Take the gene out of its own background.
            kept = max(1 - share / drivers.shape[1] * products[0, 0], 1e-12)
            products += share / drivers.shape[1] / kept * np.outer(products[0], products[0])
            own_volume = np.linalg.slogdet(products[1:-1, 1:-1])[1]
            squares = np.linalg.slogdet(products[1:, 1:])[1] - own_volume
            volume = np.log1p(share * values).sum() + np.log(kept) + own_volume
            evidence.append(-(volume + rows * squares) / 2)
        gains.append(max(evidence) - evidence[0])
    return np.array(gains)


def _standardised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spread = values.std(0)
    spread[spread == 0] = np.inf
    return (values - values.mean(0)) / spread, spread


@dataclass(frozen=True)
class SharedCredit:
    """Each point's level against the regulators over the step that led to it.

    `values` and `vectors` decompose the background's covariance over the points. `drivers` are
    whitened by it and have length 1; `units` takes their slopes back to the input's units.
    """

    equations: Equations
    specification: Specification
    weights: np.ndarray
    values: np.ndarray
    vectors: np.ndarray
    drivers: np.ndarray
    units: np.ndarray

    @classmethod
    def of(cls, equations: Equations, specification: Specification) -> Self:
        levels = box_cox(equations.states[:, equations.regulators], specification.driver_power)
        drivers, spread = _standardised((levels + levels[equations.before]) / 2)
        # A few extreme conditions would otherwise decide every correlation.
        weights = 1 / np.maximum(
            np.sqrt(np.mean(drivers**2, axis=1, keepdims=True)), 1 / MOST_WEIGHT
        )
        drivers, weighted_spread = _standardised(weights * drivers)
        values, vectors = _kernel(drivers)
        drivers = _whiten(values, vectors, drivers)
        lengths = np.linalg.norm(drivers, axis=0)
        lengths[lengths == 0] = 1
        return cls(
            equations=equations,
            specification=specification,
            weights=weights,
            values=values,
            vectors=vectors,
            drivers=(drivers / lengths).astype(np.float32),
            units=lengths * spread * weighted_spread,
        )

    def correlations(self, genes: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Correlations and slopes beyond the background, targets by regulators."""
        levels = box_cox(states, self.specification.response_power)
        valid = self.equations.push[:, genes].toarray() == 0
        levels = (levels - (levels * valid).sum(0) / np.maximum(valid.sum(0), 1)) * valid
        levels *= self.weights
        levels = _whiten(self.values, self.vectors, levels - levels.mean(0))
        lengths = np.maximum(np.linalg.norm(levels, axis=0), np.finfo(float).tiny)
        correlations = ((levels / lengths).T.astype(np.float32) @ self.drivers).astype(float)
        correlations[genes[:, None] == self.equations.regulators] = 0
        return correlations, correlations * lengths[:, None] / self.units

    def log_bayes_factors(self, correlations: np.ndarray, mean_square: float) -> np.ndarray:
        """Most pairs are not edges, so a target's own correlations give its null spread.

        They are shrunk towards `mean_square`, that of all targets. With z² = r² / null variance,
        the factor is N(z; 0, EDGE_SD²) / N(z; 0, 1).
        """
        count = correlations.shape[1] + POOLED_REGULATORS
        null = (np.sum(correlations**2, axis=1) + POOLED_REGULATORS * mean_square) / count
        squares = correlations**2 / np.maximum(null, 1 / len(self.drivers))[:, None]
        return squares / 2 * (1 - 1 / EDGE_SD**2) - np.log(EDGE_SD)
