"""Edges where a few regulators explain each target: the spike-and-slab model, for many targets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from genespan.network.algebra import gram_matrix, orthonormal_basis, without
from genespan.network.posterior.regressions import MODEL_ERROR, Regressions, Target
from genespan.network.posterior.spike_slab import (
    IMPOSSIBLE,
    Marginals,
    Regression,
    forward_selection,
    gibbs_sample,
)

# Residuals of real data are neither independent nor Gaussian, so the likelihood is tempered:
# a row counts for less than one.
LIKELIHOOD_POWER = 0.7
EXPECTED_REGULATORS = 2.0
MOST_SLOTS = 24
CANDIDATES = 96


def base_rates(regulators: int, drivers: int) -> np.ndarray:
    """Before the data: a couple of regulators a target, and one hidden input."""
    rates = np.full(drivers, min(EXPECTED_REGULATORS / regulators, 0.2))
    rates[regulators:] = min(1 / max(drivers - regulators, 1), 0.1)
    return rates


@dataclass(frozen=True)
class FewRegulators:
    regressions: Regressions
    drivers: np.ndarray
    gram: np.ndarray

    @classmethod
    def of(cls, regressions: Regressions) -> Self:
        drivers = np.ascontiguousarray(regressions.drivers.T, dtype=np.float32)
        return cls(regressions, drivers, gram_matrix(drivers))

    def problems(
        self, genes: np.ndarray, targets: list[Target], log_odds: np.ndarray | None = None
    ) -> list[Regression]:
        """One problem a target, with its own columns projected out and the response at length 1."""
        if log_odds is None:
            rates = base_rates(len(self.regressions.equations.regulators), len(self.gram))
            log_odds = np.tile(logit(rates), (len(genes), 1))
        sides = []
        for target in targets:
            basis = orthonormal_basis(target.own)
            rest = without(basis, target.response)
            sides.append(np.vstack([rest / (np.linalg.norm(rest) or 1), basis.T]))
        products = (np.vstack(sides).astype(np.float32) @ self.drivers.T).astype(float)
        parts = np.split(products, np.cumsum([len(side) for side in sides])[:-1])
        problems = []
        for gene, part, prior in zip(genes, parts, log_odds, strict=True):
            prior = prior.copy()
            position = self.regressions.equations.regulator_position(gene)
            if position >= 0:
                prior[position] = IMPOSSIBLE
            response_products, own_products = part[0], part[1:]
            rows = self.drivers.shape[1] - len(own_products) - self.regressions.intercepts.shape[1]
            specification = self.regressions.specification
            problems.append(
                Regression(
                    gram=self.gram,
                    downdate=own_products,
                    products=response_products,
                    squares=1 + MODEL_ERROR,
                    rows=rows * LIKELIHOOD_POWER / specification.redundancy,
                    log_odds=prior,
                    ridge=specification.ridge,
                    slots=int(np.clip(min(rows // 2, len(prior)), 1, MOST_SLOTS)),
                )
            )
        return problems


def residual_length(target: Target) -> float:
    """The length of the response beyond the target's own columns."""
    return float(np.linalg.norm(without(orthonormal_basis(target.own), target.response)))


def marginal_posterior(problem: Regression, sweeps: int, rng: np.random.Generator) -> Marginals:
    """Sample the drivers that did best in forward selection; the rest keep its scores."""
    selection = forward_selection(problem)
    priority = selection.peak_log_odds
    priority[selection.members] = np.inf  # the chain starts from the leading candidates
    count = min(CANDIDATES, len(priority))
    best = np.argpartition(-priority, count - 1)[:count]
    candidates = best[np.lexsort((best, -priority[best]))]
    sampled = gibbs_sample(problem, candidates, len(selection.members), sweeps, rng)
    log_odds, coefficients = selection.log_odds, selection.coefficients
    log_odds[candidates] = sampled.log_odds
    coefficients[candidates] = sampled.coefficients
    return Marginals(log_odds, coefficients)
