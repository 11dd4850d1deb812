from job import Job, run

from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import read_json, write_table
from genespan.genes.jackstraw import tied_genes
from genespan.pca.decomposition import Components
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, components = read_h5ad(job.input.expression), load(job.input.model, Components)
    design = Design(expression.samples, Roles(**job.params.roles))
    rank = read_json(job.input.rank)["rank"]
    tests = tied_genes(expression, components, rank, design, job.params.seed)
    write_table(job.output.significance, tests)


if __name__ == "__main__":
    run(main)
