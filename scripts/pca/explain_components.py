from job import Job, run

from genespan.design import Design, Roles
from genespan.explanation import explain_axes
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_table, write_table
from genespan.reading.gene_sets import read_gene_sets


def main(job: Job) -> None:
    expression, scores = read_h5ad(job.input.expression), read_table(job.input.scores, "sample")
    loadings = read_table(job.input.loadings, "gene")[scores.columns]
    design = Design(expression.samples, Roles(**job.params.roles))
    sets = read_gene_sets(job.file("gene_sets"), expression.genes)
    explanation = explain_axes(scores, loadings, design, sets)
    write_table(job.output.associations, explanation.associations)
    write_table(job.output.enrichment, explanation.enrichment)


if __name__ == "__main__":
    run(main)
