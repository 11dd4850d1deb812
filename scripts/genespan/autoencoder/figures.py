"""Training, the comparison with PCA, and the genes behind the code."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from genespan.autoencoder.result import Autoencoder
from genespan.autoencoder.verdict import FINAL_FOLD
from genespan.figures.samples import embedding
from genespan.figures.style import BLUE, COLOURS, GREY, RED, WIDTH, name_rows, new_axes
from genespan.labels import share_label
from genespan.matrix import Expression

DRAWN_UNITS = 4
DRAWN_GENES = 10


def against_pca(comparison: pd.DataFrame, share_of: str) -> Figure:
    title = f"Shares of {share_of}"
    figure, axes = new_axes(
        3.6, xlabel="Width of the code", ylabel="Retained in held-out samples", title=title
    )
    widths = np.unique(comparison["latent"])
    for model, label, colour, shift in (
        ("pca", "PCA", GREY, -0.16),
        ("autoencoder", "Autoencoder", BLUE, 0.16),
    ):
        rows = comparison[comparison["model"] == model]
        means = rows.groupby("latent")["test_variance_retained"].mean()
        axes.bar(np.arange(len(widths)) + shift, means, 0.3, color=colour, label=label)
        axes.plot(
            np.searchsorted(widths, rows["latent"]) + shift, rows["test_variance_retained"], "k."
        )
    axes.set_xticks(range(len(widths)), list(map(str, widths)))
    axes.set_xlim(-0.8, len(widths) - 0.2)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def loss_curves(losses: pd.DataFrame) -> Figure:
    figure, axes = new_axes(xlabel="Epoch", ylabel="Error, relative to epoch 0")
    for k, (width, run) in enumerate(losses[losses["fold"] == FINAL_FOLD].groupby("latent")):
        colour, kept = COLOURS[k % len(COLOURS)], run[run["kept"]]
        axes.plot(run["epoch"], run["validation"], color=colour, label=f"Width {width}, validation")
        axes.plot(
            run["epoch"], run["training"], ":", color=colour, label=f"Width {width}, training"
        )
        axes.plot(kept["epoch"], kept["validation"], "o", color=colour)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def latent_features(features: pd.DataFrame, width: int) -> Figure:
    units = features["unit"].unique()[:DRAWN_UNITS]
    rows = -(-len(units) // 2)
    figure = Figure((WIDTH, 0.6 + 2.3 * rows))
    for place, unit in enumerate(units, start=1):
        best = features[features["unit"] == unit].head(DRAWN_GENES)
        axes = figure.add_subplot(rows, min(2, len(units)), place, title=unit)
        axes.barh(
            range(len(best)),
            best["attribution"],
            color=np.where(best["attribution"] > 0, RED, BLUE),
        )
        axes.locator_params(axis="x", nbins=3)
        axes.tick_params(axis="x", labelsize=8)
        name_rows(axes, best["symbol"], 20, 8)
    figure.supxlabel(f"Attribution, in the code of width {width}", fontsize=10)
    return figure


def autoencoder_figures(
    result: Autoencoder, widths: list[int], expression: Expression, seed: int
) -> dict[str, Figure]:
    share_of = share_label(int(expression.genes["highly_variable"].sum()))
    figures = {
        "against_pca": against_pca(result.comparison, share_of),
        "loss_curves": loss_curves(result.losses),
    }
    for width in widths:
        code, title = result.widths[width], f"Code of width {width}"
        figures[f"latent_{width}"] = embedding(
            code.latent, list(code.latent), title, expression.samples, code.associations, seed
        )
        figures[f"features_{width}"] = latent_features(code.features, width)
    return figures
