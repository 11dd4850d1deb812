"""The data behind the page's interactive plots, cut to a size that a browser handles."""

import numpy as np
import pandas as pd

from genespan.associations import is_factor, is_informative, leading_annotation
from genespan.labels import axis_labels, largest_groups
from genespan.report.analysis import Analysis
from genespan.sampling import subsample

MOST_AXES = 20
MOST_ANNOTATIONS = 60
MOST_LEVELS = 100
MOST_EDGES = 50_000
LARGEST_Q = 0.5


def _rounded(values: pd.Series, digits: int = 4) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values.to_numpy(dtype=float, na_value=np.nan)]


def _annotation(column: pd.Series, rows: np.ndarray) -> dict:
    if not is_factor(column):
        return {"name": column.name, "values": _rounded(column.iloc[rows], 6)}
    shown = column.iloc[rows]
    levels = largest_groups(shown, MOST_LEVELS)
    codes = pd.Index(levels, dtype=object).get_indexer(shown.astype(object))
    return {"name": column.name, "levels": list(map(str, levels)), "values": codes}


def sample_explorer(analysis: Analysis) -> dict:
    samples = analysis.expression.samples
    rows = subsample(len(samples), analysis.settings["seed"])

    def space(folder: str, table: str, labels: list[str] | None = None) -> dict:
        scores = analysis.table(f"{folder}/{table}").iloc[rows, 1 : MOST_AXES + 1]
        return {
            "axes": (labels or list(scores.columns))[:MOST_AXES],
            "values": [_rounded(column) for _, column in scores.items()],
            "colour": leading_annotation(
                analysis.table(f"{folder}/associations"), scores.columns[:2]
            ),
        }

    spaces = {str(width): space(f"autoencoder/{width}", "latent") for width in analysis.plan.latent}
    if analysis.ran("pca"):
        shares = analysis.table("pca/variance").set_index("component")["variance_ratio"]
        spaces["pca"] = space("pca", "scores", axis_labels(shares))
    columns = sorted(
        (c for _, c in samples.items() if c.nunique() > 1), key=lambda c: not is_informative(c)
    )
    return {
        "names": samples.index[rows],
        "total": len(samples),
        "annotations": [_annotation(column, rows) for column in columns[:MOST_ANNOTATIONS]],
        "spaces": spaces,
    }


def network_explorer(analysis: Analysis, method: str) -> dict:
    """Edges best first. `level` is the q-value or, for a method without one, the score."""
    called, ranking = (analysis.table(f"network/{method}/{name}") for name in ("edges", "ranking"))
    has_q, fdr = method == "posterior", analysis.settings["network"]["fdr"]
    edges = called if len(called) > len(ranking) else ranking
    if has_q:
        edges = edges[edges["q_value"] <= max(LARGEST_Q, fdr)]
    shown = edges.head(MOST_EDGES)
    codes, genes = pd.factorize(pd.concat([shown["regulator"], shown["target"]]))
    hubs = analysis.table(f"network/{method}/hubs")["gene"]
    return {
        "ids": genes,
        "labels": analysis.labels[genes],
        "regulator": codes[: len(shown)],
        "target": codes[len(shown) :],
        "weight": _rounded(shown["weight"], 3),
        "level": _rounded(shown["q_value" if has_q else "score"], 6),
        "fdr": fdr if has_q else None,
        "largest_q": max(LARGEST_Q, fdr),
        "total": len(edges),
        "first": max(genes.get_indexer(hubs[:1]), default=0),
    }
