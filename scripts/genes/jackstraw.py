from job import Job, run

from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import read_json, write_table
from genespan.genes.jackstraw import tied_genes
from genespan.pca.decomposition import Components


def main(job: Job) -> None:
    expression, components = read_h5ad(job.input.expression), load(job.input.model, Components)
    rank = read_json(job.input.rank)["rank"]
    write_table(job.output.significance, tied_genes(expression, components, rank, job.params.seed))


if __name__ == "__main__":
    run(main)
