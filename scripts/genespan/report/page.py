"""The report, with its figures, data and scripts inside it."""

from base64 import b64encode
from pathlib import Path

from plotly.offline import get_plotlyjs

from genespan.files.tables import to_json
from genespan.report.contents import Contents
from genespan.report.explorers import sample_explorer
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
    contents: Contents, templates: dict[str, str], captions: dict[str, str], snakemake: str
) -> str:
    analysis, sections = contents.analysis, contents.sections
    samples = analysis.results.preprocess.expression.samples
    scatters = [scatter for section in sections for scatter in section.scatters]
    data = {
        "samples": sample_explorer(samples, scatters, analysis.dataset["seed"]),
        "networks": {section.anchor: section.network for section in sections if section.network},
    }
    return render(
        "report.html",
        templates,
        name=analysis.name,
        sections=sections,
        findings=contents.findings,
        account=contents.account,
        methods=contents.methods(snakemake),
        figures=lambda folder: _figures(analysis.results.folder / folder, captions),
        data=data,
        data_json=to_json(data).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
    )
