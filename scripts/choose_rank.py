from job import Job, run

from genespan.files.h5ad import read_h5ad
from genespan.files.results import write_json, write_table
from genespan.files.store import load
from genespan.pca.decomposition import Components, spectrum
from genespan.pca.rank import rank_rules, reconstruction_errors
from genespan.sampling import subsample


def main(job: Job) -> None:
    matrix, centring = (
        read_h5ad(job.input.expression).matrix,
        load(job.input.model, Components).centring,
    )
    analysed = matrix.genes(centring.columns)
    values = spectrum(analysed, centring)
    some = centring.array(matrix.samples(subsample(matrix.n_samples, job.params.seed)))
    rules = rank_rules(values, analysed.shape, some, job.params.seed)
    write_json(job.output.rank, {"rank": rules["noise_edge"], "rules": rules, "samples": len(some)})
    write_table(job.output.errors, reconstruction_errors(values, analysed.shape))


if __name__ == "__main__":
    run(main)
