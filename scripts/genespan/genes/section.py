"""What the report says of the gene panel."""

from collections.abc import Iterator

from genespan.associations import SIGNIFICANT
from genespan.genes.result import Genes
from genespan.labels import counted
from genespan.report.analysis import Analysis
from genespan.report.section import Listing, Section

REFERENCES = {"Chung and Storey 2015": "Bioinformatics 31:545"}


def _finding(analysis: Analysis, genes: Genes) -> str:
    # At nearly all genes every panel is perfect, so a smaller one says more.
    size = min(len(genes.panel), max(analysis.results.preprocess.summary["analysed"] // 3, 1))
    retained, leaders = genes.curves.loc[size], genes.panel["symbol"][: min(size, 3)]
    return (
        f"A panel of {counted(size, 'gene')}, led by {', '.join(leaders)}, rebuilds "
        f"{retained['panel']:.0%} of {analysis.share_of()} in held-out samples; as many of the "
        f"most variable genes rebuild {retained['most_variable']:.0%}."
    )


def _panel(analysis: Analysis, genes: Genes) -> Listing:
    panel, others = genes.panel, genes.substitutes
    closest = others["substitute"].map(analysis.labels).groupby(others["gene"]).agg(", ".join)
    table = panel.assign(closest_substitutes=panel["gene"].map(closest))
    if (panel["symbol"] == panel["gene"]).all():
        del table["symbol"]
    return Listing("The panel", "genes/panel.tsv", table, is_open=True)


def _tied_genes(genes: Genes) -> Listing:
    tests = genes.significance
    counts = (tests["q_value"] < SIGNIFICANT).groupby(tests["component"], sort=False).sum()
    table = counts.rename(f"genes with q < {SIGNIFICANT}").reset_index()
    return Listing("Genes tied to each component", "genes/significance.tsv", table)


def sections(analysis: Analysis) -> Iterator[Section]:
    genes: Genes = analysis.results.genes
    yield Section(
        anchor="genes",
        title="Gene panel",
        findings=[_finding(analysis, genes)],
        methods=[
            f"A panel of {len(genes.panel)} genes was chosen by greedy column subset selection on "
            "a shrinkage estimate of the covariance, and scored by cross-validation; genes were "
            "tested against components by the jackstraw (Chung and Storey 2015)."
        ],
        references=REFERENCES,
        figures="genes",
        listings=[_panel(analysis, genes), _tied_genes(genes)],
    )
