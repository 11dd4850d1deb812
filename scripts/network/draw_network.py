from job import Job, run

from genespan.figures.style import save_figures
from genespan.files.tables import read_table
from genespan.network.figures import network_figures
from genespan.network.result import Network


def main(job: Job) -> None:
    network = Network(job.folder / "network" / job.wildcards.method)
    save_figures(job.output.figures, network_figures(network, read_table(job.input.genes, "gene")))


if __name__ == "__main__":
    run(main)
