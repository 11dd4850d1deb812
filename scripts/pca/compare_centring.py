from job import Job, run

from genespan.centre import Centring
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_table, write_table
from genespan.pca.centring_effect import compare_centring


def main(job: Job) -> None:
    expression = read_h5ad(job.input.expression)
    centring = Centring.from_table(read_table(job.input.centring, "gene"), expression.genes.index)
    write_table(job.output.table, compare_centring(expression.matrix, centring))


if __name__ == "__main__":
    run(main)
