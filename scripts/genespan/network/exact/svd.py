"""Method `svd`: the solution of least L2 norm, Ĵ = (dX/dt − B)·U·E⁺·Vᵀ, row by row."""

import numpy as np

from genespan.network.equations.model import Equations
from genespan.network.estimate import Estimate, Estimator
from genespan.network.exact.rows import LinearRows, Row
from genespan.network.exact.solver import Factors


def svd_estimator(equations: Equations) -> Estimator:
    linear = LinearRows.of(equations)
    factors = Factors.of(linear.design)

    def least_norm(row: Row) -> np.ndarray:
        if row.position < 0:
            return factors.least_norm(row.response, row.free)
        if row.relative:
            return factors.least_norm_from_others(row.position, row.invalid)
        weights = factors.least_norm(row.response, row.invalid)
        weights[row.position] = 0
        return weights

    def estimate(targets: np.ndarray) -> Estimate:
        rows = [linear.row(target) for target in targets]
        weights = np.array([least_norm(row) for row in rows])
        return linear.estimate(rows, weights, violation=np.zeros(len(rows)))

    return estimate
