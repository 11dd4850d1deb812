import pandas as pd
from job import Job, run

from genespan.files.lists import read_known_network
from genespan.files.results import read_table, write_json, write_table
from genespan.files.store import load
from genespan.network.equations import Equations
from genespan.network.evaluation.heldout import heldout_prediction
from genespan.network.evaluation.known_network import CURVE_COLUMNS, score_against_known
from genespan.network.results import Shared


def main(job: Job) -> None:
    equations, shared = load(job.input.equations, Equations), load(job.input.shared, Shared)
    edges, fdr, max_edges = read_table(job.input.edges), job.params.fdr, job.params.max_edges
    metrics = shared.summary() | {
        "edges": len(edges),
        "evidence": edges["evidence"].value_counts().to_dict(),
    }
    metrics["heldout"] = heldout_prediction(equations, shared, fdr, max_edges)
    curves = pd.DataFrame(columns=CURVE_COLUMNS)
    if job.input.known:
        known, ranking = (
            read_known_network(job.input.known, equations.genes),
            read_table(job.input.ranking),
        )
        metrics["known_network"], curves = score_against_known(
            equations, ranking, edges, known, max_edges
        )
    write_json(job.output.metrics, metrics)
    write_table(job.output.curves, curves)


if __name__ == "__main__":
    run(main)
