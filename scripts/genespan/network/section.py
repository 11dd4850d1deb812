"""What the report says of each method's network."""

from collections.abc import Iterator

import pandas as pd

from genespan.account import Entry
from genespan.labels import counted
from genespan.network.result import Network
from genespan.network.settings import NetworkSettings
from genespan.report.analysis import Analysis
from genespan.report.explorers import rounded
from genespan.report.section import Section

MOST_EDGES = 50_000
LARGEST_Q = 0.5
EVIDENCE = {
    "perturbation": "perturbation of the regulator",
    "time": "time order",
    "association": "association alone, which gives no direction",
}
REFERENCES = {"Yeung et al. 2002": "PNAS 99:6163"}


def _calls(network: Network, labels: pd.Series, level: str) -> Iterator[str]:
    metrics, hubs = network.metrics, network.hubs
    if hubs.empty:
        yield f"No edge was called{level}."
        return
    yield (
        f"The network has {counted(metrics['edges'], 'signed edge')}{level}, from "
        f"{counted(len(hubs), 'regulator')}; the largest hub is "
        f"{labels[hubs['gene'][0]]}, with {counted(hubs['targets'][0], 'target')}."
    )
    kinds = [f"{EVIDENCE[kind]} ({count:,})" for kind, count in metrics["evidence"].items()]
    yield f"The edges rest on {'; '.join(kinds)}."


def _scores(network: Network) -> Iterator[str]:
    if heldout := network.metrics["heldout"]:
        yield (
            f"It predicts held-out samples with R² {heldout['network_r2']:.2f}, against "
            f"{heldout['no_edge_baseline_r2']:.2f} without edges."
        )
    if known := network.metrics.get("known_network"):
        precision = known["precision_of_calls"]
        calls = (
            ""
            if precision is None
            else f", and {precision:.0%} of the calls that it covers are known"
        )
        yield (
            f"Against the known network, AUPR is {known['aupr']:.2f} (correlation "
            f"{known['correlation_baseline']['aupr']:.2f}, chance {known['chance']:.3f}){calls}."
        )


def _findings(network: Network, labels: pd.Series, fdr: float | None) -> Iterator[str]:
    yield from _calls(network, labels, f" at q ≤ {fdr}" if fdr else "")
    yield from _scores(network)
    if not network.hubs.empty:
        caveat = (
            "a q-value holds only as far as the model does"
            if fdr
            else "this method has no error rate"
        )
        yield f"Edges are leads to test, not proof of regulation: {caveat}."


def _attention(network: Network, method: str) -> Iterator[str]:
    yield from network.summary["warnings"]
    heldout = network.metrics["edges"] and network.metrics["heldout"]
    if heldout and heldout["network_r2"] <= heldout["no_edge_baseline_r2"]:
        yield f"The {method} network predicts held-out samples no better than no edges do."


def _methods(network: Network, method: str, settings: NetworkSettings) -> Iterator[str]:
    size = network.summary
    yield (
        "The model dX/dt = J·X + B (Yeung et al. 2002) was fitted to "
        f"{size['equations']:,} equations for each of {size['targets']:,} genes, with "
        f"{size['regulators']:,} candidate regulators."
    )
    if method == "svd":
        yield "The minimum-norm solution was found by SVD."
    elif method == "l1":
        yield f"A reweighted L1 solution was found by homotopy (noise: {settings.noise})."
    else:
        is_sparse = network.metrics["model"] == "few regulators"
        model = (
            "spike-and-slab regression" if is_sparse else "regression against a ridge background"
        )
        yield (
            f"Edge probabilities came from {model}, and edges were called at q ≤ {settings.fdr}, "
            "with q-values bounded from below by shuffled decoys."
        )


def _explorer(network: Network, labels: pd.Series, fdr: float | None) -> dict:
    """Edges best first. `level` is the q-value or, for a method without an `fdr`, the score."""
    edges = max(network.ranking, network.edges, key=len)
    largest_q = max(LARGEST_Q, fdr or 0)
    if fdr:
        edges = edges[edges["q_value"] <= largest_q]
    shown = edges.head(MOST_EDGES)
    codes, genes = pd.factorize(pd.concat([shown["regulator"], shown["target"]]))
    return {
        "ids": genes,
        "labels": labels[genes],
        "regulator": codes[: len(shown)],
        "target": codes[len(shown) :],
        "weight": rounded(shown["weight"], 3),
        "level": rounded(shown["q_value" if fdr else "score"], 6),
        "fdr": fdr,
        "largest_q": largest_q,
        "total": len(edges),
        "first": max(genes.get_indexer(network.hubs["gene"][:1]), default=0),
    }


def sections(analysis: Analysis) -> Iterator[Section]:
    settings = analysis.settings(NetworkSettings)
    for method in analysis.plan.variants["method"]:
        network: Network = analysis.results.network[method]
        fdr = settings.fdr if method == "posterior" else None
        yield Section(
            anchor=method,
            title=f"Network ({method})",
            findings=list(_findings(network, analysis.labels, fdr)),
            attention=list(_attention(network, method)),
            account=[Entry(**entry) for entry in network.summary["account"]],
            methods=list(_methods(network, method, settings)),
            references=REFERENCES,
            figures=f"network/{method}",
            network=_explorer(network, analysis.labels, fdr),
            listings=[
                analysis.listing("Called edges", f"network/{method}/edges.tsv"),
                analysis.listing("Hubs", f"network/{method}/hubs.tsv"),
            ],
        )
