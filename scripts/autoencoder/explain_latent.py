from job import Job, run

from genespan.autoencoder.encoder import Encoder
from genespan.autoencoder.features import explain_latent
from genespan.design import Design
from genespan.explanation import explain_axes
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import write_table
from genespan.reading.gene_sets import read_gene_sets
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, encoder = read_h5ad(job.input.expression), load(job.input.encoder, Encoder)
    design = Design(expression.samples, Roles(**job.params.roles))
    sets = read_gene_sets(job.file("gene_sets"), expression.genes)
    latent = explain_latent(encoder, expression, job.params.seed)
    explanation = explain_axes(latent.codes, expression, design, sets, job.params.seed)
    write_table(job.output.latent, latent.codes)
    write_table(job.output.features, latent.features)
    write_table(job.output.units, latent.units)
    write_table(job.output.associations, explanation.associations)
    write_table(job.output.enrichment, explanation.enrichment)


if __name__ == "__main__":
    run(main)
