"""The two architectures, in Keras 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from genespan.autoencoder.backend import keras
from genespan.autoencoder.encoder import Encoder, InputSpace

BRANCH_WIDTHS = (32, 192)
BRANCH_DEPTH = 2


@dataclass(frozen=True)
class Architecture:
    """`hidden` runs from the input to the bottleneck; the decoder mirrors it."""

    is_residual: bool
    inputs: int
    hidden: tuple[int, ...]
    latent: int
    activation: str

    @classmethod
    def residual(cls, inputs: int, latent: int) -> "Architecture":
        width = int(np.clip(2 * inputs, *BRANCH_WIDTHS))
        return cls(True, inputs, (width,) * BRANCH_DEPTH, latent, "silu")

    @property
    def widths(self) -> tuple[int, ...]:
        return self.inputs, *self.hidden, self.latent


def _half(architecture: Architecture, widths: Sequence[int], name: str, policy: str) -> keras.Model:
    """Layers from widths[0] to widths[-1]; a residual half adds a fixed linear path to them."""
    values = start = keras.Input((widths[0],))
    for depth, width in enumerate(widths[1:-1]):
        values = keras.layers.Dense(
            width,
            architecture.activation,
            kernel_initializer="zeros",
            dtype=policy,
            name=f"layer{depth}",
        )(values)
    # The last layer stays in full precision, and with it the code and the loss.
    values = keras.layers.Dense(
        widths[-1], kernel_initializer="zeros", name=f"layer{len(widths) - 2}"
    )(values)
    if architecture.is_residual:
        linear = keras.layers.Dense(widths[-1], use_bias=False, trainable=False, name="linear")
        values = keras.layers.Add()([values, linear(start)])
    return keras.Model(start, values, name=name)


@dataclass(frozen=True)
class KerasNetwork:
    """An encoder and a decoder that meet only in the code."""

    architecture: Architecture
    encoder: keras.Model
    decoder: keras.Model

    @classmethod
    def build(cls, architecture: Architecture, policy: str = "float32") -> "KerasNetwork":
        widths = architecture.widths
        encoder = _half(architecture, widths, "encoder_core", policy)
        return cls(architecture, encoder, _half(architecture, widths[::-1], "decoder_core", policy))

    def initialise(self, spreads: np.ndarray, rng: np.random.Generator) -> None:
        """Glorot weights. A residual network starts at PCA, each unit scaled by its `spreads`."""
        architecture = self.architecture
        selection = np.eye(architecture.inputs, architecture.latent)
        halves = (
            (self.encoder, architecture.widths, selection / spreads),
            (self.decoder, architecture.widths[::-1], (selection * spreads).T),
        )
        for half, widths, linear in halves:
            for depth, shape in enumerate(pairwise(widths)):
                is_silent = architecture.is_residual and depth == len(widths) - 2
                limit = 0.0 if is_silent else float(np.sqrt(6 / sum(shape)))
                kernel = (2 * rng.random(shape, dtype=np.float32) - 1) * limit
                half.get_layer(f"layer{depth}").set_weights([kernel, np.zeros(shape[1])])
            if architecture.is_residual:
                half.get_layer("linear").set_weights([linear])

    def numpy_encoder(self, space: InputSpace) -> Encoder:
        depths = range(len(self.architecture.widths) - 1)
        weights = [self.encoder.get_layer(f"layer{depth}").get_weights() for depth in depths]
        is_residual = self.architecture.is_residual
        linear = self.encoder.get_layer("linear").get_weights()[0] if is_residual else None
        kernels, biases = zip(*weights, strict=True)
        return Encoder(space, linear, kernels, biases, self.architecture.activation)

    def standalone_model(self, space: InputSpace) -> keras.Model:
        """Preprocessed genes in and out, in full precision, from Keras's own layers only."""
        copy = KerasNetwork.build(self.architecture)
        copy.encoder.set_weights(self.encoder.get_weights())
        copy.decoder.set_weights(self.decoder.get_weights())
        mean, spread = space.centring.mean, space.centring.scale * space.spread
        into = [keras.layers.Normalization(mean=mean.tolist(), variance=(spread**2).tolist())]
        back = [
            keras.layers.Normalization(
                mean=mean.tolist(), variance=(spread**2).tolist(), invert=True
            )
        ]
        if space.loadings is not None:
            into.append(_fixed_product(space.loadings))
            back.insert(0, _fixed_product(space.loadings.T))
        genes, code = keras.Input((len(mean),)), keras.Input((self.architecture.latent,))
        encoder = keras.Sequential([genes, *into, copy.encoder], name="encoder")
        decoder = keras.Sequential([code, copy.decoder, *back], name="decoder")
        genes = keras.Input((len(mean),), name="genes")
        return keras.Model(genes, decoder(encoder(genes)), name="autoencoder")


def _fixed_product(kernel: np.ndarray) -> keras.layers.Dense:
    layer = keras.layers.Dense(kernel.shape[1], use_bias=False, trainable=False)
    layer.build((None, len(kernel)))
    layer.set_weights([kernel])
    return layer
