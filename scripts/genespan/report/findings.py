"""What was found, in plain sentences with their numbers."""

from collections.abc import Iterator

from genespan.associations import SIGNIFICANT
from genespan.errors import listed
from genespan.labels import counted
from genespan.preprocess.recipe import MOST_MISSING_SHARE
from genespan.report.analysis import Analysis

EVIDENCE = {
    "perturbation": "perturbation of the regulator",
    "time": "time order",
    "association": "association alone, which gives no direction",
}
VERDICTS = {"better": "better than", "tied": "tied with", "worse": "worse than"}
LEAST_NOTABLE_EFFECT = 0.1
NAMED_COMPONENTS = 5
ENTRIES_TOLD = 4


def _data(analysis: Analysis) -> Iterator[str]:
    read, done = analysis.json("input/summary"), analysis.json("preprocess/summary")
    yield f"{counted(read['genes'], 'gene')} were read in {counted(read['samples'], 'sample')}."
    yield from map(str, analysis.account[:ENTRIES_TOLD])
    if not analysis.account:
        yield "Nothing was dropped."
    elif rest := len(analysis.account[ENTRIES_TOLD:]):
        yield f"The account of the input has these, and {rest} more."
    if read["missing"]:
        yield f"There were {read['missing']:,} gaps; in kept genes, the gene's mean fills them."
    yield f"The values were {done['description']}."
    if batch := analysis.settings["design"]["batch"]:
        yield f"The batch effect of '{batch}' was removed."


def _patterns(analysis: Analysis) -> Iterator[str]:
    rank, shares = (
        analysis.json("pca/rank")["rank"],
        analysis.table("pca/variance")["variance_ratio"],
    )
    share_of = analysis.share_of(analysis.settings["pca"]["centre"])
    if not rank:
        yield f"No pattern stands out from the noise. PC1 holds {shares[0]:.1%} of {share_of}."
    else:
        which = "they hold" if rank <= len(shares) else f"the first {len(shares)} hold"
        subject = "One pattern stands" if rank == 1 else f"{rank} patterns stand"
        yield (
            f"{subject} out from the noise; {'it holds' if rank == 1 else which} "
            f"{shares[:rank].sum():.1%} of {share_of}."
        )
    tests = analysis.table("pca/associations")
    notable = tests[
        (tests["q_value"] < SIGNIFICANT) & (tests["effect_size"] > LEAST_NOTABLE_EFFECT)
    ]
    leading = [f"PC{k + 1}" for k in range(min(max(rank, 2), NAMED_COMPONENTS))]
    best = notable.sort_values("p_value").drop_duplicates("component").set_index("component")
    best = best.reindex(leading).dropna(subset="annotation")
    follows = [
        f"'{name}' explains "
        + ", ".join(f"{share:.1%} of {axis}" for axis, share in rows["effect_size"].items())
        for name, rows in best.groupby("annotation", sort=False)
    ]
    if len(tests):
        yield (
            "; ".join(follows) + "." if follows else "The leading components follow no annotation."
        )


