"""Normalisation and variance stabilisation: fitted once, then applied to any sample by itself."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from genespan.matrix import Block, Matrix, dense, stored_values, with_values
from genespan.preprocess.bulk import dispersion_trend, reference_profile, size_factors, stabilise
from genespan.preprocess.profile import Profile

DESCRIPTIONS = {
    "bulk": "divided by median-of-ratios size factors and variance-stabilised",
    "single_cell": "scaled to the median depth and transformed by log(1 + x)",
    "abundance": "transformed by asinh(x / median positive value), a log that takes zeros",
    "none": "used as given",
}


@dataclass(frozen=True)
class Transform:
    """`scale` is the median depth or abundance; `reference` has a value for each gene."""

    method: str
    scale: float = 1.0
    asymptote: float = 0.0
    extra_poisson: float = 0.0
    reference: np.ndarray = field(default_factory=lambda: np.empty(0))

    def _cells(self, block: Block, _: slice) -> Block:
        if isinstance(block, np.ndarray):
            block = sparse.csr_array(np.nan_to_num(block))
        values = block.data.astype(np.float32, copy=False)
        depth = with_values(block, values) @ np.ones(block.shape[1], dtype=np.float32)
        factors = (self.scale / np.where(depth > 0, depth, 1)).astype(np.float32)
        scaled = np.repeat(factors, np.diff(block.indptr))
        scaled *= values
        return with_values(block, np.log1p(scaled, out=scaled))

    def _bulk(self, block: Block, _: slice) -> Block:
        counts = dense(block)
        counts = counts / size_factors(counts, self.reference)[:, None]
        return stabilise(counts, self.asymptote, self.extra_poisson)

    def _abundances(self, block: Block, _: slice) -> Block:
        return with_values(block, np.arcsinh(stored_values(block) / self.scale) / np.log(2))

    def apply(self, matrix: Matrix) -> Matrix:
        if self.method == "single_cell":
            return matrix.map(self._cells, is_sparse=True)
        if self.method == "bulk":
            return matrix.map(self._bulk, is_sparse=False)
        return matrix.map(self._abundances) if self.method == "abundance" else matrix

    def undo_abundance(self, matrix: Matrix) -> Matrix:
        """Preprocessed abundances back in their own units."""
        return matrix.map(
            lambda block, _: with_values(
                block, self.scale * np.sinh(stored_values(block) * np.log(2))
            )
        )


def choose_method(profile: Profile, values: str, normalisation: str) -> str:
    if values != "counts":
        return "abundance" if values == "abundance" else "none"
    if normalisation != "auto":
        return normalisation
    many_and_sparse = profile.zero_share > 0.7 and len(profile.sample_total) >= 100
    shallow = profile.zero_share > 0.5 and np.median(profile.sample_total) < 50_000
    return "single_cell" if many_and_sparse or shallow else "bulk"


def are_cells(profile: Profile, values: str, normalisation: str) -> bool:
    return "single_cell" in (normalisation, choose_method(profile, values, normalisation))


def _median_positive(matrix: Matrix) -> float:
    def some(block: Block, _: slice) -> np.ndarray:
        positive = stored_values(block)[stored_values(block) > 0]
        return np.sort(positive)[:: max(1, len(matrix.bounds) // 2)]

    values = np.concatenate(list(matrix.each(some)))
    return float(np.median(values)) if len(values) else 1.0


def fit_transform(
    matrix: Matrix, method: str, depths: np.ndarray, gene_totals: np.ndarray
) -> tuple[Transform, np.ndarray]:
    """The transform, and each sample's size factor."""
    if method == "single_cell":
        scale = float(np.median(depths))
        return Transform(method, scale, reference=gene_totals / gene_totals.sum()), depths / scale
    if method == "bulk":
        counts = matrix.to_array()
        reference = reference_profile(counts)
        factors = size_factors(counts, reference)
        complete = counts[:, ~np.isnan(counts).any(0)]
        return Transform(method, 1.0, *dispersion_trend(complete, factors), reference), factors
    scale = _median_positive(matrix) if method == "abundance" else 1.0
    return Transform(method, scale), np.ones(matrix.n_samples)
