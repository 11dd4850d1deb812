"""The gene panel."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.cluster.hierarchy import leaves_list, linkage

from genespan.figures.style import name_rows, new_axes, shortened
from genespan.genes.result import Genes
from genespan.labels import share_label
from genespan.matrix import Expression
from genespan.sampling import subsample

MOST_HEATMAP_SAMPLES = 500
MOST_HEATMAP_GENES = 30
MOST_NAMED_SAMPLES = 30
CURVES = {
    "panel": ("Gene panel", "-"),
    "most_variable": ("Most variable genes", "--"),
    "top_loadings": ("Top loadings", "-."),
    "random": ("Random genes", ":"),
    "pca": ("PCA (needs every gene)", "-"),
}


def panel_curve(curves: pd.DataFrame, share_of: str) -> Figure:
    title = f"Shares of {share_of}"
    figure, axes = new_axes(
        4.4, xlabel="Genes or components", ylabel="Retained in held-out samples", title=title
    )
    for name, (label, line) in CURVES.items():
        axes.plot(
            curves[name],
            line,
            label=label,
            linewidth=2.5 if name == "panel" else 1.4,
            marker="o" if len(curves) < 4 else "",
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _clustered(rows: np.ndarray) -> np.ndarray:
    return leaves_list(linkage(rows, "ward")) if len(rows) > 2 else np.arange(len(rows))


def panel_heatmap(
    values: np.ndarray, symbols: pd.Series, samples: pd.Index, all_samples: int
) -> Figure:
    values = values[:, :MOST_HEATMAP_GENES]
    z_scores = (values - values.mean(0)) / np.maximum(values.std(0), 1e-12)
    columns, rows = _clustered(z_scores), _clustered(z_scores.T)
    shown = (
        f"A random {len(samples):,} of {all_samples:,} samples"
        if len(samples) < all_samples
        else "Samples"
    )
    title = f"The first {len(rows)} panel genes"
    is_named = len(samples) <= MOST_NAMED_SAMPLES
    figure, axes = new_axes(
        1.4 + 0.15 * len(rows) + is_named, xlabel=f"{shown}, clustered", title=title
    )
    image = axes.imshow(
        z_scores[np.ix_(columns, rows)].T,
        cmap="RdBu_r",
        vmin=-3,
        vmax=3,
        aspect="auto",
        interpolation="none",
    )
    names = shortened(samples[columns], 18) if is_named else []
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
    name_rows(axes, symbols.iloc[rows], size=8)
    figure.colorbar(image, label="z-score", shrink=0.7)
    return figure


def panel_figures(genes: Genes, expression: Expression, seed: int) -> dict[str, Figure]:
    samples = expression.samples.index
    rows = subsample(len(samples), seed, MOST_HEATMAP_SAMPLES)
    columns = expression.genes.index.get_indexer(genes.panel["gene"])
    values = expression.matrix.samples(rows).genes(columns).to_array()
    share_of = share_label(int(expression.genes["highly_variable"].sum()))
    return {
        "panel_curve": panel_curve(genes.curves, share_of),
        "panel_heatmap": panel_heatmap(values, genes.panel["symbol"], samples[rows], len(samples)),
    }
