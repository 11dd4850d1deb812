"""What the network's jobs hand to each other."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genespan.network.posterior.parameters import Prior


@dataclass(frozen=True)
class MethodFit:
    """A method's settings, and what it learnt before the targets were split into blocks.

    For `l1`, `noise` is the residual standard deviation, or None to choose it from the data, and
    `try_exact` says that some targets have sparse exact solutions. `posterior` has a `prior`.
    """

    method: str
    noise: float | None
    seed: int
    try_exact: bool = False
    prior: Prior | None = None


@dataclass(frozen=True)
class Candidates:
    """The best edges into some targets. Genes are positions in the equations."""

    edges: pd.DataFrame
    targets: pd.DataFrame
    decoy_scores: np.ndarray
