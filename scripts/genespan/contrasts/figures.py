"""The volcano plot of a contrast."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genespan.associations import SIGNIFICANT
from genespan.figures.style import BLUE, GREY, RED, new_axes, shortened

NAMED_ON_EACH_SIDE = 8
# As shares of the axes: the height of a name, and the margin that holds the names.
LINE = 0.05
MARGIN = 0.2


def _name_genes(axes: Axes, points: pd.DataFrame, labels: pd.Series, on_right: bool) -> None:
    """Names stand in the margin, each below the last, so they cover neither points nor names."""
    names = shortened((labels.get(gene, gene) for gene in points["gene"]), 14)
    place = 1.0
    for name, x, y in zip(names, points["log2_fold_change"], points["height"], strict=True):
        place = min(place - LINE, max(y / axes.get_ylim()[1], NAMED_ON_EACH_SIDE * LINE))
        axes.annotate(
            name,
            (x, y),
            (1 - MARGIN + 0.02 if on_right else MARGIN - 0.02, place),
            textcoords="axes fraction",
            ha="left" if on_right else "right",
            va="center",
            fontsize=7,
            arrowprops={
                "arrowstyle": "-",
                "color": GREY,
                "linewidth": 0.4,
                "relpos": (0 if on_right else 1, 0.5),
            },
        )


def volcano(genes: pd.DataFrame, labels: pd.Series, title: str) -> Figure:
    """`genes` is a contrast's table, best first. `labels` gives the name to show for each id."""
    figure, axes = new_axes(4.6, xlabel="log2 fold change", ylabel="−log10 p-value", title=title)
    points = genes.assign(height=-np.log10(genes["p_value"].clip(lower=np.finfo(float).tiny)))
    is_found, is_up = points["q_value"] < SIGNIFICANT, points["log2_fold_change"] > 0
    up, down = points[is_found & is_up], points[is_found & ~is_up]
    for label, group, colour in (
        (f"q ≥ {SIGNIFICANT}", points[~is_found], GREY),
        ("Lower", down, BLUE),
        ("Higher", up, RED),
    ):
        axes.scatter(
            group["log2_fold_change"],
            group["height"],
            s=7,
            color=colour,
            linewidths=0,
            rasterized=True,
            label=f"{label} ({len(group):,})",
        )
    reach = (points["log2_fold_change"].abs().max() or 1) / (1 - 2 * MARGIN)
    axes.set(xlim=(-reach, reach), ylim=(0, 1.06 * max(points["height"].max(), 1)))
    _name_genes(axes, down.head(NAMED_ON_EACH_SIDE), labels, on_right=False)
    _name_genes(axes, up.head(NAMED_ON_EACH_SIDE), labels, on_right=True)
    figure.legend(loc="outside lower center", ncols=3, markerscale=2)
    return figure
