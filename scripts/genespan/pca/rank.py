"""How many components are signal, by several rules."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from genespan.centre import Centring
from genespan.design import Design
from genespan.matrix import Matrix
from genespan.pca.decomposition import spectrum
from genespan.sampling import subsample

RULE_SHARE = 0.95
TRACY_WIDOM_MARGIN = 4.0
LEAST_NOISE_PART = 0.4
NEGLIGIBLE = 1e-12
SINKHORN_STEPS = 10
LEAST_NOISE_SHARE = 1e-6
PERMUTATIONS = 10


def _wide(values: np.ndarray) -> np.ndarray:
    return values if len(values) <= values.shape[1] else values.T


def _noise_edge(noise: np.ndarray, columns: float) -> float:
    """The largest eigenvalue that noise of this mean would give, with a Tracy-Widom margin."""
    roots = np.sqrt([len(noise) - 0.5, columns - 0.5])
    margin = TRACY_WIDOM_MARGIN * roots.sum() * np.sum(1 / roots) ** (1 / 3)
    return (roots.sum() ** 2 + margin) * noise.mean() / columns


def _above_noise(squares: np.ndarray, samples: int, genes: int) -> int:
    """Count up while eigenvalues clear independent noise, then back until they clear the real rest.

    Real genes are not independent, which widens the rest as if there were fewer of them.
    """
    squares = squares[squares > NEGLIGIBLE * squares[0]][: min(samples, genes)]
    rank, longer = 0, max(samples, genes)
    most = len(squares) - max(2, LEAST_NOISE_PART * len(squares))
    while rank + 1 <= most and squares[rank] > _noise_edge(squares[rank:], longer - rank):
        rank += 1
    while rank:
        rest = squares[rank:]
        independent = (
            len(rest) * rest.mean() ** 2 / (rest.var(ddof=1) + np.finfo(float).tiny ** 0.5)
        )
        if squares[rank - 1] > _noise_edge(rest, np.clip(independent, 1, longer - rank)):
            break
        rank -= 1
    return rank


def _eigen(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    squares, left = linalg.eigh(values @ values.T, driver="evd")
    return np.maximum(squares[::-1], 0), left[:, ::-1]


def _equalised_by_resolvent(
    values: np.ndarray, squares: np.ndarray, left: np.ndarray, size: int
) -> np.ndarray:
    """The Dyson equaliser (Landa and Kluger): noise levels that need no guess at the rank."""
    middle = np.median(squares[:size])
    rows = left**2 @ (middle / (squares + middle))
    columns = 1 - (values.T @ left) ** 2 @ (1 / (squares + middle))
    return values / np.sqrt(np.outer(1 / rows - 1, 1 / np.maximum(columns, 1e-12) - 1))


def _equalised_by_residual(
    values: np.ndarray, squares: np.ndarray, left: np.ndarray, size: int
) -> np.ndarray:
    """Rows and columns rescaled to equal noise, taken as what the strong components leave."""
    strong = gavish_donoho(np.sqrt(squares[:size]), values.shape)
    left = left[:, :strong]
    right = values.T @ left
    noise = (values - left @ right.T) ** 2 + LEAST_NOISE_SHARE * values**2
    # The fit absorbs part of the noise of whatever it leans on.
    noise /= np.maximum(1 - np.sum(left**2, axis=1), 0.05)[:, None]
    noise /= np.maximum(1 - np.sum(right**2 / squares[:strong], axis=1), 0.05)
    rows = np.ones(len(noise))
    for _ in range(SINKHORN_STEPS):
        columns = len(rows) / (rows @ noise)
        rows = len(columns) / (noise @ columns)
    return values * np.sqrt(np.outer(rows, columns))


def noise_edge_rank(centred: np.ndarray, means: int = 1) -> int:
    """The rank once genes and samples are rescaled to equal noise.

    `means` counts those that were subtracted from each gene: one, or one for each batch.
    """
    if not centred.any():
        return 0
    centred = centred[centred.any(1)][:, centred.any(0)]
    shape = max(len(centred) - means, 1), centred.shape[1]
    values = _wide(centred / np.linalg.norm(centred, axis=0))
    squares, left = _eigen(values)
    for equalised in [_equalised_by_resolvent] * 3 + [_equalised_by_residual] * 2:
        if np.median(squares[: min(shape)]) <= NEGLIGIBLE * squares[0]:
            return int(np.sum(squares > NEGLIGIBLE * squares[0]))  # there is no noise to measure
        values = equalised(values, squares, left, min(shape))
        squares, left = _eigen(values)
    return _above_noise(squares, *shape)


def gavish_donoho(values: np.ndarray, shape: tuple[int, int]) -> int:
    """The optimal hard threshold for even noise of unknown size (Gavish and Donoho 2014)."""
    ratio = min(shape) / max(shape)
    factor = 0.56 * ratio**3 - 0.95 * ratio**2 + 1.82 * ratio + 1.43
    return int(np.sum(values > factor * np.median(values)))


def parallel_analysis(centred: np.ndarray, design: Design, seed: int) -> int:
    """The leading eigenvalues that exceed their like in every gene-wise shuffle."""

    def eigenvalues(genes: np.ndarray) -> np.ndarray:
        return linalg.eigvalsh(_wide(genes) @ _wide(genes).T)[::-1]

    rng, values = np.random.default_rng(seed), np.asfortranarray(centred, dtype=np.float32)
    lengths = np.linalg.norm(values, axis=0)
    largest = np.zeros(min(values.shape))
    for _ in range(PERMUTATIONS):
        null = design.shuffled(values, rng)
        null *= lengths / (np.linalg.norm(null, axis=0) + np.finfo(np.float32).tiny)
        largest = np.maximum(largest, eigenvalues(null))
    return int(np.cumprod(eigenvalues(values) > 1.0001 * largest).sum())


def _count_to_share(values: np.ndarray) -> int:
    return int(np.searchsorted(np.cumsum(values) / values.sum(), RULE_SHARE)) + 1


def rank_rules(
    values: np.ndarray, shape: tuple[int, int], centred: np.ndarray, design: Design, seed: int
) -> dict[str, int]:
    """`values` is the whole matrix's spectrum; `centred` and `design` may have fewer rows."""
    batches, means = design.batch_model, len(centred) - design.degrees_of_freedom
    samples, genes = shape[0] - means + 1, shape[1]
    return {
        "noise_edge": noise_edge_rank(
            batches.within_batches(centred) if batches else centred, means
        ),
        "singular_values_95": _count_to_share(values),
        "variance_95": _count_to_share(values**2),
        "gavish_donoho": gavish_donoho(values[:samples], (samples, genes)),
        "parallel_analysis": parallel_analysis(centred, design, seed),
    }


