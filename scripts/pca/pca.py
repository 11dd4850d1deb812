from job import Job, run

from genespan.centre import Centring
from genespan.files.h5ad import read_h5ad
from genespan.files.store import save
from genespan.files.tables import read_table, write_table
from genespan.pca.fitting import fit_components


def main(job: Job) -> None:
    expression, baselines = read_h5ad(job.input.expression), read_table(job.input.centring, "gene")
    centring = Centring.from_table(baselines, expression.genes.index)
    fitted = fit_components(expression, centring, job.params.components, job.params.centre)
    write_table(job.output.variance, fitted.variance)
    write_table(job.output.scores, fitted.scores)
    write_table(job.output.loadings, fitted.loadings)
    save(job.output.model, fitted.model)


if __name__ == "__main__":
    run(main)
