from job import Job, run

from genespan.files.store import load
from genespan.files.tables import read_table, write_json, write_table
from genespan.network.equations.model import Equations
from genespan.network.evaluation.metrics import evaluate_network
from genespan.network.fits import MethodFit
from genespan.reading.networks import read_known_network


def main(job: Job) -> None:
    equations, fit = load(job.input.equations, Equations), load(job.input.shared, MethodFit)
    edges, ranking = read_table(job.input.edges), read_table(job.input.ranking)
    known = read_known_network(job.file("known_network"), equations.genes)
    evaluation = evaluate_network(
        equations, fit, edges, ranking, known, fdr=job.params.fdr, max_edges=job.params.max_edges
    )
    write_json(job.output.metrics, evaluation.metrics)
    write_table(job.output.curves, evaluation.curves)


if __name__ == "__main__":
    run(main)
