"""What the network's jobs hand to each other."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from genespan.network.posterior.parameters import Prior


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
