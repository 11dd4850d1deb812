import logging

from job import Job, run

from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.matrices import read_matrix
from genespan.files.results import write_json
from genespan.files.store import save
from genespan.preprocess.profile import profile_matrix


def main(job: Job) -> None:
    read = read_matrix(
        job.input.matrix, job.params["values"], job.params.layer, job.params.samples_in_rows
    )
    logging.info(f"Read {len(read.genes):,} genes by {len(read.samples):,} samples.")
    write_h5ad(job.output.matrix, read)
    profile = profile_matrix(read_h5ad(job.output.matrix).matrix)
    save(job.output.profile, profile)
    write_json(job.output.summary, profile.summary(read.matrix.is_sparse))


if __name__ == "__main__":
    run(main)
