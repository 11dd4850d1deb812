"""The tables that the page shows."""

from dataclasses import dataclass

import pandas as pd

from genespan.associations import SIGNIFICANT
from genespan.labels import SYMBOL_COLUMNS
from genespan.report.analysis import Analysis

MOST_ROWS = 300


@dataclass(frozen=True)
class Shown:
    """`source` is the file that has every row."""

    title: str
    source: str
    table: pd.DataFrame

    @property
    def rows(self) -> list[list[str]]:
        def text(value: object) -> str:
            return (
                "" if pd.isna(value) else f"{value:.4g}" if isinstance(value, float) else str(value)
            )

        return [list(map(text, row)) for row in self.table.head(MOST_ROWS).itertuples(index=False)]


def _whole(
    analysis: Analysis, title: str, path: str, by: str | None = None, falling: bool = False
) -> Shown:
    table = analysis.table(path)
    named = {
        c: table[c].map(analysis.labels) for c in ("gene", "regulator", "target") if c in table
    }
    table = table.assign(**named).drop(columns=SYMBOL_COLUMNS.values(), errors="ignore")
    return Shown(
        title,
        f"{path}.tsv",
        table.sort_values(by, ascending=not falling, kind="stable") if by else table,
    )


def _panel(analysis: Analysis) -> Shown:
    panel, others = analysis.table("genes/panel"), analysis.table("genes/substitutes")
    closest = others["substitute"].map(analysis.labels).groupby(others["gene"]).agg(", ".join)
    table = panel.assign(closest_substitutes=panel["gene"].map(closest))
    if (panel["symbol"] == panel["gene"]).all():
        del table["symbol"]
    return Shown("The panel", "genes/panel.tsv", table)


def _tied_genes(analysis: Analysis) -> Shown:
    tests = analysis.table("genes/significance")
    counts = (tests["q_value"] < SIGNIFICANT).groupby(tests["component"], sort=False).sum()
    table = counts.rename(f"genes with q < {SIGNIFICANT}").reset_index()
    return Shown("Genes tied to each component", "genes/significance.tsv", table)


def _explained(analysis: Analysis, axes: str, folder: str) -> list[Shown]:
    return [
        _whole(analysis, f"{axes} against annotations", f"{folder}/associations", "p_value"),
        _whole(analysis, f"{axes} against gene sets", f"{folder}/enrichment"),
    ]


def tables(analysis: Analysis) -> dict[str, list[Shown]]:
    """By section. A table without rows is left out."""
    shown = {
        "samples": [
            _whole(analysis, "Samples, most distant first", "preprocess/quality", "distance", True)
        ]
    }
    if analysis.ran("pca"):
        shown["pca"] = _explained(analysis, "Components", "pca")
    if analysis.ran("genes"):
        shown["genes"] = [_panel(analysis), _tied_genes(analysis)]
    for method in analysis.methods:
        shown[method] = [
            _whole(analysis, "Called edges", f"network/{method}/edges"),
            _whole(analysis, "Hubs", f"network/{method}/hubs"),
        ]
    if analysis.ran("autoencoder"):
        shown["autoencoder"] = [
            _whole(analysis, "Each seed's comparison", "autoencoder/comparison")
        ]
    for width in analysis.plan.latent:
        shown["autoencoder"] += _explained(
            analysis, f"Units of width {width}", f"autoencoder/{width}"
        )
    if analysis.has_new_samples:
        shown["new_samples"] = [
            _whole(analysis, "Fit, worst first", "new_samples/fit", "residual", True)
        ]
    return {
        section: [each for each in found if len(each.table)] for section, found in shown.items()
    }


def main_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """For the workbook, by path."""
    paths = [each.source for found in tables(analysis).values() for each in found]
    if analysis.ran("pca"):
        paths += [f"pca/{name}.tsv" for name in ("variance", "scores", "loadings")]
    return {path: analysis.table(path.removesuffix(".tsv")) for path in paths}
