"""Replicates of a perturbation average out noise, but repeat whatever the model gets wrong."""

import numpy as np

from genespan.network.algebra import orthonormal_basis, without
from genespan.network.equations.model import Equations
from genespan.network.posterior.few_regulators import FewRegulators
from genespan.network.posterior.regressions import Regressions, Target
from genespan.network.posterior.spike_slab import Regression, forward_selection

ROUNDS = 3
# False edges come from the genes that the model fits worst, so those set the figure.
QUANTILE = 0.9


def _conditions(equations: Equations) -> np.ndarray:
    """A code for each row, shared by steady states under the same perturbation."""
    rows = equations.rows
    marks = (equations.push @ np.random.default_rng(0).random(len(equations.genes)))[rows]
    alone = np.where((marks == 0) | (equations.series[rows] >= 0), rows, -1)
    return np.unique(np.column_stack([marks, alone]), axis=0, return_inverse=True)[1]


def redundancy(regressions: Regressions, genes: np.ndarray) -> float:
    """The design effect: how far the residuals within a condition add up instead of cancelling."""
    condition = _conditions(regressions.equations)
    design_effect = 1.0
    if condition.max() == len(condition) - 1:
        return design_effect
    targets = regressions.targets(genes, regressions.equations.states[:, genes])
    problems = FewRegulators.of(regressions).problems(genes, targets)

    def effect(target: Target, problem: Regression) -> float:
        members = forward_selection(problem._replace(rows=problem.rows / design_effect)).members
        basis = orthonormal_basis(np.column_stack([target.own, regressions.drivers[:, members]]))
        left = without(basis, target.response)
        # The fit takes its degrees of freedom from the conditions' means.
        spare = max(1 - basis.shape[1] / (condition.max() + 1), 0.5)
        return np.sum(np.bincount(condition, left) ** 2) / (left @ left or 1) / spare

    for _ in range(ROUNDS):  # false edges hide misfit, and each round drops some
        effects = list(map(effect, targets, problems))
        design_effect = max(float(np.quantile(effects, QUANTILE)), 1.0)
    return design_effect
