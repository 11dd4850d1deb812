"""The data behind the page's plots of samples, cut to a size that a browser handles."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from genespan.associations import leading_annotation
from genespan.labels import largest_groups
from genespan.linear_models.columns import is_factor, is_informative
from genespan.report.section import Scatter
from genespan.sampling import subsample

MOST_AXES = 20
MOST_ANNOTATIONS = 60
MOST_LEVELS = 100


def rounded(values: pd.Series, digits: int = 4) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values.to_numpy(dtype=float, na_value=np.nan)]


def _annotation(column: pd.Series, rows: np.ndarray) -> dict:
    if not is_factor(column):
        return {"name": column.name, "values": rounded(column.iloc[rows], 6)}
    shown = column.iloc[rows]
    levels = largest_groups(shown, MOST_LEVELS)
    codes = pd.Index(levels, dtype=object).get_indexer(shown.astype(object))
    return {"name": column.name, "levels": list(map(str, levels)), "values": codes}


def _space(scatter: Scatter, rows: np.ndarray) -> dict:
    shown = scatter.coordinates.iloc[rows, :MOST_AXES]
    return {
        "axes": list(shown.columns),
        "values": [rounded(column) for _, column in shown.items()],
        "colour": leading_annotation(scatter.associations, scatter.associations["component"]),
    }


def sample_explorer(samples: pd.DataFrame, scatters: Iterable[Scatter], seed: int) -> dict:
    rows = subsample(len(samples), seed)
    varying = [column for _, column in samples.items() if column.nunique() > 1]
    varying.sort(key=lambda column: not is_informative(column))
    return {
        "names": samples.index[rows],
        "total": len(samples),
        "annotations": [_annotation(column, rows) for column in varying[:MOST_ANNOTATIONS]],
        "spaces": {scatter.key: _space(scatter, rows) for scatter in scatters},
    }
