"""What method `posterior` chooses and learns once, for all targets."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Form:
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
    """`votes[k, j]` is the probability that driver j acts on target `probes[k]`."""

    form: Form
    shares_credit: bool
    typical_square: float
    perturbations_show: bool
    responding_share: float
    probes: np.ndarray
    votes: np.ndarray
