"""What method `posterior` learns from a sample of targets and then shares among all of them."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit, logit

from genespan.network.equations import Equations
from genespan.network.estimate import chunks
from genespan.network.posterior.few_regulators import (
    ROW_WORTH,
    FewRegulators,
    base_rates,
    posterior,
    residual_length,
)
from genespan.network.posterior.parameters import Form, Prior
from genespan.network.posterior.regressions import Regressions, box_cox, log_slopes
from genespan.network.posterior.replicates import redundancy
from genespan.network.posterior.responses import Responses, perturbations_show
from genespan.network.posterior.shared_credit import SharedCredit, background_evidence
from genespan.network.posterior.spike_slab import climb
from genespan.parallel import ordered_map
from genespan.sampling import subsample

FORM_PROBES = 128
HUB_PROBES = 512
HUB_ROUNDS = 4
HUB_SWEEPS = 40
HUB_SHAPE = 0.5
POWERS = (1.0, 0.5, 0.0)
DRIVER_POWERS = (1.0, 0.5)  # regulators act in proportion, or saturate
RIDGES = (3.0, 0.3, 0.03)
# Evidence that a lag must make up, for each row. The later a regulator is read, the more a
# target's effect on it can pass for the reverse edge.
LAG_HANDICAPS = {0.35: 0.0, 0.0: 0.01, -0.5: 0.03}
BACKGROUND_MAJORITY = 2 / 3
BACKGROUND_MARGIN = 1.0


@dataclass(frozen=True)
class EdgeOdds:
    """Prior log odds of edges: from each driver's other targets, and from perturbations."""

    prior: Prior
    responses: Responses
    base: np.ndarray
    total_votes: np.ndarray

    @classmethod
    def of(cls, prior: Prior, responses: Responses, drivers: int) -> "EdgeOdds":
        base = base_rates(len(responses.tested), drivers)
        total = prior.votes.sum(0, dtype=float) if len(prior.probes) else np.zeros(drivers)
        return cls(prior, responses, base, total)

    def for_targets(self, genes: np.ndarray, states: np.ndarray | None) -> np.ndarray:
        """Targets by drivers. Without `states`, perturbation responses are left out."""
        votes = np.tile(self.total_votes, (len(genes), 1))
        # A target does not vote on its own edges.
        is_probe = np.isin(genes, self.prior.probes)
        if is_probe.any():
            votes[is_probe] -= self.prior.votes[np.searchsorted(self.prior.probes, genes[is_probe])]
        voters = len(self.prior.probes) - is_probe[:, None]
        log_odds = logit(np.minimum((votes + HUB_SHAPE) / (voters + HUB_SHAPE / self.base), 0.6))
        if states is not None:
            levels = box_cox(states, self.prior.form.driver_power)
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
    slopes = log_slopes(states, regressions.form.response_power)[equations.rows]
    evidence = np.empty((len(genes), 2))
    for k, (target, problem) in enumerate(zip(targets, problems, strict=True)):
        valid = np.delete(slopes[:, k], target.skipped)
        jacobian = valid.sum() / max(len(valid), 1)
        length = max(residual_length(target), np.finfo(float).tiny)
        evidence[k] = climb(problem)[0], problem.rows * (jacobian - np.log(length))
    return evidence


def _choose_form(equations: Equations, probes: np.ndarray) -> tuple[Form, np.ndarray]:
    """The form with the most evidence, one choice at a time, and the probes' gains under it."""
    tried: dict[Form, np.ndarray] = {}
    rows = len(equations.rows) * len(probes) * ROW_WORTH

    @lru_cache(maxsize=1)
    def prepared(form: Form) -> FewRegulators:
        return FewRegulators.of(Regressions.of(equations, form))

    def evidence(form: Form) -> float:
        if form not in tried:
            model = prepared(replace(form, ridge=RIDGES[0]))  # the Gram matrix ignores the ridge
            model = replace(model, regressions=replace(model.regressions, form=form))
            parts = ordered_map(partial(_sparse_evidence, model), chunks(probes))
            tried[form] = np.vstack(list(parts))
        return tried[form].sum() - rows * LAG_HANDICAPS[form.lag]

    form = Form()
    if equations.is_abundance:
        form = max((Form(power, power) for power in POWERS), key=evidence)
        driver_powers = (form.driver_power, *DRIVER_POWERS)
        form = max((replace(form, driver_power=power) for power in driver_powers), key=evidence)
    if (equations.previous >= 0).any():
        form = max((replace(form, lag=lag) for lag in LAG_HANDICAPS), key=evidence)
    form = max((replace(form, ridge=ridge) for ridge in RIDGES), key=evidence)
    return form, tried[form][:, 0]


def _learn_hubs(prior: Prior, regressions: Regressions, seed: int) -> Prior:
    """Let a regulator with many targets count as likelier for the others, by a few EM rounds."""
    equations = regressions.equations
    model, responses = FewRegulators.of(regressions), Responses.of(equations)
    probes = subsample(len(equations.genes), seed, HUB_PROBES)

    def vote(odds: EdgeOdds, round_: int, genes: np.ndarray) -> np.ndarray:
        states = equations.states[:, genes]
        targets = regressions.targets(genes, states)
        problems = model.problems(genes, targets, odds.for_targets(genes, states))
        rng = np.random.default_rng([seed, round_, genes[0]])
        return expit([posterior(problem, HUB_SWEEPS, rng)[0] for problem in problems])

    for round_ in range(HUB_ROUNDS):
        odds = EdgeOdds.of(prior, responses, len(model.gram))
        votes = np.vstack(list(ordered_map(partial(vote, odds, round_), chunks(probes))))
        prior = replace(prior, probes=probes, votes=votes.astype(np.float32))
    return prior


def fit_prior(equations: Equations, seed: int) -> Prior:
    probes = subsample(len(equations.genes), seed, FORM_PROBES)
    form, sparse_gains = _choose_form(equations, probes)
    regressions = Regressions.of(equations, form)
    states = equations.states[:, probes]
    responding = Responses.of(equations).responding_share(
        probes, box_cox(states, form.driver_power)
    )
    no_votes = probes[:0], np.empty((0, 0))
    prior = Prior(form, False, 0.0, perturbations_show(equations), responding, *no_votes)
    if equations.rates is None and equations.stimuli is None:
        background = background_evidence(regressions, probes, regressions.targets(probes, states))
        lead = ROW_WORTH * background - sparse_gains
        if np.mean(lead > 0) > BACKGROUND_MAJORITY and lead.mean() > BACKGROUND_MARGIN:
            correlations, _ = SharedCredit.of(equations, form).correlations(probes, states)
            return replace(prior, shares_credit=True, typical_square=np.mean(correlations**2))
    form = replace(form, redundancy=redundancy(regressions, probes))
    return _learn_hubs(replace(prior, form=form), replace(regressions, form=form), seed)
