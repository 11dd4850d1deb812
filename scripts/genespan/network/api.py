"""The network from Python."""

from functools import cache
from typing import Any

from genespan.errors import InputError
from genespan.files.result import Later
from genespan.network.calling import edge_tables
from genespan.network.evaluation.metrics import Evaluation, evaluate_network
from genespan.network.inference import infer
from genespan.network.inputs import NetworkInputs, equations_of
from genespan.network.result import Network
from genespan.network.settings import NetworkSettings
from genespan.reading.in_memory import Data
from genespan.reading.networks import read_known_network
from genespan.study import Study


def infer_network(data: Data, *, values: str, **settings: Any) -> Network:
    """Infer which gene regulates which: the sparse J of dX/dt = J·X + B.

    Parameters
    ----------
    data, values
        As for `preprocess_matrix`.
    **settings
        Those of `preprocess_matrix`, and:

        design : dict
            The annotations that give `series`, `time`, `target` and `perturbation`. Without
            them, edges are associations and have no direction.
        regulators : list or path
            The genes that may regulate.
        rates, stimuli : AnnData, DataFrame or path
            Measured dX/dt and B, shaped like the matrix.
        known_network : DataFrame or path
            Edges to score against. They never influence the fit.
        methods : str
            One of ``"posterior"`` (the default), ``"l1"`` and ``"svd"``.
        fdr, noise, max_edges
            As in the config's `network` block.

    Returns
    -------
    Network
        The called `edges`, the `ranking` of all candidates, `decay` and `hubs`, as the workflow
        writes them. `metrics` is computed when first used, which takes a second fit.

    Examples
    --------
    >>> design = {"series": "series", "time": "time", "target": "target"}
    >>> network = genespan.infer_network(adata, values="abundance", design=design, fdr=0.05)
    >>> bool((network.edges["q_value"] <= 0.05).all()), len(network.edges) > 0
    (True, True)
    """
    study = Study.of(data, {"values": values, **settings}, "network")
    chosen, inputs = study.settings(NetworkSettings), study.settings(NetworkInputs)
    method, *others = dict.fromkeys(chosen.methods)
    if others:
        raise InputError("this gives one network. Call it once for each of `methods`.")
    equations = equations_of(
        study.expression, study.done.recipe, study.design, inputs, study.options, chosen.seed
    )
    known = read_known_network(study.dataset["known_network"], equations.genes)
    limits: dict[str, Any] = {"fdr": chosen.fdr, "max_edges": chosen.max_edges}
    called = infer(equations, method, noise=chosen.noise, seed=chosen.seed, **limits)

    @cache
    def evaluation() -> Evaluation:
        return evaluate_network(
            equations, called.fit, called.edges, called.ranking, known, **limits
        )

    return Network(
        **edge_tables(called, equations.genes),
        metrics=Later(lambda: evaluation().metrics),
        precision_recall=Later(lambda: evaluation().curves),
        fit=called.fit,
        equations=equations,
        summary=equations.summary(),
    )
