"""What the network's jobs hand to each other."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd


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


@dataclass(frozen=True)
class Shared:
    """A method's settings, and what it learnt before the targets were split into blocks."""

    method: str
    noise: float | None
    seed: int
    try_exact: bool = False
    prior: Prior | None = None

    def summary(self) -> dict:
        if not self.prior:
            return {"method": self.method}
        model = "shared credit" if self.prior.shares_credit else "few regulators"
        return {"method": self.method, "model": model, "form": asdict(self.prior.form)}


@dataclass(frozen=True)
class Candidates:
    """The best edges into some targets. Genes are positions in the equations."""

    edges: pd.DataFrame
    targets: pd.DataFrame
    decoy_scores: np.ndarray
