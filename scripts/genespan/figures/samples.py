"""Figures with a mark for each sample."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genespan.associations import leading_annotation
from genespan.figures.style import BLUE, COLOURS, GREY, RED, name_rows, new_axes, shortened
from genespan.labels import largest_groups
from genespan.linear_models.columns import is_factor
from genespan.sampling import subsample

MOST_NAMED = 40
MARKERS = "o^"


def _dots(count: int) -> dict:
    return {"s": float(np.clip(4000 / count, 4, 50)), "linewidths": 0, "rasterized": count > 1000}


def _subsample_note(shown: int, count: int) -> str:
    return f"\n(a random {shown:,} of {count:,} samples)" if shown < count else ""


def sample_quality(quality: pd.DataFrame) -> Figure:
    distance = "Distance from the mean sample (RMS)"
    if len(quality) <= MOST_NAMED:
        figure, axes = new_axes(1.2 + 0.18 * len(quality), xlabel=distance)
        axes.barh(
            range(len(quality)), quality["distance"], color=np.where(quality["outlier"], RED, BLUE)
        )
        name_rows(axes, quality.index)
        return figure
    shown = quality.iloc[subsample(len(quality), 0)]
    figure, axes = new_axes(xlabel="Sum of the values as read", ylabel=distance)
    for is_outlier, part in shown.groupby("outlier"):
        colour, label = (RED, "Outlier") if is_outlier else (BLUE, "Usual")
        axes.scatter(part["total"], part["distance"], c=colour, label=label, **_dots(len(shown)))
    axes.set_title(_subsample_note(len(shown), len(quality)).strip())
    axes.locator_params(axis="x", nbins=5)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _colour_by_group(figure: Figure, axes: Axes, points: np.ndarray, groups: pd.Series) -> None:
    """The largest groups are told apart; a legend of more could not be read."""
    named = largest_groups(groups, len(COLOURS) * len(MARKERS))
    dots, others = _dots(len(points)), ~groups.isin(named).to_numpy()
    handles, labels = [], shortened(named, 24)
    for k, name in enumerate(named):
        x, y = points[groups.isin([name]).to_numpy()].T
        colour, marker = COLOURS[k % len(COLOURS)], MARKERS[k // len(COLOURS)]
        handles.append(axes.scatter(x, y, color=colour, marker=marker, **dots))
    if others.any():
        handles.append(axes.scatter(*points[others].T, color="#CCCCCC", zorder=0, **dots))
        rest = groups.nunique() - len(named)
        labels.append(f"others ({rest} groups)" if rest else "no value")
    title = shortened([groups.name])[0]
    figure.legend(
        handles,
        labels,
        title=title,
        loc="outside right center",
        markerscale=np.sqrt(40 / dots["s"]),
    )


def embedding(
    scores: pd.DataFrame,
    labels: list[str],
    title: str,
    samples: pd.DataFrame,
    associations: pd.DataFrame,
    seed: int,
) -> Figure:
    """The first two axes, coloured by the annotation that they follow most."""
    rows = subsample(len(scores), seed)
    points = np.column_stack([scores.to_numpy()[rows, :2], rows + 1])[:, :2]
    figure, axes = new_axes(4.4, xlabel=labels[0], ylabel=[*labels, "Sample number"][1])
    figure.suptitle(title + _subsample_note(len(rows), len(scores)), fontsize=9)
    name = leading_annotation(associations, scores.columns[:2])
    if name is None:
        axes.scatter(*points.T, **_dots(len(rows)))
    elif is_factor(samples[name]):
        _colour_by_group(figure, axes, points, samples[name].iloc[rows])
    else:
        values = samples[name].to_numpy(dtype=float, na_value=np.nan)[rows]
        axes.scatter(*points[np.isnan(values)].T, color=GREY, **_dots(len(rows)))
        figure.colorbar(
            axes.scatter(points[:, 0], points[:, 1], c=values, **_dots(len(rows))),
            label=shortened([name], 40)[0],
        )
    return figure
