import pandas as pd
from job import Job, run

from genespan.centre import Centring
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_table, write_table
from genespan.files.store import save
from genespan.labels import with_symbols
from genespan.pca.decomposition import decompose


def main(job: Job) -> None:
    expression, baselines = read_h5ad(job.input.expression), read_table(job.input.centring, "gene")
    centring = Centring.from_table(baselines, expression.genes.index, job.params.centre)
    matrix = expression.matrix.genes(centring.columns).kept_if_small()
    components = decompose(matrix, centring, job.params.components)
    names = components.names
    variance = {
        "singular_value": components.singular_values,
        "variance_ratio": components.variance_ratio,
    }
    write_table(job.output.variance, pd.DataFrame(variance, names))
    write_table(
        job.output.scores, pd.DataFrame(components.scores(matrix), expression.samples.index, names)
    )
    write_table(
        job.output.loadings,
        with_symbols(pd.DataFrame(components.loadings, baselines.index, names), expression.genes),
    )
    save(job.output.model, components)


if __name__ == "__main__":
    run(main)
