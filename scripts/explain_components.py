from job import Job, run

from genespan.associations import annotation_associations, enrichment
from genespan.design import Roles
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_table, write_table
from genespan.preprocess.batch import batch_covariates
from genespan.reading.gene_sets import read_gene_sets


def main(job: Job) -> None:
    expression = read_h5ad(job.input.expression)
    scores, loadings = (
        read_table(job.input.scores, "sample"),
        read_table(job.input.loadings, "gene").drop(columns="symbol"),
    )
    samples, roles = expression.samples, Roles(**job.params.roles)
    sets = read_gene_sets(path, expression.genes) if (path := job.file("gene_sets")) else {}
    tests = annotation_associations(
        scores, samples, roles.factors(samples), batch_covariates(samples, roles)
    )
    write_table(job.output.associations, tests)
    write_table(job.output.enrichment, enrichment(loadings, sets))


if __name__ == "__main__":
    run(main)
