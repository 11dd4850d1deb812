"""What the report says of the components."""

from collections.abc import Iterator

from genespan.associations import SIGNIFICANT
from genespan.labels import axis_labels
from genespan.pca.result import Pca
from genespan.report.analysis import Analysis
from genespan.report.section import Scatter, Section

LEAST_NOTABLE_EFFECT = 0.1
NAMED_COMPONENTS = 5
REFERENCES = {"Landa and Kluger 2023": "arXiv:2306.11263"}
UNCENTRED = "Centring is off: this is a plain SVD, not PCA, and its first axis follows the mean."


def _patterns(pca: Pca, share_of: str) -> str:
    rank, shares = pca.rank.rank, pca.variance["variance_ratio"].to_numpy()
    if not rank:
        return f"No pattern stands out from the noise. PC1 holds {shares[0]:.1%} of {share_of}."
    held = f"{shares[:rank].sum():.1%} of {share_of}"
    if rank == 1:
        return f"One pattern stands out from the noise; it holds {held}."
    which = "they hold" if rank <= len(shares) else f"the first {len(shares)} hold"
    return f"{rank} patterns stand out from the noise; {which} {held}."


def _annotations(pca: Pca) -> Iterator[str]:
    tests = pca.associations
    is_notable = (tests["q_value"] < SIGNIFICANT) & (tests["effect_size"] > LEAST_NOTABLE_EFFECT)
    leading = [f"PC{k + 1}" for k in range(min(max(pca.rank.rank, 2), NAMED_COMPONENTS))]
    best = (
        tests[is_notable].sort_values("effect_size", ascending=False).drop_duplicates("component")
    )
    best = best.set_index("component").reindex(leading).dropna(subset="annotation")
    follows = [
        f"'{name}' explains "
        + ", ".join(f"{share:.1%} of {axis}" for axis, share in rows["effect_size"].items())
        for name, rows in best.groupby("annotation", sort=False)
    ]
    if len(tests):
        yield (
            "; ".join(follows) + "." if follows else "The leading components follow no annotation."
        )


def sections(analysis: Analysis) -> Iterator[Section]:
    pca: Pca = analysis.results.pca
    is_centred = analysis.dataset["centre"]
    share_of = analysis.share_of(is_centred)
    scatter = Scatter(
        "pca",
        "Explore the scores",
        pca.scores.set_axis(axis_labels(pca.variance["variance_ratio"]), axis=1),
        pca.associations[pca.associations["component"].isin(pca.scores.columns[:2])],
        note=f"Shares are of {share_of}.",
    )
    yield Section(
        anchor="pca",
        title="Components" if is_centred else "Plain SVD",
        topic="Patterns",
        findings=[_patterns(pca, share_of), *_annotations(pca)],
        attention=[] if is_centred else [UNCENTRED],
        methods=[
            f"SVD of the {'mean-centred' if is_centred else 'uncentred'} matrix gave "
            f"{len(pca.variance)} components, and the rank was chosen at the noise edge after "
            "equalising noise levels (Landa and Kluger 2023)."
        ],
        references=REFERENCES,
        figures="pca",
        scatters=[scatter],
        listings=analysis.explanations("Components", "pca"),
        exported=[f"pca/{name}.tsv" for name in ("variance", "scores", "loadings")],
    )
