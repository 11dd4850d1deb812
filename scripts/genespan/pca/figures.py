"""How many components there are, what centring changes, and what they follow."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from genespan.associations import SIGNIFICANT
from genespan.figures.samples import embedding
from genespan.figures.style import BLUE, COLOURS, GREY, RED, name_rows, new_axes, shortened
from genespan.labels import RANK_RULES, axis_labels, share_label
from genespan.matrix import Expression
from genespan.pca.result import Pca
from genespan.pca.settings import PcaSettings

MOST_COMPONENTS = 10
MOST_ROWS = 20


def scree(shares: pd.Series, rules: dict[str, int], share_of: str) -> Figure:
    figure, axes = new_axes(4.4, xlabel="Component", ylabel="Share", title=f"Shares of {share_of}")
    axes.bar(np.arange(len(shares)) + 1, shares, color=GREY)
    for k, (rule, label) in enumerate(RANK_RULES.items()):
        # Heights differ so that rules which agree all show. One past the end is only listed.
        place = rules[rule] + 0.5 if rules[rule] <= len(shares) else np.nan
        line, label = "--" if k else "-", f"{label}: {rules[rule]:,}"
        axes.axvline(place, 0, 1 - 0.12 * k, color=COLOURS[k], linestyle=line, label=label)
    axes.set_xlim(0.3, len(shares) + 0.7)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def centring(table: pd.DataFrame) -> Figure:
    cosine = table["uncentred_cosine_with_mean"].iloc[0]
    title = f"The first uncentred vector has cosine {cosine:.4f} with the mean"
    figure, axes = new_axes(
        xlabel="Component", ylabel="Share, over the analysed genes", title=title
    )
    places = np.arange(len(table)) + 1
    axes.bar(places - 0.2, table["centred_share"], 0.4, label="Centred (PCA)")
    axes.bar(places + 0.2, table["uncentred_share"], 0.4, label="Uncentred SVD")
    axes.set_xticks(places)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def association_map(associations: pd.DataFrame) -> Figure | None:
    if associations.empty:
        return None
    components = associations["component"].unique()[:MOST_COMPONENTS]
    effects, q_values = (
        associations.pivot(index="annotation", columns="component", values=values)[components]
        for values in ("effect_size", "q_value")
    )
    shown = effects.max(axis=1).nlargest(MOST_ROWS).index
    figure, axes = new_axes(1.5 + 0.3 * len(shown))
    image = axes.imshow(effects.loc[shown], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    rows, columns = np.nonzero(q_values.loc[shown] < SIGNIFICANT)
    axes.scatter(columns, rows, s=22, c="black", edgecolors="white")
    axes.set_xticks(range(len(components)), components, fontsize=8)
    name_rows(axes, shown, 22)
    label = "Share of the component's variance explained"
    figure.colorbar(image, location="bottom", label=label, aspect=35, fraction=0.3)
    return figure


def enrichment(table: pd.DataFrame) -> Figure | None:
    best = table[table["q_value"] < SIGNIFICANT].groupby("component").head(4).head(MOST_ROWS)
    if best.empty:
        return None
    best = best.sort_values("component", key=lambda names: names.str[2:].astype(int), kind="stable")
    figure, axes = new_axes(1.4 + 0.22 * len(best), xlabel="−log10 q-value")
    strength = -np.log10(np.maximum(best["q_value"].to_numpy(), 1e-300))
    for is_high, colour, label in ((True, RED, "High loadings"), (False, BLUE, "Low loadings")):
        if len(rows := np.flatnonzero((best["auc"] > 0.5) == is_high)):
            axes.barh(rows, strength[rows], color=colour, label=label)
    name_rows(axes, best["component"] + ": " + shortened(best["gene_set"], 36), 50, 8)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def pca_figures(
    pca: Pca, expression: Expression, settings: PcaSettings
) -> dict[str, Figure | None]:
    shares = pca.variance["variance_ratio"]
    share_of = share_label(len(pca.loadings), settings.centre)
    labels, title = axis_labels(shares), f"Shares are of {share_of}"
    return {
        "scree": scree(shares, pca.rank.rules, share_of),
        "scores": embedding(
            pca.scores, labels, title, expression.samples, pca.associations, settings.seed
        ),
        "centring": centring(pca.centring),
        "associations": association_map(pca.associations),
        "enrichment": enrichment(pca.enrichment),
    }
