from job import Job, run

from genespan.design import Design
from genespan.errors import listed
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import read_table, write_table
from genespan.log import log
from genespan.preprocess.quality import sample_quality
from genespan.preprocess.recipe import Recipe
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, fates = read_h5ad(job.input.expression), read_table(job.input.samples, "sample")
    design = Design(expression.samples, Roles(**job.params.roles))
    quality = sample_quality(expression, fates, load(job.input.recipe, Recipe), design)
    if quality["outlier"].any():
        log.info(f"Outliers, which are kept: {listed(quality.index[quality['outlier']])}.")
    write_table(job.output.quality, quality)


if __name__ == "__main__":
    run(main)
