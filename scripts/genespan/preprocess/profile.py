"""What a matrix holds as read, and whether that fits the kind of values that the config states."""

from dataclasses import dataclass

import numpy as np

from genespan.errors import InputError
from genespan.matrix import Block, Matrix, dense, stored_values, with_values

LARGEST_LOG = 30
GENOME_WIDE = 500


@dataclass(frozen=True)
class Profile:
    """Totals, counts of non-zero values and of missing ones. Shares are of the non-zero values.

    `likeness` is the correlation of two samples over the genes.
    """

    sample_total: np.ndarray
    sample_detected: np.ndarray
    sample_missing: np.ndarray
    gene_total: np.ndarray
    least: float
    greatest: float
    whole_share: float
    negative_share: float
    likeness: float = 0.0

    def summary(self, is_sparse: bool) -> dict:
        samples, genes = len(self.sample_total), len(self.gene_total)
        return {
            "genes": genes,
            "samples": samples,
            "total": self.sample_total.sum(),
            "missing": self.sample_missing.sum(),
            "stored": self.sample_detected.sum() if is_sparse else samples * genes,
        }

    @property
    def zero_share(self) -> float:
        """Among the genes that are seen at all."""
        seen = max(int(np.count_nonzero(self.gene_total)), 1)
        return 1 - float((self.sample_detected + self.sample_missing).mean()) / seen


def _row_counts(block: Block, flags: np.ndarray) -> np.ndarray:
    if isinstance(block, np.ndarray):
        return flags.sum(1)
    return np.diff(np.searchsorted(np.flatnonzero(flags), block.indptr))


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


def _profile_block(block: Block, _: slice) -> Profile:
    values = stored_values(block)
    least, greatest = values.min(initial=np.inf), values.max(initial=-np.inf)
    missing = np.zeros(block.shape[0], dtype=int)
    if not np.isfinite(least + greatest if values.size else 0):
        missing = _row_counts(block, np.isnan(values))
        least = np.fmin.reduce(values, axis=None, initial=np.inf)
        greatest = np.fmax.reduce(values, axis=None, initial=-np.inf)
        values = np.where(np.isfinite(values), values, 0)
    finite = with_values(block, values.astype(float, copy=False))
    width = block.shape[1] if isinstance(block, np.ndarray) else np.diff(block.indptr)
    some = values.ravel()[:: 1 + values.size // 200_000]
    some = some[some != 0] if some.any() else np.ones(1)
    return Profile(
        finite @ np.ones(block.shape[1]),
        width - _row_counts(block, values == 0),
        missing,
        np.ones(block.shape[0]) @ finite,
        least,
        greatest,
        float(np.mean(some % 1 == 0)),
        float(np.mean(some < 0)),
        _correlation(*dense(finite[[0, -1]])),
    )


def profile_matrix(matrix: Matrix) -> Profile:
    parts = list(matrix.each(_profile_block))
    sizes = np.diff(matrix.bounds)
    return Profile(
        np.concatenate([part.sample_total for part in parts]),
        np.concatenate([part.sample_detected for part in parts]),
        np.concatenate([part.sample_missing for part in parts]),
        np.sum([part.gene_total for part in parts], axis=0),
        float(min(part.least for part in parts)),
        float(max(part.greatest for part in parts)),
        float(np.average([part.whole_share for part in parts], weights=sizes)),
        float(np.average([part.negative_share for part in parts], weights=sizes)),
        parts[0].likeness,
    )


def _sum_to_a_million(profile: Profile) -> bool:
    return np.allclose(profile.sample_total, 1e6, rtol=1e-3)


def _like_logs(profile: Profile) -> str | None:
    """Abundances have any units, so size alone says nothing. Sign and shape do."""
    if profile.greatest >= LARGEST_LOG:
        return None
    # Noise takes a level of zero only a little below it.
    reaches_down = profile.negative_share > 0.05 and profile.least < -0.1 * profile.greatest
    if reaches_down or profile.negative_share > 0.2:
        return "many values are negative, like logs"
    # Across a genome, the genes' usual levels span several powers of ten.
    means = profile.gene_total / len(profile.sample_total)
    has_levels = len(means) >= GENOME_WIDE and profile.likeness > 0.5 and means.std() > 1.5
    if has_levels and 8 < profile.greatest < 8 * means.mean():
        return f"the genes spread evenly up to {profile.greatest:.3g}, like logs"
    return None


def _like_levels(profile: Profile) -> str | None:
    """Before a log is taken, a few genes hold most of the total."""
    if _sum_to_a_million(profile):
        return "every sample sums to a million, like TPM or CPM"
    totals = np.sort(profile.gene_total)[::-1]
    is_skewed = len(totals) >= GENOME_WIDE and totals[: len(totals) // 10].sum() > totals.sum() / 2
    if is_skewed and profile.greatest > 1000:
        return f"a few genes reach {profile.greatest:,.0f} and outweigh the rest, like FPKM"
    return None


def _contradiction(profile: Profile, values: str) -> str | None:
    small, whole = profile.greatest < LARGEST_LOG, profile.whole_share
    if values == "counts":
        if profile.least < 0:
            cure = "transformed" if small else "abundance` for intensities, or `values: transformed"
            return f"there are negative values (down to {profile.least:g}). Set `values: {cure}`."
        if whole < 0.5 and small:
            return (
                f"the values are fractions no larger than {profile.greatest:.3g}, like logs. "
                "Set `values: transformed`, or `values: abundance` if they are not logs."
            )
        if whole < 0.5 and _sum_to_a_million(profile):
            return "every sample sums to a million, like TPM or CPM. Set `values: abundance`."
    if values == "abundance" and (sign := _like_logs(profile)):
        return f"{sign}. Set `values: transformed`."
    if values == "transformed" and profile.least >= 0:
        like_counts = whole == 1 and (
            not small or (profile.zero_share > 0.5 and profile.greatest > 2)
        )
        if like_counts or (whole > 0.3 and profile.greatest > 1000):
            return (
                f"the values are whole numbers up to {profile.greatest:,.0f}, like raw counts. "
                "Set `values: counts`, or `values: abundance` for intensities."
            )
        if sign := _like_levels(profile):
            return f"{sign}. Set `values: abundance`."
    return None


def likely_values(profile: Profile) -> str:
    if profile.whole_share > 0.3 and not _contradiction(profile, "counts"):
        return "counts"
    is_large = profile.greatest >= LARGEST_LOG and profile.negative_share < 0.2
    return "abundance" if is_large or _contradiction(profile, "transformed") else "transformed"


def check_values(profile: Profile, values: str, as_given: bool = False) -> None:
    """With `as_given` (there are rates or stimuli), any finite values will do."""
    if profile.least == -np.inf or profile.greatest == np.inf:
        raise InputError(
            "the matrix holds infinite values, as the log of zero gives. Supply the values from "
            "before the log, or empty those cells."
        )
    if not as_given and (problem := _contradiction(profile, values)):
        raise InputError(f"`values` is `{values}`, but {problem}")
