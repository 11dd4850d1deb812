"""How each gene responds when another is perturbed, as evidence for an edge."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from genespan.network.equations.model import Equations

MAD_TO_SD = 1.4826
MANY_CONTROLS = 20
RESPONSE_SD = 8.0
SILENT_EDGES = 0.15
LEAST_INDIRECT_SHARE = 0.05
RESPONSE_Z = 3.0
CONFIRMING_Z = 3.5


@dataclass(frozen=True)
class Responses:
    """`contrast` turns deviations at the steady points into one z-score a regulator."""

    equations: Equations
    steady: np.ndarray
    contrast: sparse.csr_array
    tested: np.ndarray

    @classmethod
    def of(cls, equations: Equations) -> Self:
        steady = np.flatnonzero((equations.series < 0) & (equations.rates is None))
        push = sparse.csr_array(equations.push[steady][:, equations.regulators].T)
        length = np.sqrt(push.power(2).sum(1))
        contrast = sparse.diags_array(1 / np.maximum(length, 1e-12)) @ push
        return cls(equations, steady, contrast, length > 0)

    def baseline(self, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Centre and spread at rest: of the controls if they are many, else robust over all."""
        controls = levels[self.equations.control & (self.equations.series < 0)]
        steady = levels[self.steady]
        if len(controls) >= MANY_CONTROLS:
            centre, spread = controls.mean(0), controls.std(0, ddof=1)
        else:
            centre = np.median(steady, axis=0)
            spread = MAD_TO_SD * np.median(np.abs(steady - centre), axis=0)
        floor = np.where(spread > 0, 0.02, 1) * steady.std(0) + np.finfo(float).tiny
        return centre, np.maximum(spread, floor)

    def z_scores(self, genes: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """Sizes of the responses, targets by tested regulators."""
        centre, spread = self.baseline(levels)
        deviations = (levels[self.steady] - centre) / spread
        deviations[self.equations.push[:, genes][self.steady].toarray() != 0] = 0
        return np.abs(self.contrast[self.tested] @ deviations).T

    def responding_share(self, genes: np.ndarray, levels: np.ndarray) -> float:
        if not self.tested.any():
            return 0.0
        return float(np.mean(self.z_scores(genes, levels) > RESPONSE_Z))

    def log_bayes_factors(
        self, genes: np.ndarray, levels: np.ndarray, responding_share: float
    ) -> np.ndarray:
        """Targets by regulators. Bounded: an edge can be silent, and a response indirect."""
        factors = np.zeros((len(genes), len(self.tested)))
        if self.tested.any():
            z = np.minimum(self.z_scores(genes, levels), RESPONSE_SD)
            # Normal densities of z, for a gene that stays at rest and for one that responds.
            null, alternative = (np.exp(-((z / sd) ** 2) / 2) / sd for sd in (1, RESPONSE_SD))
            # Only about half of the indirect responses are large enough to be counted.
            share = np.clip(2 * responding_share, LEAST_INDIRECT_SHARE, 0.9)
            given_edge = SILENT_EDGES * null + (1 - SILENT_EDGES) * alternative
            given_no_edge = (1 - share) * null + share * alternative
            factors[:, self.tested] = np.log(given_edge / given_no_edge)
        return factors


def perturbations_confirmed(equations: Equations) -> bool:
    """Whether the perturbed genes themselves move as their labels say, beyond chance."""
    genes = np.flatnonzero(np.diff(equations.push.indptr))
    shifts = []
    for gene in genes.tolist():
        points, levels = equations.perturbed_points(gene), equations.states[:, gene]
        above = np.sign(levels[points, None] - levels).mean(1)
        shifts.extend(above * np.sign(equations.push[points, gene].toarray()))
    # By chance each shift is uniform between −1 and 1.
    return bool(shifts) and np.sum(shifts) > CONFIRMING_Z * np.sqrt(len(shifts) / 3)
