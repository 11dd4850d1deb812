"""What the report says of the autoencoder."""

from collections.abc import Iterator

from genespan.autoencoder.result import Autoencoder, Code
from genespan.autoencoder.settings import AutoencoderSettings
from genespan.errors import listed
from genespan.report.analysis import Analysis
from genespan.report.section import Scatter, Section

VERDICTS = {"better": "better than", "tied": "tied with", "worse": "worse than"}
REFERENCES = {"Sundararajan et al. 2017": "Proceedings of Machine Learning Research 70:3319"}


def _findings(result: Autoencoder, share_of: str) -> Iterator[str]:
    for row in result.verdicts.to_dict("records"):
        yield (
            f"At width {row['latent']} it is {VERDICTS[row['verdict']]} PCA: it retains "
            f"{row['autoencoder']:.1%} against {row['pca']:.1%} (95% interval of the gain: "
            f"{100 * row['gain_low']:+z.1f} to {100 * row['gain_high']:+z.1f} points)."
        )
    yield f"Both are shares of {share_of}, in held-out samples."


def _attention(codes: dict[int, Code]) -> Iterator[str]:
    for width, code in codes.items():
        yield from code.summary["warnings"]
        if len(idle := code.units.index[code.units["status"] != "active"]):
            yield f"At width {width}, these units are dead or duplicates: {listed(idle)}."


def _scatter(width: int, code: Code) -> Scatter:
    tests = code.associations[code.associations["component"].isin(code.latent.columns[:2])]
    return Scatter(str(width), f"Explore the code of width {width}", code.latent, tests)


def sections(analysis: Analysis) -> Iterator[Section]:
    result: Autoencoder = analysis.results.autoencoder
    settings = analysis.settings(AutoencoderSettings)
    codes = {width: result.widths[width] for width in analysis.plan.variants["latent"]}
    listings = [analysis.listing("Each seed's comparison", "autoencoder/comparison.tsv")]
    for width in codes:
        listings += analysis.explanations(f"Units of width {width}", f"autoencoder/{width}")
    yield Section(
        anchor="autoencoder",
        title="Autoencoder",
        findings=list(_findings(result, analysis.share_of())),
        attention=list(_attention(codes)),
        methods=[
            f"A {settings.architecture} autoencoder of width {' and '.join(map(str, codes))} was "
            f"compared with PCA on held-out samples over {settings.seeds} seeds, and its units "
            "were attributed to genes by integrated gradients (Sundararajan et al. 2017)."
        ],
        references=REFERENCES,
        versions=next(iter(codes.values())).summary["versions"],
        figures="autoencoder",
        scatters=[_scatter(width, code) for width, code in codes.items()],
        listings=listings,
        exported=[f"autoencoder/{width}/latent.tsv" for width in codes],
    )
