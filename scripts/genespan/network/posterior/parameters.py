"""What method `posterior` chooses and learns once, for all targets."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Specification:
    """How the posterior's regressions are set up.

    Abundances are raised to a power on each side. A step's regulators are read `lag` steps before
    its start: −0.5 is the midpoint; a positive lag allows for protein delay and averages noise.
    `ridge` is the noise variance over the prior variance of a standardised effect.
    `redundancy` is how many rows count as one, because replicates repeat the model's misfit.
    """

    response_power: float = 1.0
    driver_power: float = 1.0
    lag: float = 0.0
    ridge: float = 3.0
    redundancy: float = 1.0


@dataclass(frozen=True)
class Prior:
    """What a sample of the targets says about all of them.

    `shares_credit` picks the model: a background of small effects, or else a few regulators.
    The former takes its null spread from `mean_squared_correlation`. The latter learns which
    drivers are hubs from `inclusion_probabilities[k, j]`, the probability that driver j acts on
    gene `sampled_targets[k]`.

    `perturbations_confirmed` says that the perturbed genes move as they are labelled, and
    `responding_share` is the share of genes that respond to a perturbation.
    """

    specification: Specification
    shares_credit: bool
    mean_squared_correlation: float
    perturbations_confirmed: bool
    responding_share: float
    sampled_targets: np.ndarray
    inclusion_probabilities: np.ndarray
