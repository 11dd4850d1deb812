"""A trained encoder in NumPy, so that using and explaining it needs no TensorFlow."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from genespan.centre import Centring
from genespan.matrix import Block, Matrix

PATH_STEPS = 32
Function = Callable[[np.ndarray], np.ndarray]
# Each activation with its derivative.
ACTIVATIONS: dict[str, tuple[Function, Function]] = {
    "relu": (lambda x: np.maximum(x, 0), lambda x: (x > 0).astype(x.dtype)),
    "silu": (lambda x: x * expit(x), lambda x: expit(x) * (1 + x * expit(-x))),
    "tanh": (np.tanh, lambda x: 1 - np.tanh(x) ** 2),
    "sigmoid": (expit, lambda x: expit(x) * expit(-x)),
    "elu": (
        lambda x: np.maximum(x, 0) + np.expm1(np.minimum(x, 0)),
        lambda x: np.exp(np.minimum(x, 0)),
    ),
}


@dataclass(frozen=True)
class InputSpace:
    """What a network works on: centred genes, or their scores on `loadings`.

    Either is divided by `spread`, its root mean square in the training samples.
    """

    centring: Centring
    loadings: np.ndarray | None
    spread: float

    def from_centred(self, centred: np.ndarray) -> np.ndarray:
        rotated = centred if self.loadings is None else centred @ self.loadings
        return (rotated / self.spread).astype(np.float32)

    def inputs(self, block: Block) -> np.ndarray:
        return self.from_centred(self.centring.apply(block))


@dataclass(frozen=True)
class Encoder:
    """code = inputs·linear + layers(inputs). The last layer has no activation."""

    space: InputSpace
    linear: np.ndarray | None
    kernels: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]
    activation: str

    @property
    def names(self) -> list[str]:
        return [f"LV{k + 1}" for k in range(len(self.biases[-1]))]

    def _layers(self, first: np.ndarray) -> list[np.ndarray]:
        """Each layer's output before its activation, given inputs·kernels[0]."""
        outputs = [first + self.biases[0]]
        for kernel, bias in zip(self.kernels[1:], self.biases[1:], strict=True):
            outputs.append(ACTIVATIONS[self.activation][0](outputs[-1]) @ kernel + bias)
        return outputs

    def code(self, inputs: np.ndarray) -> np.ndarray:
        branch = self._layers(inputs @ self.kernels[0])[-1]
        return branch if self.linear is None else branch + inputs @ self.linear

    def encode(self, matrix: Matrix) -> np.ndarray:
        """The code of every sample, from the analysed genes."""
        parts = matrix.densified().each(lambda block, _: self.code(self.space.inputs(block)))
        return np.vstack(list(parts))

    def table(self, matrix: Matrix, samples: pd.Index) -> pd.DataFrame:
        """The same, with the names of the samples and units."""
        return pd.DataFrame(self.encode(matrix), samples, self.names)

    def mean_gradients(self, centred: np.ndarray, unit: int) -> np.ndarray:
        """A unit's gradient in each gene, averaged along the line from the mean to each sample.

        Times `centred`, these are integrated gradients (Sundararajan and others 2017): a
        sample's sum to its code less the code of the mean.
        """
        first = self.space.from_centred(centred) @ self.kernels[0]
        total = np.zeros_like(first)
        for step in range(PATH_STEPS):
            outputs = self._layers(first * ((step + 0.5) / PATH_STEPS))
            gradient = np.eye(1, len(self.names), unit, dtype=np.float32)
            for kernel, output in zip(self.kernels[:0:-1], outputs[-2::-1], strict=True):
                gradient = gradient @ kernel.T * ACTIVATIONS[self.activation][1](output)
            total += gradient / PATH_STEPS
        gradients = total @ self.kernels[0].T + (0 if self.linear is None else self.linear[:, unit])
        if self.space.loadings is not None:
            gradients = gradients @ self.space.loadings.T
        return gradients / self.space.spread
