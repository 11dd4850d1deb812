"""What the report says of the data, and of what preprocessing did to them."""

from collections.abc import Iterator

from genespan.account import Entry
from genespan.errors import listed
from genespan.labels import counted
from genespan.report.analysis import Analysis
from genespan.report.section import Section

ENTRIES_TOLD = 4
FATES = {
    "dropped: constant": "constant",
    "dropped: missing": "too many missing values",
    "dropped: all zero": "all zero",
}
REFERENCES = {
    "Anders and Huber 2010": "Genome Biology 11:R106",
    "Ritchie et al. 2015": "Nucleic Acids Research 43:e47",
}


def _account(analysis: Analysis) -> list[Entry]:
    done = analysis.results.preprocess
    dropped = [
        Entry(kind, "dropped", FATES[fate], rows.index.tolist(), [])
        for kind, fates in (("sample", done.samples), ("gene", done.genes))
        for fate, rows in fates.groupby("fate")
        if fate in FATES
    ]
    return [*done.account, *dropped, *(Entry(**entry) for entry in done.summary["account"])]


def _findings(analysis: Analysis, account: list[Entry]) -> Iterator[str]:
    read, done = analysis.results.preprocess.reading, analysis.results.preprocess.summary
    yield f"{counted(read['genes'], 'gene')} were read in {counted(read['samples'], 'sample')}."
    yield from map(str, account[:ENTRIES_TOLD])
    if not account:
        yield "Nothing was dropped."
    elif rest := len(account[ENTRIES_TOLD:]):
        yield f"The account of the input has these, and {rest} more."
    if read["missing"]:
        yield f"There were {read['missing']:,} gaps; in kept genes, the gene's mean fills them."
    yield f"The values were {done['description']}."
    if batch := analysis.dataset["batch"]:
        yield f"The batch effect of '{batch}' was removed."


def _attention(analysis: Analysis) -> Iterator[str]:
    done = analysis.results.preprocess
    yield from done.reading["warnings"]
    yield from done.summary["warnings"]
    if len(outliers := done.quality.index[done.quality["outlier"]]):
        yield f"These samples are outliers, and were kept: {listed(outliers)}."


def _methods(analysis: Analysis) -> Iterator[str]:
    dataset, done = analysis.dataset, analysis.results.preprocess.summary
    cited = " (Anders and Huber 2010)" if done["normalisation"] == "bulk" else ""
    yield f"Values were {done['description']}{cited}."
    yield (
        "Constant and mostly missing genes were removed, which left "
        f"{done['genes']:,} genes in {done['samples']:,} samples."
    )
    if batch := dataset["batch"]:
        kept = ", ".join(done["protected"])
        keeping = f", keeping the effects of {kept}" if kept else ""
        yield f"The effect of {batch} was removed by a linear model{keeping} (Ritchie et al. 2015)."
    if {"pca", "genes", "autoencoder"} & set(analysis.plan.steps):
        scaled = ", each scaled to unit variance" if dataset["scale"] else ""
        yield f"Dimension reduction used the {done['analysed']:,} most variable genes{scaled}."


def sections(analysis: Analysis) -> Iterator[Section]:
    account = _account(analysis)
    yield Section(
        anchor="samples",
        title="Sample quality",
        topic="Data",
        findings=list(_findings(analysis, account)),
        attention=list(_attention(analysis)),
        account=account,
        methods=list(_methods(analysis)),
        references=REFERENCES,
        versions=analysis.results.preprocess.summary["versions"],
        figures="preprocess",
        listings=[
            analysis.listing("Samples, most distant first", "preprocess/quality.tsv", "-distance")
        ],
    )
