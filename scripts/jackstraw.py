from job import Job, run

from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_json, write_table
from genespan.files.store import load
from genespan.genes.jackstraw import jackstraw
from genespan.labels import with_symbols
from genespan.pca.decomposition import Components
from genespan.sampling import subsample


def main(job: Job) -> None:
    expression, components = read_h5ad(job.input.expression), load(job.input.model, Components)
    rank = min(read_json(job.input.rank)["rank"], len(components.names))
    some = expression.matrix.samples(subsample(len(expression.samples), job.params.seed))
    genes = expression.genes.index[components.centring.columns]
    write_table(
        job.output.significance,
        with_symbols(
            jackstraw(components.centring.array(some), genes, rank, job.params.seed),
            expression.genes,
        ),
    )


if __name__ == "__main__":
    run(main)
