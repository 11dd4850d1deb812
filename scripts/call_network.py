import logging

from job import Job, run

from genespan.files.graphml import write_graphml
from genespan.files.results import write_table
from genespan.files.store import load
from genespan.labels import with_symbols
from genespan.network.calling import call_network, hubs
from genespan.network.equations import Equations
from genespan.network.results import Candidates, MethodFit


def main(job: Job) -> None:
    equations, fit = load(job.input.equations, Equations), load(job.input.shared, MethodFit)
    blocks = [load(path, Candidates) for path in job.input.blocks]
    network = call_network(equations, fit, blocks, job.params.fdr, job.params.max_edges)
    logging.info(f"Called {len(network.edges):,} edges.")
    write_table(job.output.edges, with_symbols(network.edges, equations.genes))
    write_table(job.output.ranking, with_symbols(network.ranking, equations.genes))
    write_table(job.output.decay, with_symbols(network.decay, equations.genes))
    write_table(job.output.hubs, with_symbols(hubs(network.edges), equations.genes))
    write_graphml(job.output.graph, network.edges, equations.genes["symbol"])


if __name__ == "__main__":
    run(main)
