"""One colour-blind-safe style (Okabe and Ito's palette), and figures on disk."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
BLUE, RED, GREY = *COLOURS[:2], "#999999"
WIDTH = 6.0

mpl.rcParams.update(
    {
        "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "font.size": 10,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,  # editable text, as journals ask
        "savefig.dpi": 170,
        "text.parse_math": False,  # names may hold dollar signs
    }
)


def new_axes(height: float = 4.0, **labels: str) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH, height))
    return figure, figure.add_subplot(**labels)


def shortened(names: Iterable[object], most: int = 26) -> list[str]:
    """Long names lose their middle: both ends tell them apart."""
    half = (most - 1) // 2
    return [n if len(n) <= most else f"{n[:half]}…{n[-half:]}" for n in map(str, names)]


def name_rows(axes: Axes, names: Iterable[object], most: int = 26, size: int = 9) -> None:
    """Label the rows 0, 1, … from the top."""
    labels = shortened(names, most)
    axes.set_yticks(range(len(labels)), labels, fontsize=size)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def save_figures(folder: Path, figures: Mapping[str, Figure | None]) -> None:
    """A figure with nothing to show is None, and is left out."""
    folder.mkdir()
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    for name, figure in figures.items():
        if figure:
            figure.savefig(folder / f"{name}.png")
            figure.set_layout_engine("none")  # it is laid out now
            figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
