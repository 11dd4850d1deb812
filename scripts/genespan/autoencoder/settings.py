"""The settings of the autoencoder."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingSettings:
    """What one training depends on, besides its width and its seed."""

    architecture: str = "residual"
    hidden: Sequence[int] = (5000, 1000)
    activation: str = "relu"
    top_genes: int | str = 2000
    scale: bool = False


@dataclass(frozen=True)
class AutoencoderSettings:
    """Which trainings there are: the trials of `seeds` seeds from `seed` on, at each width."""

    latent: Sequence[int]
    seeds: int
    seed: int
    architecture: str

    @property
    def widths(self) -> list[int]:
        return sorted(set(self.latent))

    def seeds_of_job(self, job: int, jobs: int) -> list[int]:
        """Seeds are dealt out from job 2 on, because job 1 also trains the final model."""
        return [self.seed + k for k in range(self.seeds) if (k + 1) % jobs == job - 1]
