"""Weighted least squares for one contrast in every gene at once."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genespan.linear_models.model import Stratum, averaging, indicators
from genespan.parallel import ordered_map

ROUNDING = 1e-9
CHUNK_VALUES = 500_000


@dataclass(frozen=True)
class Regression:
    """A stratum's design as an orthonormal `basis`, after each block's mean is taken out.

    `contrast` weighs the coefficients of that basis. It is None where the contrast is aliased:
    no combination of the observations tells it from the blocks and the nuisance terms.
    """

    basis: np.ndarray
    blocks: np.ndarray
    contrast: np.ndarray | None

    @property
    def residual_df(self) -> int:
        return len(self.blocks) - len(np.unique(self.blocks)) - self.basis.shape[1]

    @property
    def is_testable(self) -> bool:
        return self.contrast is not None and self.residual_df > 0


@dataclass(frozen=True)
class GeneFits:
    """For each gene. The estimate's variance is `variance * unscaled_variance`.

    The estimate is NaN where a gene's gaps leave the contrast aliased, and the variance is NaN
    where they leave no degrees of freedom. `residuals` are observations by genes, and 0 in gaps.
    """

    estimate: np.ndarray
    unscaled_variance: np.ndarray
    variance: np.ndarray
    df: np.ndarray
    residuals: np.ndarray


def regression_of(stratum: Stratum, contrast: np.ndarray) -> Regression:
    """`contrast` weighs the columns of the stratum's term, and sums to zero."""
    if not len(stratum.blocks):
        return Regression(np.empty((0, 0)), stratum.blocks, None)
    design = sparse.hstack([stratum.term, *stratum.nuisance.values()]).toarray()
    design -= (averaging(stratum.blocks) @ design)[stratum.blocks]
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    kept = singular > ROUNDING * np.sqrt(len(design))
    wanted = np.pad(contrast, (0, design.shape[1] - len(contrast)))
    along = right[kept] @ wanted
    is_estimable = np.allclose(along @ right[kept], wanted, atol=np.sqrt(ROUNDING))
    weights = along / singular[kept] if is_estimable else None
    return Regression(left[:, kept], stratum.blocks, weights)


def _pseudo_inverses(grams: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of a stack of symmetric matrices, and their ranks."""
    eigenvalues, vectors = np.linalg.eigh(grams)
    kept = eigenvalues > ROUNDING * scales[:, None]
    inverted = np.divide(1, eigenvalues, out=np.zeros(kept.shape), where=kept)
    return (vectors * inverted[:, None, :]) @ vectors.mT, kept.sum(1)


def _fit_plain(regression: Regression, contrast: np.ndarray, values: np.ndarray) -> GeneFits:
    """With no weights and no gaps, every gene has the same orthonormal design."""
    residuals = (averaging(regression.blocks) @ values)[regression.blocks]
    np.subtract(values, residuals, out=residuals)
    coefficients = regression.basis.T @ residuals
    residuals -= regression.basis @ coefficients
    each = np.ones(values.shape[1])
    df = regression.residual_df * each
    variance = np.einsum("ig,ig->g", residuals, residuals) / np.where(df > 0, df, np.nan)
    return GeneFits(contrast @ coefficients, contrast @ contrast * each, variance, df, residuals)


def _fit_weighted(
    regression: Regression, contrast: np.ndarray, values: np.ndarray, weights: np.ndarray
) -> GeneFits:
    basis, blocks = regression.basis, regression.blocks
    present = ~np.isnan(values)
    if has_gaps := not present.all():
        values, weights = np.where(present, values, 0), np.where(present, weights, 0)
    summing = indicators(blocks).T
    block_weights = summing @ weights
    divisor = np.where(block_weights > 0, block_weights, 1)
    # Baselines are taken out as weighted means, so a thousand pairs cost no more columns than two.
    centred = values - (summing @ (weights * values) / divisor)[blocks]
    weighted_basis = basis[:, :, None] * weights[:, None, :]
    flat = weighted_basis.reshape(len(basis), -1)
    block_sums = (summing @ flat).reshape(len(divisor), *weighted_basis.shape[1:]).T
    block_means = block_sums / divisor.T[:, None, :]
    grams = (basis.T @ flat).reshape(basis.shape[1], *weighted_basis.shape[1:]).T
    grams = grams - block_means @ block_sums.mT
    if has_gaps:
        inverses, ranks = _pseudo_inverses(grams, weights.max(0))
    else:
        inverses, ranks = np.linalg.inv(grams), np.full(len(grams), basis.shape[1])

    coefficients = np.einsum("gpq,qg->gp", inverses, basis.T @ (weights * centred))
    baselines = np.einsum("gpb,gp->bg", block_means, coefficients)
    residuals = (centred - basis @ coefficients.T + baselines[blocks]) * present
    df = present.sum(0) - np.count_nonzero(block_weights, axis=0) - ranks
    variance = np.einsum("ig,ig->g", weights * residuals, residuals) / np.where(df > 0, df, np.nan)
    solved = inverses @ contrast
    missed = np.linalg.norm(np.einsum("gpq,gq->gp", grams, solved) - contrast, axis=1)
    is_estimable = missed <= np.sqrt(ROUNDING) * np.linalg.norm(contrast)
    estimate = np.where(is_estimable, coefficients @ contrast, np.nan)
    unscaled_variance = np.where(is_estimable, solved @ contrast, np.nan)
    return GeneFits(estimate, unscaled_variance, variance, df, residuals)


def fit_genes(
    regression: Regression, values: np.ndarray, weights: np.ndarray | None = None
) -> GeneFits:
    """`values` and their precision `weights` are observations by genes. Gaps are NaN."""
    contrast = regression.contrast
    if contrast is None:
        raise ValueError("the contrast is aliased")
    if weights is None and not np.isnan(values).any():
        return _fit_plain(regression, contrast, values)
    precisions = np.broadcast_to(1.0 if weights is None else weights, values.shape)
    step = max(CHUNK_VALUES // regression.basis.size, 1)
    parts = list(
        ordered_map(
            lambda genes: _fit_weighted(
                regression, contrast, values[:, genes], precisions[:, genes]
            ),
            [slice(start, start + step) for start in range(0, values.shape[1], step)],
        )
    )
    return GeneFits(
        np.concatenate([part.estimate for part in parts]),
        np.concatenate([part.unscaled_variance for part in parts]),
        np.concatenate([part.variance for part in parts]),
        np.concatenate([part.df for part in parts]),
        np.hstack([part.residuals for part in parts]),
    )


def independent_residuals(design: np.ndarray, values: np.ndarray, most: int) -> np.ndarray:
    """Values along at most `most` orthonormal directions that the design cannot reach.

    Ordinary residuals are tied together by the fit. These are not: each is a degree of freedom.
    """
    left, singular, _ = np.linalg.svd(design)
    rank = np.count_nonzero(singular > ROUNDING * singular.max())
    return left[:, rank : rank + most].T @ values