def _panel(analysis: Analysis) -> Iterator[str]:
    panel, curves = analysis.table("genes/panel"), analysis.table("genes/curves")
    # At nearly all genes every panel is perfect, so a smaller one says more.
    size = min(len(panel), max(analysis.json("preprocess/summary")["analysed"] // 3, 1))
    row = curves.iloc[size - 1]
    yield (
        f"A panel of {counted(size, 'gene')}, led by {', '.join(panel['symbol'][: min(size, 3)])}, "
        f"rebuilds {row['panel']:.0%} of {analysis.share_of()} in held-out samples; as many of "
        f"the most variable genes rebuild {row['most_variable']:.0%}."
    )


def _network(analysis: Analysis, method: str) -> Iterator[str]:
    metrics, hubs = (
        analysis.json(f"network/{method}/metrics"),
        analysis.table(f"network/{method}/hubs"),
    )
    level = f" at q ≤ {analysis.settings['network']['fdr']}" if method == "posterior" else ""
    if hubs.empty:
        yield f"No edge was called{level}."
    else:
        yield (
            f"The network has {counted(metrics['edges'], 'signed edge')}{level}, from "
            f"{counted(len(hubs), 'regulator')}; the largest hub is "
            f"{analysis.labels[hubs['gene'][0]]}, with {counted(hubs['targets'][0], 'target')}."
        )
        kinds = [f"{EVIDENCE[kind]} ({count:,})" for kind, count in metrics["evidence"].items()]
        yield f"The edges rest on {'; '.join(kinds)}."
    if heldout := metrics["heldout"]:
        yield (
            f"It predicts held-out samples with R² {heldout['network_r2']:.2f}, against "
            f"{heldout['no_edge_baseline_r2']:.2f} without edges."
        )
    if known := metrics.get("known_network"):
        precision = known["precision_of_calls"]
        yield (
            f"Against the known network, AUPR is {known['aupr']:.2f} (correlation "
            f"{known['correlation_baseline']['aupr']:.2f}, chance {known['chance']:.3f})"
            + (
                "."
                if precision is None
                else f", and {precision:.0%} of the calls that it covers are known."
            )
        )
    if not hubs.empty:
        caveat = (
            "a q-value holds only as far as the model does"
            if level
            else "this method has no error rate"
        )
        yield f"Edges are leads to test, not proof of regulation: {caveat}."


def _autoencoder(analysis: Analysis) -> Iterator[str]:
    for row in analysis.table("autoencoder/verdicts").to_dict("records"):
        yield (
            f"At width {row['latent']} it is {VERDICTS[row['verdict']]} PCA: it retains "
            f"{row['autoencoder']:.1%} against {row['pca']:.1%} (95% interval of the gain: "
            f"{100 * row['gain_low']:+z.1f} to {100 * row['gain_high']:+z.1f} points)."
        )
    yield f"Both are shares of {analysis.share_of()}, in held-out samples."


def _new_samples(analysis: Analysis) -> Iterator[str]:
    fit = analysis.table("new_samples/fit")
    odd = fit["sample"][fit["unlike_training"]]
    yield f"{counted(len(fit), 'new sample')} placed on the components."
    yield (
        f"Unlike the training data: {listed(odd)}."
        if len(odd)
        else "None is unlike the training data."
    )
    most_missing = MOST_MISSING_SHARE * analysis.json("preprocess/summary")["analysed"]
    if len(empty := fit["sample"][fit["missing_genes"] > most_missing]):
        yield f"Too many values are missing to place these: {listed(empty)}."


def _attention(analysis: Analysis) -> Iterator[str]:
    yield from analysis.json("input/summary")["warnings"]
    yield from analysis.json("preprocess/summary")["warnings"]
    quality = analysis.table("preprocess/quality")
    if len(outliers := quality["sample"][quality["outlier"]]):
        yield f"These samples are outliers, and were kept: {listed(outliers)}."
    if analysis.ran("pca") and not analysis.settings["pca"]["centre"]:
        yield "Centring is off: this is a plain SVD, not PCA, and its first axis follows the mean."
    if analysis.ran("network"):
        yield from analysis.json("network/summary")["warnings"]
    for method in analysis.methods:
        metrics = analysis.json(f"network/{method}/metrics")
        heldout = metrics["edges"] and metrics["heldout"]
        if heldout and heldout["network_r2"] <= heldout["no_edge_baseline_r2"]:
            yield f"The {method} network predicts held-out samples no better than no edges do."
    for width in analysis.plan.latent:
        yield from analysis.json(f"autoencoder/{width}/summary")["warnings"]
        units = analysis.table(f"autoencoder/{width}/units")
        if len(idle := units["unit"][units["status"] != "active"]):
            yield f"At width {width}, these units are dead or duplicates: {listed(idle)}."
    yield from analysis.plan.left_out


def findings(analysis: Analysis) -> dict[str, list[str]]:
    """Sentences under their topics."""
    topics = {"Data": _data(analysis)}
    if analysis.ran("pca"):
        topics["Patterns"] = _patterns(analysis)
    if analysis.ran("genes"):
        topics["Gene panel"] = _panel(analysis)
    topics |= {f"Network ({method})": _network(analysis, method) for method in analysis.methods}
    if analysis.ran("autoencoder"):
        topics["Autoencoder"] = _autoencoder(analysis)
    if analysis.has_new_samples:
        topics["New samples"] = _new_samples(analysis)
    topics["Needs attention"] = _attention(analysis)
    return {
        topic: said
        for topic, sentences in topics.items()
        if (said := list(dict.fromkeys(sentences)))
    }
