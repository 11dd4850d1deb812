from job import Job, run

from genespan.associations import annotation_associations, enrichment
from genespan.autoencoder.encoder import Encoder
from genespan.autoencoder.features import explain_latent
from genespan.design import Roles
from genespan.files.h5ad import read_h5ad
from genespan.files.results import write_table
from genespan.files.store import load
from genespan.preprocess.batch import batch_covariates
from genespan.reading.gene_sets import read_gene_sets


def main(job: Job) -> None:
    expression, encoder = read_h5ad(job.input.expression), load(job.input.encoder, Encoder)
    latent = explain_latent(encoder, expression, job.params.seed)
    sets = read_gene_sets(path, expression.genes) if (path := job.file("gene_sets")) else {}
    samples, roles = expression.samples, Roles(**job.params.roles)
    tests = annotation_associations(
        latent.codes, samples, roles.factors(samples), batch_covariates(samples, roles)
    )
    write_table(job.output.latent, latent.codes)
    write_table(job.output.features, latent.features)
    write_table(job.output.units, latent.units)
    write_table(job.output.associations, tests)
    write_table(job.output.enrichment, enrichment(latent.attributions, sets))


if __name__ == "__main__":
    run(main)
