"""Denoising training with early stopping, resumable after a kill."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from genespan.autoencoder.architectures import KerasNetwork
from genespan.autoencoder.backend import keras
from genespan.errors import InputError
from genespan.log import log
from genespan.matrix import Matrix

SECONDS_BETWEEN_CHECKPOINTS = 30
MOST_EPOCHS = 400
RATE_CUT = 0.3
LEAST_GAIN = 1e-3
LEAST_STANDARD_ERRORS = 2.0


@dataclass(frozen=True)
class Schedule:
    """An epoch is `steps` batches. After `patience` without gain the rate falls, `cuts` times."""

    rate: float
    batch: int
    steps: int
    patience: int
    cuts: int
    input_noise: float = 0.0
    code_noise: float = 0.0


RESIDUAL = Schedule(3e-3, 128, 50, 3, 2, input_noise=0.85, code_noise=0.15)
DENSE = Schedule(1e-3, 64, 20, 5, 0)


@dataclass
class Progress:
    """Mean squared errors by epoch, from epoch 0, and the best weights so far."""

    best_weights: list[np.ndarray]
    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)
    best_epoch: int = 0
    last_gain: int = 0
    cuts: int = 0


def _batches(inputs: Matrix, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Endless batches of one size. Each few draws on several blocks, which may be on disk."""
    sizes = np.diff(inputs.bounds)
    while True:
        chosen = rng.choice(len(sizes), min(len(sizes), 8), replace=False, p=sizes / sizes.sum())
        pool = np.vstack([inputs.load(i) for i in chosen]) if len(sizes) > 1 else inputs.load(0)
        order = np.resize(rng.permutation(len(pool)), max(len(pool), size))
        for start in range(0, len(order) - size + 1, size):
            yield pool[order[start : start + size]]


class Trainer:
    """One compiled model, trained many times over: tracing it costs more than a small run."""

    def __init__(self, network: KerasNetwork, schedule: Schedule) -> None:
        self.network, self.schedule = network, schedule
        inputs = keras.Input((network.architecture.inputs,))
        jitter = keras.Input((network.architecture.latent,))
        rebuilt = network.decoder(keras.ops.add(network.encoder(inputs), jitter))
        self.model = keras.Model([inputs, jitter], rebuilt)
        self.model.compile(keras.optimizers.Adam(schedule.rate), "mse", jit_compile=True)
        self.model.optimizer.build(self.model.trainable_variables)

    def errors(self, inputs: np.ndarray) -> np.ndarray:
        """Each sample's sum of squared errors."""
        size, errors = self.schedule.batch, []
        no_jitter = np.zeros((size, self.network.architecture.latent), dtype=np.float32)
        for start in range(0, len(inputs), size):
            # Every new batch shape would be compiled anew.
            batch = np.resize(inputs[start : start + size], (size, inputs.shape[1]))
            rebuilt = self.model.predict_on_batch([batch, no_jitter])
            errors.append(np.sum((rebuilt - batch) ** 2, axis=1, dtype=float))
        return np.concatenate(errors)[: len(inputs)]

    def _epoch(self, inputs: Matrix, noise: float, rate: float, rng: np.random.Generator) -> float:
        schedule, latent = self.schedule, self.network.architecture.latent
        self.model.optimizer.learning_rate = rate
        batches = _batches(inputs, schedule.batch, rng)
        self.model.reset_metrics()
        for _ in range(schedule.steps):
            clean = next(batches)
            noisy = clean
            if noise:
                noisy = clean + noise * rng.standard_normal(clean.shape, dtype=np.float32)
            jitter = rng.standard_normal((len(clean), latent), dtype=np.float32)
            jitter = schedule.code_noise * jitter
            loss = self.model.train_on_batch([noisy, jitter], clean)
        return float(loss)

    def _save(self, path: Path, progress: Progress) -> None:
        state = [*self.model.variables, *self.model.optimizer.variables]
        counters = [progress.best_epoch, progress.last_gain, progress.cuts]
        arrays: list = [progress.training, progress.validation, counters, *progress.best_weights]
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, *arrays, *map(keras.ops.convert_to_numpy, state))
        partial.replace(path)

    def _resume(self, path: Path) -> Progress:
        with np.load(path) as stored:
            training, validation, counters, *arrays = stored.values()
        count = len(self.model.weights)
        state = [*self.model.variables, *self.model.optimizer.variables]
        for variable, value in zip(state, arrays[count:], strict=True):
            variable.assign(value)
        log.info(f"Resuming from the checkpoint at epoch {len(training) - 1}.")
        return Progress(arrays[:count], training.tolist(), validation.tolist(), *counters.tolist())

    def fit(
        self,
        inputs: Matrix,
        validation: np.ndarray,
        noise_scale: float,
        seed: list[int],
        checkpoint: Path | None,
    ) -> Progress:
        """Train from the present weights, and keep the epoch with the least validation error.

        A later epoch displaces epoch 0 only if it is ahead by more than chance. Training
        resumes from `checkpoint` if it exists, and saves to it now and then.
        """
        schedule, width = self.schedule, inputs.n_genes
        for variable in self.model.optimizer.variables:
            variable.assign(keras.ops.zeros_like(variable))
        at_start = self.errors(validation)
        some = inputs.load(0)[: len(validation)]
        progress = Progress(
            self.model.get_weights(), [self.errors(some).mean() / width], [at_start.mean() / width]
        )
        if checkpoint and checkpoint.exists():
            progress = self._resume(checkpoint)
        saved = time.monotonic()
        while progress.cuts <= schedule.cuts and (epoch := len(progress.training)) <= MOST_EPOCHS:
            rate = schedule.rate * RATE_CUT**progress.cuts
            rng = np.random.default_rng([*seed, epoch])
            loss = self._epoch(inputs, float(schedule.input_noise * noise_scale), rate, rng)
            errors = self.errors(validation)
            if not np.isfinite(loss + errors.sum()):
                raise InputError(
                    f"the autoencoder's loss is NaN at epoch {epoch}. Check the matrix for extreme "
                    "values, set `pca.scale: true`, or use `autoencoder.architecture: residual`."
                )
            score = errors.mean() / width
            gains = at_start - errors
            is_significant = gains.mean() > LEAST_STANDARD_ERRORS * gains.std() / np.sqrt(
                len(gains)
            )
            # Only a residual network starts at PCA, which is worth falling back on.
            may_be_kept = is_significant or not self.network.architecture.is_residual
            if may_be_kept and score < progress.validation[progress.best_epoch]:
                progress.best_weights, progress.best_epoch = self.model.get_weights(), epoch
            if score < (1 - LEAST_GAIN) * min(progress.validation):
                progress.last_gain = epoch
            elif epoch - progress.last_gain >= schedule.patience:
                progress.last_gain, progress.cuts = epoch, progress.cuts + 1
            progress.training.append(loss)
            progress.validation.append(score)
            if checkpoint and time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                log.info(f"Epoch {epoch}: training loss {loss:.4g}, validation {score:.4g}")
                self._save(checkpoint, progress)
                saved = time.monotonic()
        self.model.set_weights(progress.best_weights)
        return progress
