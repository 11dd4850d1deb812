from job import Job, run

from genespan.design import Design
from genespan.explanation import explain_axes
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_json, read_table, write_table
from genespan.reading.gene_sets import read_gene_sets
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, scores = read_h5ad(job.input.expression), read_table(job.input.scores, "sample")
    design = Design(expression.samples, Roles(**job.params.roles))
    sets = read_gene_sets(job.file("gene_sets"), expression.genes)
    rank = read_json(job.input.rank)["rank"]
    explanation = explain_axes(scores, expression, design, sets, job.params.seed, rank)
    write_table(job.output.associations, explanation.associations)
    write_table(job.output.enrichment, explanation.enrichment)


if __name__ == "__main__":
    run(main)
