from job import Job, run

from genespan.centre import Centring
from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.tables import read_table
from genespan.matrix import Expression
from genespan.pca.decomposition import approximation


def main(job: Job) -> None:
    expression, baselines = read_h5ad(job.input.expression), read_table(job.input.centring, "gene")
    centring = Centring.from_table(baselines, expression.genes.index, job.params.centre)
    matrix = approximation(
        expression.matrix.genes(centring.columns), centring, int(job.wildcards.k)
    )
    genes = expression.genes.iloc[centring.columns][["symbol"]]
    write_h5ad(job.output.matrix, Expression(matrix, expression.samples, genes))


if __name__ == "__main__":
    run(main)
