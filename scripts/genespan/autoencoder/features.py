"""What each latent unit means in genes, and whether it does any work."""

import numpy as np
import pandas as pd

from genespan.autoencoder.encoder import PATH_STEPS, Encoder

DEAD_SPREAD = 1e-3
DUPLICATE_CORRELATION = 0.98
ATTRIBUTION_WORK = 1e11
ATTRIBUTED_SAMPLES = (16, 256)


def affordable_samples(encoder: Encoder) -> int:
    """How many samples to explain: fewer for a large network or a wide code."""
    each = PATH_STEPS * len(encoder.names) * sum(kernel.size for kernel in encoder.kernels[1:])
    return int(np.clip(ATTRIBUTION_WORK / max(each, 1), *ATTRIBUTED_SAMPLES))


def attribute(
    encoder: Encoder, centred: np.ndarray, genes: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray]:
    """Each unit's genes, ranked, and the error of the attributions' sums relative to the code.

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
    return pd.concat(tables, ignore_index=True), np.array(errors)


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
