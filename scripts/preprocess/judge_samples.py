from job import Job, run

from genespan.errors import listed
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_table, write_table
from genespan.log import log
from genespan.preprocess.quality import sample_quality


def main(job: Job) -> None:
    expression, fates = read_h5ad(job.input.expression), read_table(job.input.samples, "sample")
    quality = sample_quality(expression, fates, job.params["values"] == "counts")
    if quality["outlier"].any():
        log.info(f"Outliers, which are kept: {listed(quality.index[quality['outlier']])}.")
    write_table(job.output.quality, quality)


if __name__ == "__main__":
    run(main)
