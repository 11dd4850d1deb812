"""What the report says of each contrast."""

from collections.abc import Iterator
from dataclasses import replace

from genespan.associations import SIGNIFICANT
from genespan.contrasts.result import ContrastSummary, Differences
from genespan.contrasts.settings import Contrast, ContrastsSettings
from genespan.errors import listed
from genespan.labels import counted
from genespan.report.analysis import Analysis
from genespan.report.section import Section

NAMED = 5
REFERENCES = {
    "Smyth 2004": "Statistical Applications in Genetics and Molecular Biology 3:3",
    "Law et al. 2014": "Genome Biology 15:R29",
    "Wu and Smyth 2012": "Nucleic Acids Research 40:e133",
}


def _replication(summary: ContrastSummary) -> str:
    samples = f"{summary.test_samples:,} against {summary.reference_samples:,} samples"
    is_pooled = (
        summary.test_units + summary.reference_units
        < summary.test_samples + summary.reference_samples
    )
    units = f" of {summary.test_units:,} and {summary.reference_units:,} units" if is_pooled else ""
    terms = f", adjusted for {listed(summary.terms)}" if summary.terms else ""
    return f"{samples}{units}, {summary.pairing}{terms}"


def _findings(contrast: Contrast, result: Differences) -> Iterator[str]:
    genes = result.genes
    found = genes[genes["q_value"] < SIGNIFICANT]
    yield (
        f"For {contrast} ({_replication(result.summary)}), {len(found):,} of "
        f"{counted(len(genes), 'expressed gene')} differ at q < {SIGNIFICANT}."
    )
    is_up = found["log2_fold_change"] > 0
    for direction, rows in (("higher", found[is_up]), ("lower", found[~is_up])):
        if len(rows):
            yield f"{len(rows):,} {direction}, led by {', '.join(rows['symbol'][:NAMED])}."
    if len(tests := result.enrichment):
        sets = tests[tests["q_value"] < SIGNIFICANT].head(NAMED)
        named = (f"{s.gene_set} ({'up' if s.auc > 0.5 else 'down'})" for s in sets.itertuples())
        yield f"Gene sets: {'; '.join(named)}." if len(sets) else "No gene set stands out."


def _methods(result: Differences, values: str) -> Iterator[str]:
    cited = "Smyth 2004; Law et al. 2014" if values == "counts" else "Smyth 2004"
    yield (
        f"Conditions were compared on uncorrected values by {result.summary.method} ({cited}), "
        "with Benjamini-Hochberg q-values."
    )
    if len(result.enrichment):
        yield "Gene sets were tested by ranks, allowing for correlation (Wu and Smyth 2012)."


def sections(analysis: Analysis) -> Iterator[Section]:
    for number, (name, contrast) in enumerate(analysis.settings(ContrastsSettings).named.items()):
        result: Differences = analysis.results.contrasts[name]
        genes = analysis.listing("Genes, surest first", f"contrasts/{name}/genes.tsv")
        yield Section(
            anchor=f"contrast_{number + 1}",
            title=f"Contrast ({name})",
            findings=list(_findings(contrast, result)),
            methods=list(_methods(result, analysis.dataset["values"])),
            references=REFERENCES,
            figures=f"contrasts/{name}",
            listings=[
                replace(genes, is_open=True),
                analysis.listing("Gene sets", f"contrasts/{name}/enrichment.tsv"),
            ],
        )
