"""Fitted models and other dataclasses in HDF5, in AnnData's encodings. Nothing is pickled."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import h5py
import numpy as np
from anndata.io import read_elem, write_elem
from scipy import sparse

from genespan.errors import InputError

FORMAT_VERSION = 2
# The fields that each version renamed, as {version: {class: {old name: new name}}}. Files do not
# record classes, so a class goes by the name that it has today.
RENAMED_FIELDS: dict[int, dict[str, dict[str, str]]] = {
    2: {
        "InputSpace": {"unit": "spread"},
        "Prior": {
            "form": "specification",
            "typical_square": "mean_squared_correlation",
            "perturbations_show": "perturbations_confirmed",
            "probes": "sampled_targets",
            "votes": "inclusion_probabilities",
        },
    },
}
Stored = TypeVar("Stored")


def _as_mapping(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _as_mapping(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return {str(position): _as_mapping(item) for position, item in enumerate(value)}
    return value


def _migrated(kind: type, stored: dict[str, Any], version: int) -> dict[str, Any]:
    """A dataclass's stored fields, taken through each version after the one that wrote them."""
    for later in range(version + 1, FORMAT_VERSION + 1):
        renamed = RENAMED_FIELDS.get(later, {}).get(kind.__name__, {})
        stored = {renamed.get(name, name): item for name, item in stored.items()}
    return stored


def _rebuild(kind: Any, value: Any, version: int) -> Any:
    if isinstance(value, dict):
        kind = next((option for option in get_args(kind) if is_dataclass(option)), kind)
        if is_dataclass(kind) and isinstance(kind, type):
            hints = get_type_hints(kind)
            stored = _migrated(kind, value, version).items()
            return kind(**{name: _rebuild(hints[name], item, version) for name, item in stored})
        return tuple(value[str(position)] for position in range(len(value)))
    if sparse.issparse(value):
        return kind(value)
    return value.item() if isinstance(value, np.generic) else value


def save(path: str | Path, model: Any) -> None:
    with h5py.File(path, "w") as file:
        file.attrs["format_version"] = FORMAT_VERSION
        write_elem(file, "content", _as_mapping(model))


def load(path: str | Path, kind: type[Stored]) -> Stored:
    with h5py.File(path) as file:
        version = int(file.attrs["format_version"])
        if version > FORMAT_VERSION:
            raise InputError(f"{path} was written by a later genespan. Upgrade to read it.")
        return _rebuild(kind, read_elem(file["content"]), version)
