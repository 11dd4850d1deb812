"""Log odds and a signed weight for every edge, and the log odds of shuffled decoys."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy.special import expit

from genespan.network.equations.model import Equations
from genespan.network.estimate import LEAST_CALLABLE_SCORE, Estimate, Estimator, decoy_rounds
from genespan.network.posterior.few_regulators import (
    FewRegulators,
    marginal_posterior,
    residual_length,
)
from genespan.network.posterior.parameters import Prior
from genespan.network.posterior.prior import EdgeOdds
from genespan.network.posterior.regressions import Regressions
from genespan.network.posterior.responses import Responses
from genespan.network.posterior.shared_credit import SharedCredit

SWEEPS = 300
DECOY_SWEEPS = 20

# (genes, their states, prior log odds, sweeps, generator) -> their rows of J
Scorer: TypeAlias = Callable[
    [np.ndarray, np.ndarray, np.ndarray, int, np.random.Generator], Estimate
]


def _score_few_regulators(
    model: FewRegulators,
    genes: np.ndarray,
    states: np.ndarray,
    log_odds: np.ndarray,
    sweeps: int,
    rng: np.random.Generator,
) -> Estimate:
    regressions = model.regressions
    targets = regressions.targets(genes, states)
    scores, weights, self_weights = [], [], []
    for target, problem in zip(targets, model.problems(genes, targets, log_odds), strict=True):
        score, coefficients = marginal_posterior(problem, sweeps, rng)
        coefficients *= residual_length(target)
        likely = np.flatnonzero(score > LEAST_CALLABLE_SCORE)
        fitted = (coefficients[likely] * expit(score[likely])) @ model.drivers[likely]
        rate, self_weight = regressions.rate_and_self_weight(target, fitted)
        scores.append(score)
        weights.append(rate * coefficients / regressions.spread)
        self_weights.append(self_weight)
    regulators = slice(len(regressions.equations.regulators))
    return Estimate(
        np.array(weights)[:, regulators], np.array(scores)[:, regulators], np.array(self_weights)
    )


def _score_shared_credit(
    model: SharedCredit,
    mean_squared_correlation: float,
    genes: np.ndarray,
    states: np.ndarray,
    log_odds: np.ndarray,
    *_: object,
) -> Estimate:
    correlations, slopes = model.correlations(genes, states)
    score = log_odds + model.log_bayes_factors(correlations, mean_squared_correlation)
    return Estimate(slopes, score, np.full(len(genes), -1.0))


def _shuffled(
    responses: Responses, states: np.ndarray, erase_responses: bool, rng: np.random.Generator
) -> np.ndarray:
    """Genes cut loose from their samples. Perturbed samples can first be drawn anew, at rest."""
    states = states.copy()
    if erase_responses and len(responses.steady):
        perturbed = np.intersect1d(responses.steady, responses.equations.push.indices)
        states[perturbed] = rng.normal(*responses.baseline(states), states[perturbed].shape)
    return rng.permuted(states, axis=0)


def posterior_estimator(equations: Equations, prior: Prior, seed: int) -> Estimator:
    score: Scorer
    if prior.shares_credit:
        background = SharedCredit.of(equations, prior.specification)
        score = partial(_score_shared_credit, background, prior.mean_squared_correlation)
        drivers = len(equations.regulators)
    else:
        model = FewRegulators.of(Regressions.of(equations, prior.specification))
        score, drivers = partial(_score_few_regulators, model), len(model.gram)
    responses = Responses.of(equations)
    odds = EdgeOdds.of(prior, responses, drivers)
    # Shuffled responses look like real ones, so decoys go without them where they are trusted.
    erase_responses = prior.perturbations_confirmed

    def estimate(genes: np.ndarray) -> Estimate:
        rng = np.random.default_rng([seed, genes[0]])
        states = equations.states[:, genes]
        real = score(genes, states, odds.for_targets(genes, states), SWEEPS, rng)
        is_self = genes[:, None] == equations.regulators
        decoys = []
        for _ in range(decoy_rounds(len(equations.genes))):
            shuffled = _shuffled(responses, states, erase_responses, rng)
            log_odds = odds.for_targets(genes, None if erase_responses else shuffled)
            scores = score(genes, shuffled, log_odds, DECOY_SWEEPS, rng).score
            decoys.append(scores[(scores > LEAST_CALLABLE_SCORE) & ~is_self])
        scores = np.where(is_self, -np.inf, real.score)
        return Estimate(real.weight, scores, real.self_weight, decoy_scores=np.concatenate(decoys))

    return estimate
