from job import Job, run

from genespan.files.graphml import write_graphml
from genespan.files.store import load
from genespan.files.tables import write_table
from genespan.log import log
from genespan.network.calling import call_network, edge_tables
from genespan.network.equations.model import Equations
from genespan.network.fits import Candidates, MethodFit


def main(job: Job) -> None:
    equations, fit = load(job.input.equations, Equations), load(job.input.shared, MethodFit)
    blocks = [load(path, Candidates) for path in job.input.blocks]
    network = call_network(equations, fit, blocks, job.params.fdr, job.params.max_edges)
    log.info(f"Called {len(network.edges):,} edges.")
    for name, content in edge_tables(network, equations.genes).items():
        write_table(getattr(job.output, name), content)
    write_graphml(job.output.graph, network.edges, equations.genes["symbol"])


if __name__ == "__main__":
    run(main)
