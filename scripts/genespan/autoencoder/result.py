"""The autoencoder at each width, and its verdict against PCA."""

from pathlib import Path
from typing import Any

from genespan.autoencoder.encoder import Encoder
from genespan.files.result import Part, Result, model, subfolders, table
from genespan.files.tables import read_json
from genespan.matrix import Expression


def _keras_model(path: Path) -> Any:
    from genespan.autoencoder.backend import keras  # TensorFlow takes seconds to import

    return keras.saving.load_model(path)


class Code(Result):
    """One width. `encoder` is the first half of the Keras `model`, in NumPy."""

    latent = table("latent.tsv", "sample")
    features = table("features.tsv")
    units = table("units.tsv", "unit")
    associations = table("associations.tsv")
    enrichment = table("enrichment.tsv")
    encoder = model("encoder.h5", Encoder)
    model = Part("model.keras", _keras_model)
    summary = Part("summary.json", read_json)


def _codes(folder: Path) -> dict[int, Code]:
    return dict(sorted((int(path.name), Code(path)) for path in subfolders(folder, "encoder.h5")))


class Autoencoder(Result):
    verdicts = table("verdicts.tsv")
    comparison = table("comparison.tsv")
    losses = table("losses.tsv")
    widths = Part(".", _codes)


def read(folder: Path) -> Autoencoder:
    return Autoencoder(folder)


def anndata_slots(
    result: Autoencoder, expression: Expression, widths: list[int]
) -> dict[str, dict]:
    return {"obsm": {f"X_autoencoder_{k}": result.widths[k].latent.to_numpy() for k in widths}}
