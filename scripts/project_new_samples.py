import pandas as pd
from job import Job, run

from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_json, write_table
from genespan.files.store import load
from genespan.pca.decomposition import Components
from genespan.pca.projection import judge_fit
from genespan.preprocess.recipe import MOST_MISSING_SHARE
from genespan.sampling import subsample


def main(job: Job) -> None:
    new, components = read_h5ad(job.input.new), load(job.input.model, Components)
    training = read_h5ad(job.input.expression).matrix.genes(components.centring.columns)
    training = training.samples(subsample(training.n_samples, job.params.seed))
    fit = judge_fit(
        new.matrix, training, components, read_json(job.input.rank)["rank"], job.params.seed
    )
    write_table(
        job.output.scores,
        pd.DataFrame(components.scores(new.matrix), new.samples.index, components.names),
    )
    fit = fit.set_axis(new.samples.index).join(new.samples)
    fit["unlike_training"] |= fit["missing_genes"] > MOST_MISSING_SHARE * len(new.genes)
    write_table(job.output.fit, fit)


if __name__ == "__main__":
    run(main)
