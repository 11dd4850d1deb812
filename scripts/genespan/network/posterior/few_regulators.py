"""Edges where a few regulators explain each target: the spike-and-slab model, for many targets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from genespan.network.algebra import gram_matrix, orthonormal_basis, without
from genespan.network.posterior.regressions import MODEL_ERROR, Regressions, Target
from genespan.network.posterior.spike_slab import IMPOSSIBLE, Regression, climb, sample

# Residuals of real data are neither independent nor Gaussian, so a row counts for less than one.
ROW_WORTH = 0.7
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
            rows = self.drivers.shape[1] - (len(part) - 1) - self.regressions.intercepts.shape[1]
            slots = int(np.clip(min(rows // 2, len(prior)), 1, MOST_SLOTS))
            form = self.regressions.form
            squares, worth, ridge = 1 + MODEL_ERROR, rows * ROW_WORTH / form.redundancy, form.ridge
            problems.append(
                Regression(self.gram, part[1:], part[0], squares, worth, prior, ridge, slots)
            )
        return problems


def residual_length(target: Target) -> float:
    """The length of the response beyond the target's own columns."""
    return float(np.linalg.norm(without(orthonormal_basis(target.own), target.response)))


def posterior(
    problem: Regression, sweeps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Log odds and coefficients. The most promising drivers are sampled, the rest scored once."""
    _, members, log_odds, coefficients, promise = climb(problem)
    promise[members] = np.inf
    count = min(CANDIDATES, len(promise))
    best = np.argpartition(-promise, count - 1)[:count]
    candidates = best[np.lexsort((best, -promise[best]))]
    log_odds[candidates], coefficients[candidates] = sample(
        problem, candidates, len(members), sweeps, rng
    )
    return log_odds, coefficients
