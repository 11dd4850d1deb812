import pandas as pd
from job import Job, run

from genespan.associations import annotation_associations, enrichment
from genespan.autoencoder.encoder import Encoder
from genespan.autoencoder.features import affordable_samples, attribute, unit_health
from genespan.design import Roles
from genespan.files.h5ad import read_h5ad
from genespan.files.lists import read_gene_sets
from genespan.files.results import write_table
from genespan.files.store import load
from genespan.preprocess.batch import batch_covariates
from genespan.sampling import subsample


def main(job: Job) -> None:
    expression, encoder = read_h5ad(job.input.expression), load(job.input.encoder, Encoder)
    matrix, samples, centring = expression.matrix, expression.samples, encoder.space.centring
    codes = pd.DataFrame(
        encoder.encode(matrix.genes(centring.columns)), samples.index, encoder.names
    )
    some = matrix.samples(subsample(len(samples), job.params.seed, affordable_samples(encoder)))
    features, errors = attribute(
        encoder, centring.array(some), expression.genes.iloc[centring.columns]
    )
    weights = features.pivot(index="gene", columns="unit", values="attribution")[encoder.names]
    sets = read_gene_sets(job.input.gene_sets, expression.genes) if job.input.gene_sets else {}
    roles = Roles(**job.params.roles)
    tests = annotation_associations(
        codes, samples, roles.factors(samples), batch_covariates(samples, roles)
    )
    write_table(job.output.latent, codes)
    write_table(job.output.features, features)
    write_table(job.output.units, unit_health(codes).assign(attribution_error=errors))
    write_table(job.output.associations, tests)
    write_table(job.output.enrichment, enrichment(weights, sets))


if __name__ == "__main__":
    run(main)
