"""A methods paragraph from the settings that were used, and the works that it cites."""

from collections.abc import Iterator
from pathlib import Path

from genespan.report.analysis import Analysis
from genespan.version import VERSION

REFERENCES = {
    "Mölder et al. 2021": "F1000Research 10:33",
    "Anders and Huber 2010": "Genome Biology 11:R106",
    "Ritchie et al. 2015": "Nucleic Acids Research 43:e47",
    "Landa and Kluger 2023": "arXiv:2306.11263",
    "Chung and Storey 2015": "Bioinformatics 31:545",
    "Yeung et al. 2002": "PNAS 99:6163",
    "Sundararajan et al. 2017": "Proceedings of Machine Learning Research 70:3319",
}


def _preprocessing(analysis: Analysis) -> Iterator[str]:
    settings, done = analysis.settings, analysis.json("preprocess/summary")
    cited = " (Anders and Huber 2010)" if done["normalisation"] == "bulk" else ""
    yield f"Values were {done['description']}{cited}."
    yield (
        "Constant and mostly missing genes were removed, which left "
        f"{done['genes']:,} genes in {done['samples']:,} samples."
    )
    if batch := settings["design"]["batch"]:
        roles = [settings["design"][role] for role in ("series", "time", "target", "perturbation")]
        kept = ", ".join(filter(None, [*(settings["design"]["protect"] or []), *roles]))
        keeping = f", keeping the effects of {kept}" if kept else ""
        yield f"The effect of {batch} was removed by a linear model{keeping} (Ritchie et al. 2015)."
    if {"pca", "genes", "autoencoder"} & set(analysis.plan.steps):
        scaled = ", each scaled to unit variance" if settings["pca"]["scale"] else ""
        yield f"Dimension reduction used the {done['analysed']:,} most variable genes{scaled}."


def _network(analysis: Analysis, method: str) -> str:
    settings = analysis.settings["network"]
    if method == "svd":
        return "The minimum-norm solution was found by SVD."
    if method == "l1":
        return f"A reweighted L1 solution was found by homotopy (noise: {settings['noise']})."
    is_sparse = analysis.json(f"network/{method}/metrics")["model"] == "few regulators"
    model = "spike-and-slab regression" if is_sparse else "regression against a ridge background"
    return (
        f"Edge probabilities came from {model}, and edges were called at q ≤ {settings['fdr']}, "
        "with q-values bounded from below by shuffled decoys."
    )


def _stages(analysis: Analysis) -> Iterator[str]:
    if analysis.ran("pca"):
        matrix = "mean-centred" if analysis.settings["pca"]["centre"] else "uncentred"
        yield (
            f"SVD of the {matrix} matrix gave {len(analysis.table('pca/variance'))} components, "
            "and the rank was chosen at the noise edge after equalising noise levels "
            "(Landa and Kluger 2023)."
        )
    if analysis.ran("genes"):
        yield (
            f"A panel of {len(analysis.table('genes/panel'))} genes was chosen by greedy "
            "column subset selection on a shrinkage estimate of the covariance, and scored by cross-validation; genes were tested against "
            "components by the jackstraw (Chung and Storey 2015)."
        )
    if analysis.ran("network"):
        size = analysis.json("network/summary")
        yield (
            "The model dX/dt = J·X + B (Yeung et al. 2002) was fitted to "
            f"{size['equations']:,} equations for each of {size['targets']:,} genes, with "
            f"{size['regulators']:,} candidate regulators."
        )
        yield from (_network(analysis, method) for method in analysis.methods)
    if analysis.ran("autoencoder"):
        settings = analysis.settings["autoencoder"]
        widths = " and ".join(map(str, analysis.plan.latent))
        yield (
            f"A {settings['architecture']} autoencoder of width {widths} "
            f"was compared with PCA on held-out samples over {settings['seeds']} seeds, and its "
            "units were attributed to genes by integrated gradients (Sundararajan et al. 2017)."
        )


def methods(analysis: Analysis, snakemake: str) -> dict:
    opening = (
        f"Data were analysed with genespan {VERSION} on Snakemake {snakemake} "
        f"(Mölder et al. 2021), with seed {analysis.settings['seed']}."
    )
    paragraph = " ".join([opening, *_preprocessing(analysis), *_stages(analysis)])
    versions = analysis.json("preprocess/summary")["versions"]
    for width in analysis.plan.latent:
        versions |= analysis.json(f"autoencoder/{width}/summary")["versions"]
    return {
        "paragraph": paragraph,
        "references": [f"{key}. {work}" for key, work in REFERENCES.items() if key in paragraph],
        "versions": ", ".join(f"{name} {version}" for name, version in versions.items()),
        # Folders are left out: the page gets mailed.
        "checksums": [(Path(p).name, c) for p, c in analysis.json("input/checksums").items()],
    }