def reconstruction_errors(values: np.ndarray, shape: tuple[int, int]) -> pd.DataFrame:
    """The error of the best rank-k approximation, for every k."""
    left = np.append(np.cumsum(values[::-1] ** 2)[::-1], 0)
    errors = {"mse": left / np.prod(shape), "relative_error": np.sqrt(left / left[0])}
    return pd.DataFrame(
        {"rank": np.arange(len(left)), **errors, "variance_retained": 1 - left / left[0]}
    )


@dataclass(frozen=True)
class Rank:
    """The recommended `rank`, each rule's answer, and how many `samples` they rest on."""

    rank: int
    rules: dict[str, int]
    samples: int


@dataclass(frozen=True)
class RankChoice:
    rank: Rank
    reconstruction: pd.DataFrame


def choose_rank(matrix: Matrix, centring: Centring, design: Design, seed: int) -> RankChoice:
    """For a preprocessed matrix of all kept genes."""
    analysed = matrix.genes(centring.columns)
    values = spectrum(analysed, centring)
    rows = subsample(matrix.n_samples, seed)
    some = centring.array(matrix.samples(rows))
    rules = rank_rules(values, analysed.shape, some, design.take(rows), seed)
    rank = Rank(rules["noise_edge"], rules, len(some))
    return RankChoice(rank, reconstruction_errors(values, analysed.shape))
