"""What method `posterior` learns from a sample of targets and then shares among all of them."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

import numpy as np
from scipy.special import expit, logit

from genespan.network.equations.model import Equations
from genespan.network.estimate import chunks
from genespan.network.posterior.few_regulators import (
    LIKELIHOOD_POWER,
    FewRegulators,
    base_rates,
    marginal_posterior,
    residual_length,
)
from genespan.network.posterior.parameters import Prior, Specification
from genespan.network.posterior.regressions import Regressions, box_cox, log_slopes
from genespan.network.posterior.replicates import redundancy
from genespan.network.posterior.responses import Responses, perturbations_confirmed
from genespan.network.posterior.shared_credit import SharedCredit, background_evidence
from genespan.network.posterior.spike_slab import forward_selection
from genespan.parallel import ordered_map
from genespan.sampling import subsample

SPECIFICATION_TARGETS = 128
HUB_TARGETS = 512
HUB_ROUNDS = 4
HUB_SWEEPS = 40
HUB_SHAPE = 0.5
HIGHEST_EDGE_RATE = 0.6
POWERS = (1.0, 0.5, 0.0)
DRIVER_POWERS = (1.0, 0.5)  # regulators act in proportion, or saturate
RIDGES = (3.0, 0.3, 0.03)
# Evidence that a lag must make up, for each row. The later a regulator is read, the more a
# target's effect on it can pass for the reverse edge.
LAG_PENALTIES = {0.35: 0.0, 0.0: 0.01, -0.5: 0.03}
BACKGROUND_MAJORITY = 2 / 3
BACKGROUND_MARGIN = 1.0


@dataclass(frozen=True)
class EdgeOdds:
    """Prior log odds of edges: from each driver's other targets, and from perturbations.

    A driver's rate of edges has a beta prior with mean `base` and first shape a = HUB_SHAPE.
    If it is expected to act on `expected_targets` of n sampled genes, the posterior mean is
        (expected_targets + a) / (n + a / base).
    """

    prior: Prior
    responses: Responses
    base: np.ndarray
    expected_targets: np.ndarray

    @classmethod
    def of(cls, prior: Prior, responses: Responses, drivers: int) -> Self:
        expected_targets = np.zeros(drivers)
        if len(prior.sampled_targets):
            expected_targets = prior.inclusion_probabilities.sum(0, dtype=float)
        return cls(prior, responses, base_rates(len(responses.tested), drivers), expected_targets)

    def for_targets(self, genes: np.ndarray, states: np.ndarray | None) -> np.ndarray:
        """Targets by drivers. Without `states`, perturbation responses are left out."""
        sampled = self.prior.sampled_targets
        expected = np.tile(self.expected_targets, (len(genes), 1))
        # A target's own edges are left out of its prior, or its data would count twice.
        is_sampled = np.isin(genes, sampled)
        if is_sampled.any():
            own_rows = np.searchsorted(sampled, genes[is_sampled])
            expected[is_sampled] -= self.prior.inclusion_probabilities[own_rows]
        others = len(sampled) - is_sampled[:, None]
        edge_rate = (expected + HUB_SHAPE) / (others + HUB_SHAPE / self.base)
        log_odds = logit(np.minimum(edge_rate, HIGHEST_EDGE_RATE))
        if states is not None:
            levels = box_cox(states, self.prior.specification.driver_power)
            factors = self.responses.log_bayes_factors(genes, levels, self.prior.responding_share)
            log_odds[:, : factors.shape[1]] += factors
        return log_odds


def _sparse_evidence(model: FewRegulators, genes: np.ndarray) -> np.ndarray:
    """For each target: its best set's gain over no edges, and the log evidence of no edges."""
    regressions = model.regressions
    equations = regressions.equations
    states = equations.states[:, genes]
    targets = regressions.targets(genes, states)
    problems = model.problems(genes, targets)
    slopes = log_slopes(states, regressions.specification.response_power)[equations.rows]
    evidence = np.empty((len(genes), 2))
    for k, (target, problem) in enumerate(zip(targets, problems, strict=True)):
        valid = np.delete(slopes[:, k], target.skipped)
        jacobian = valid.sum() / max(len(valid), 1)
        length = max(residual_length(target), np.finfo(float).tiny)
        without_edges = problem.rows * (jacobian - np.log(length))
        evidence[k] = forward_selection(problem).gain, without_edges
    return evidence


