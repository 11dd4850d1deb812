"""The called network, a hub at a time, and its agreement with a known one."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from genespan.figures.style import BLUE, GREY, RED, WIDTH, name_rows, new_axes, shortened
from genespan.labels import gene_labels
from genespan.network.result import Network

DRAWN_HUBS = 6
DRAWN_TARGETS = 8
LISTED_HUBS = 20
EFFECTS = {True: (RED, "-|>", "Activates"), False: (BLUE, "-[,widthB=0.3,lengthB=0", "Represses")}


def hub_targets(edges: pd.DataFrame, hubs: pd.DataFrame, labels: pd.Series) -> Figure | None:
    if hubs.empty:
        return None
    shown = hubs.index[:DRAWN_HUBS]
    rows = -(-len(shown) // 2)
    figure = Figure((WIDTH, 0.5 + 1.8 * rows))
    for place, hub in enumerate(shown, start=1):
        best = edges[edges["regulator"] == hub].head(DRAWN_TARGETS)
        axes = figure.add_subplot(rows, min(2, len(shown)), place, xlim=(0, 1), ylim=(4.2, -4.2))
        axes.set_axis_off()
        axes.set_title(
            f"{shortened([labels[hub]], 20)[0]}: {len(best)} of {hubs.loc[hub, 'targets']:,}",
            loc="left",
        )
        axes.plot(0.06, 0, "o", color="black", markersize=9)
        heights = np.arange(len(best)) - (len(best) - 1) / 2
        for height, name, weight in zip(
            heights, shortened(labels[best["target"]], 20), best["weight"], strict=True
        ):
            colour, head, _ = EFFECTS[weight > 0]
            axes.annotate(
                "",
                (0.42, height),
                (0.06, 0),
                arrowprops={"arrowstyle": head, "color": colour, "shrinkA": 7},
            )
            axes.text(0.44, height, name, va="center", fontsize=9)
    handles = [Line2D([], [], color=colour, label=label) for colour, _, label in EFFECTS.values()]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
    return figure


def hub_sizes(hubs: pd.DataFrame, labels: pd.Series) -> Figure | None:
    if hubs.empty:
        return None
    hubs = hubs.head(LISTED_HUBS)
    figure, axes = new_axes(1.3 + 0.19 * len(hubs), xlabel="Called targets")
    axes.barh(range(len(hubs)), hubs["activated"], color=RED, label="Activated")
    axes.barh(
        range(len(hubs)), hubs["repressed"], left=hubs["activated"], color=BLUE, label="Repressed"
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    name_rows(axes, labels[hubs.index])
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def precision_recall(curves: pd.DataFrame, known: dict) -> Figure:
    figure, axes = new_axes(xlabel="Recall: share of the known edges found", ylabel="Precision")
    areas = {"genespan": known["aupr"], "correlation": known["correlation_baseline"]["aupr"]}
    for name, area in areas.items():
        curve = curves[curves["ranking"] == name]
        axes.step(
            curve["recall"], curve["precision"], where="pre", label=f"{name} (AUPR {area:.2f})"
        )
    axes.axhline(
        known["chance"], color=GREY, linestyle=":", label=f"chance ({known['chance']:.3f})"
    )
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def network_figures(network: Network, genes: pd.DataFrame) -> dict[str, Figure | None]:
    labels, known = gene_labels(genes), network.metrics.get("known_network")
    return {
        "network": hub_targets(network.edges, network.hubs.set_index("gene"), labels),
        "hubs": hub_sizes(network.hubs.set_index("gene"), labels),
        "precision_recall": precision_recall(network.precision_recall, known) if known else None,
    }
