"""A network, with the equations that it was fitted to and its scores."""

from pathlib import Path

from genespan.files.result import Part, Result, model, subfolders, table
from genespan.files.tables import read_json
from genespan.network.equations.model import Equations
from genespan.network.fits import MethodFit


class Network(Result):
    """Of one method. All methods share the `equations` and their `summary`."""

    edges = table("edges.tsv")
    ranking = table("ranking.tsv")
    decay = table("decay.tsv")
    hubs = table("hubs.tsv")
    metrics = Part("metrics.json", read_json)
    precision_recall = table("precision_recall.tsv")
    fit = model("shared.h5", MethodFit)
    equations = model("../equations.h5", Equations)
    summary = Part("../summary.json", read_json)


def read(folder: Path) -> dict[str, Network]:
    return {path.name: Network(path) for path in subfolders(folder, "shared.h5")}