def _choose_specification(
    equations: Equations, genes: np.ndarray
) -> tuple[Specification, np.ndarray]:
    """The one with the most evidence, a choice at a time, and the genes' gains under it."""
    tried: dict[Specification, np.ndarray] = {}
    rows = len(equations.rows) * len(genes) * LIKELIHOOD_POWER

    @lru_cache(maxsize=1)
    def prepared(specification: Specification) -> FewRegulators:
        return FewRegulators.of(Regressions.of(equations, specification))

    def evidence(specification: Specification) -> float:
        if specification not in tried:
            # The Gram matrix ignores the ridge, so one serves them all.
            model = prepared(replace(specification, ridge=RIDGES[0]))
            regressions = replace(model.regressions, specification=specification)
            model = replace(model, regressions=regressions)
            parts = ordered_map(partial(_sparse_evidence, model), chunks(genes))
            tried[specification] = np.vstack(list(parts))
        return tried[specification].sum() - rows * LAG_PENALTIES[specification.lag]

    best = Specification()
    if equations.is_abundance:
        best = max((Specification(power, power) for power in POWERS), key=evidence)
        driver_powers = (best.driver_power, *DRIVER_POWERS)
        best = max((replace(best, driver_power=power) for power in driver_powers), key=evidence)
    if (equations.previous >= 0).any():
        best = max((replace(best, lag=lag) for lag in LAG_PENALTIES), key=evidence)
    best = max((replace(best, ridge=ridge) for ridge in RIDGES), key=evidence)
    return best, tried[best][:, 0]


def _learn_hubs(prior: Prior, regressions: Regressions, seed: int) -> Prior:
    """Let a regulator with many targets count as likelier for the others, by a few EM rounds."""
    equations = regressions.equations
    model, responses = FewRegulators.of(regressions), Responses.of(equations)
    sampled_targets = subsample(len(equations.genes), seed, HUB_TARGETS)

    def inclusion_probabilities(odds: EdgeOdds, round_: int, genes: np.ndarray) -> np.ndarray:
        states = equations.states[:, genes]
        targets = regressions.targets(genes, states)
        problems = model.problems(genes, targets, odds.for_targets(genes, states))
        rng = np.random.default_rng([seed, round_, genes[0]])
        return expit(
            [marginal_posterior(problem, HUB_SWEEPS, rng).log_odds for problem in problems]
        )

    for round_ in range(HUB_ROUNDS):
        odds = EdgeOdds.of(prior, responses, len(model.gram))
        parts = ordered_map(partial(inclusion_probabilities, odds, round_), chunks(sampled_targets))
        probabilities = np.vstack(list(parts)).astype(np.float32)
        prior = replace(
            prior, sampled_targets=sampled_targets, inclusion_probabilities=probabilities
        )
    return prior


def fit_prior(equations: Equations, seed: int) -> Prior:
    """Choose the specification, then the model, then fit that model's own parameters."""
    genes = subsample(len(equations.genes), seed, SPECIFICATION_TARGETS)
    states = equations.states[:, genes]
    specification, sparse_gains = _choose_specification(equations, genes)
    regressions = Regressions.of(equations, specification)
    levels = box_cox(states, specification.driver_power)
    prior = Prior(
        specification=specification,
        shares_credit=False,
        mean_squared_correlation=0.0,
        perturbations_confirmed=perturbations_confirmed(equations),
        responding_share=Responses.of(equations).responding_share(genes, levels),
        sampled_targets=genes[:0],
        inclusion_probabilities=np.empty((0, 0)),
    )

    if equations.rates is None and equations.stimuli is None:
        background = background_evidence(regressions, genes, regressions.targets(genes, states))
        lead = LIKELIHOOD_POWER * background - sparse_gains
        if np.mean(lead > 0) > BACKGROUND_MAJORITY and lead.mean() > BACKGROUND_MARGIN:
            correlations, _ = SharedCredit.of(equations, specification).correlations(genes, states)
            mean_square = np.mean(correlations**2)
            return replace(prior, shares_credit=True, mean_squared_correlation=mean_square)

    specification = replace(specification, redundancy=redundancy(regressions, genes))
    prior = replace(prior, specification=specification)
    return _learn_hubs(prior, replace(regressions, specification=specification), seed)
