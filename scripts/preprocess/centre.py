from job import Job, run

from genespan.centre import Centring
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import write_table


def main(job: Job) -> None:
    genes = read_h5ad(job.input.expression).genes
    write_table(job.output.genes, Centring.of_analysed(genes, job.params.scale).table(genes))


if __name__ == "__main__":
    run(main)
