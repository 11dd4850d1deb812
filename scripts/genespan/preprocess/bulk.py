"""Size factors and a variance-stabilising transform for bulk counts (Anders and Huber 2010)."""

import numpy as np
from scipy.special import gammaln

FEWEST_REFERENCE_GENES = 20
TREND_GENES = 1000
TREND_SAMPLES = 200
LEAST_TREND_MEAN = 5
LEAST_DISPERSION = 1e-8


def size_factors(counts: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Each sample's median ratio to the reference (logs; NaN for a gene that is not used)."""
    used = np.isfinite(reference)
    ratios = np.log(np.where(counts[:, used] > 0, counts[:, used], np.nan)) - reference[used]
    ratios[np.isnan(ratios).all(1)] = 0
    return np.exp(np.nanmedian(ratios, axis=1))


def reference_profile(counts: np.ndarray) -> np.ndarray:
    """Log geometric means of the genes that are counted in every sample.

    Where too few are, every gene's mean over its positive counts stands in.
    """
    positive = counts > 0
    seen = positive.sum(0)
    logs = np.log(counts, where=positive, out=np.zeros(counts.shape)).sum(0)
    everywhere = seen == len(counts)
    if everywhere.sum() >= min(FEWEST_REFERENCE_GENES, np.count_nonzero(seen) / 2):
        return np.where(everywhere, logs / len(counts), np.nan)
    reference = np.where(seen > 0, logs / np.maximum(seen, 1), np.nan)
    return reference + np.log(size_factors(counts, reference)).mean()


def gene_dispersions(counts: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Negative-binomial dispersions by Cox-Reid adjusted likelihood, blind to any design."""
    expected = np.outer(factors, (counts / factors[:, None]).mean(0))

    def likelihood(log_dispersion: np.ndarray) -> np.ndarray:
        size = np.exp(-log_dispersion)
        terms = gammaln(counts + size) - gammaln(size) - counts * np.log(expected + size)
        terms -= size * np.log1p(expected / size)
        return terms.sum(0) - np.log(np.sum(expected / (1 + expected / size), axis=0)) / 2

    low = np.full(counts.shape[1], np.log(LEAST_DISPERSION))
    high = np.full(counts.shape[1], np.log(max(10, len(counts))))
    for _ in range(30):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        rising = likelihood(left) < likelihood(right)
        low, high = np.where(rising, left, low), np.where(rising, high, right)
    return np.exp((low + high) / 2)


def _fit_trend(means: np.ndarray, dispersions: np.ndarray) -> np.ndarray | None:
    """dispersion = a + b / mean, by a gamma regression that sets outliers aside."""
    design, trend = np.column_stack([np.ones(len(means)), 1 / means]), np.array([0.1, 1.0])
    for _ in range(50):
        fitted = design @ trend
        usual = (dispersions > 1e-4 * fitted) & (dispersions < 15 * fitted)
        trend = np.linalg.lstsq((design / fitted[:, None])[usual], (dispersions / fitted)[usual])[0]
        if (trend <= 0).any():
            return None
    return trend


def dispersion_trend(counts: np.ndarray, factors: np.ndarray) -> tuple[float, float]:
    """(a, b) of dispersion = a + b / mean. Where no such trend fits, b is 0."""
    normalised = counts / factors[:, None]
    means = normalised.mean(0)
    usable = np.flatnonzero(means > LEAST_TREND_MEAN)
    usable = usable if len(usable) >= 10 else np.flatnonzero(means > 0)
    if not len(usable):
        return 0.1, 0.0

    def evenly(items: np.ndarray, key: np.ndarray, most: int) -> np.ndarray:
        ranks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
        return items[np.argsort(key[items], kind="stable")][ranks]

    genes = evenly(usable, means, TREND_GENES)
    samples = evenly(np.arange(len(counts)), factors, TREND_SAMPLES)
    dispersions = gene_dispersions(counts[np.ix_(samples, genes)].round(), factors[samples])
    above_poisson = dispersions > 100 * LEAST_DISPERSION
    if above_poisson.sum() < 3:
        return 0.01, 0.0
    trend = _fit_trend(means[genes][above_poisson], dispersions[above_poisson])
    return (dispersions[above_poisson].mean(), 0.0) if trend is None else (trend[0], trend[1])


def stabilise(normalised: np.ndarray, asymptote: float, extra_poisson: float) -> np.ndarray:
    """The integral of 1/sd under the trend, scaled to approach log2 for large counts."""
    poisson = 1 + extra_poisson
    root = np.arcsinh(np.sqrt(normalised * (asymptote / poisson)))
    return root * (2 / np.log(2)) + np.log2(poisson / (4 * asymptote))
