from job import Job, run

from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.results import read_table
from genespan.files.store import load
from genespan.pca.decomposition import Components
from genespan.report.scanpy_slots import scanpy_slots


def main(job: Job) -> None:
    expression = read_h5ad(job.input.expression)
    components = load(job.input.model[0], Components) if job.input.model else None
    scores = read_table(job.input.scores[0], "sample") if job.input.scores else None
    codes = [read_table(path, "sample") for path in job.input.latent]
    write_h5ad(
        job.output.combined,
        expression,
        scanpy_slots(len(expression.genes), components, scores, codes),
    )


if __name__ == "__main__":
    run(main)
