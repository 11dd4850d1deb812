"""The report, with its figures, data and scripts inside it."""

from base64 import b64encode
from pathlib import Path

from plotly.offline import get_plotlyjs

from genespan.files.results import to_json
from genespan.report.analysis import Analysis
from genespan.report.explorers import network_explorer, sample_explorer
from genespan.report.methods import methods
from genespan.report.tables import tables
from genespan.report.templates import render


def _figures(folder: Path, captions: dict[str, str]) -> list[dict[str, str]]:
    """In the order of the captions. A number at the end of a name is a width."""
    return [
        {"name": path.stem, "caption": caption, "png": b64encode(path.read_bytes()).decode()}
        for name, caption in captions.items()
        for pattern in (f"{name}.png", f"{name}_[0-9]*.png")
        for path in sorted(
            folder.glob(f"figures/{pattern}"), key=lambda path: (len(path.name), path)
        )
    ]


def report_page(
    analysis: Analysis,
    findings: dict[str, list[str]],
    templates: dict[str, str],
    captions: dict[str, str],
    snakemake: str,
) -> str:
    data = {
        "samples": sample_explorer(analysis),
        "networks": {method: network_explorer(analysis, method) for method in analysis.methods},
    }
    return render(
        "report.html",
        templates,
        analysis=analysis,
        findings=findings,
        figures=lambda folder: _figures(analysis.folder / folder, captions),
        tables=tables(analysis),
        methods=methods(analysis, snakemake),
        data=data,
        data_json=to_json(data).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
    )
