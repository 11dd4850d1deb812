"""What each latent unit means in genes, and whether it does any work."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from genespan.autoencoder.encoder import PATH_STEPS, Encoder
from genespan.matrix import Expression
from genespan.sampling import subsample

DEAD_SPREAD = 1e-3
DUPLICATE_CORRELATION = 0.98
ATTRIBUTION_WORK = 1e11
ATTRIBUTED_SAMPLES = (16, 256)


@dataclass(frozen=True)
class LatentExplanation:
    """Each sample's `codes`, each unit's ranked genes as `features`, and the `units`' health."""

    codes: pd.DataFrame
    features: pd.DataFrame
    units: pd.DataFrame


class Attribution(NamedTuple):
    """Each unit's ranked genes, and the error of its attributions' sums relative to the code."""

    features: pd.DataFrame
    errors: np.ndarray


def _affordable_samples(encoder: Encoder) -> int:
    """How many samples to explain: fewer for a large network or a wide code."""
    each = PATH_STEPS * len(encoder.names) * sum(kernel.size for kernel in encoder.kernels[1:])
    return int(np.clip(ATTRIBUTION_WORK / max(each, 1), *ATTRIBUTED_SAMPLES))


def attribute(encoder: Encoder, centred: np.ndarray, genes: pd.DataFrame) -> Attribution:
    """Split each unit's change from the mean sample among the genes, by integrated gradients.

    `share` is a gene's part of the unit's mean square change, so a unit's shares sum to 1.
    `attribution` is the root mean square of its effect, signed by whether it raises the unit.
    """
    inputs = encoder.space.from_centred(centred)
    change = encoder.code(inputs) - encoder.code(0 * inputs[:1])
    tables, errors = [], []
    for unit, name in enumerate(encoder.names):
        effects = centred * encoder.mean_gradients(centred, unit)
        squares = change[:, unit] @ change[:, unit] or 1.0
        errors.append(np.linalg.norm(effects.sum(1) - change[:, unit]) / np.sqrt(squares))
        size = np.sqrt(np.mean(effects**2, axis=0))
        order = np.argsort(-size, kind="stable")
        columns = {
            "gene": genes.index,
            "attribution": size * np.sign(np.sum(effects * centred, axis=0)),
            "share": change[:, unit] @ effects / squares,
            "symbol": genes["symbol"].to_numpy(),
        }
        ranked = {key: values[order] for key, values in columns.items()}
        tables.append(pd.DataFrame({"unit": name, "rank": np.arange(1, len(order) + 1), **ranked}))
    return Attribution(pd.concat(tables, ignore_index=True), np.array(errors))


def unit_health(codes: pd.DataFrame) -> pd.DataFrame:
    """A unit is dead if it hardly varies, and a duplicate if it follows an earlier one."""
    spread = codes.std()
    dead = spread <= DEAD_SPREAD * spread.max()
    alike = np.tril(codes.loc[:, ~dead].corr().abs() > DUPLICATE_CORRELATION, -1)
    living = codes.columns[~dead]
    twins = {living[k]: living[row.argmax()] for k, row in enumerate(alike) if row.any()}
    status = np.where(dead, "dead", np.where(codes.columns.isin(twins), "duplicate", "active"))
    table = pd.DataFrame({"sd": spread, "status": status, "duplicate_of": codes.columns.map(twins)})
    return table.rename_axis("unit")


def explain_latent(encoder: Encoder, expression: Expression, seed: int) -> LatentExplanation:
    """Encode every sample of the preprocessed matrix, and explain the code on some of them."""
    matrix, centring = expression.matrix, encoder.space.centring
    codes = encoder.table(matrix.genes(centring.columns), expression.samples.index)
    explained = matrix.samples(subsample(matrix.n_samples, seed, _affordable_samples(encoder)))
    genes = expression.genes.iloc[centring.columns]
    attribution = attribute(encoder, centring.array(explained), genes)
    units = unit_health(codes).assign(attribution_error=attribution.errors)
    return LatentExplanation(codes, attribution.features, units)
