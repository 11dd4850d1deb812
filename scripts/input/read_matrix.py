from dataclasses import replace

from job import Job, run

from genespan.account import keeping_account
from genespan.errors import concerning
from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.store import save
from genespan.files.tables import write_json
from genespan.log import log
from genespan.preprocess.profile import profile_matrix
from genespan.reading.gene_names import read_gene_names
from genespan.reading.matrices import read_matrix, record_repeats
from genespan.reading.options import MatrixOptions


def main(job: Job) -> None:
    options = MatrixOptions(**job.params.options, sheet=job.file("samples"))
    with keeping_account() as account:
        read = read_matrix(job.files("matrix"), options)
        with concerning(job.file("matrix")):
            record_repeats(read, options.values)
        if names := job.file("gene_names"):
            read = replace(read, genes=read_gene_names(names, read.genes))
    log.info(f"Read {len(read.genes):,} genes by {len(read.samples):,} samples.")
    write_h5ad(job.output.matrix, read)
    profile = profile_matrix(read_h5ad(job.output.matrix).matrix)
    save(job.output.profile, profile)
    notes = {"account": account, "warnings": job.warnings}
    write_json(job.output.summary, profile.summary(read.matrix.is_sparse) | notes)


if __name__ == "__main__":
    run(main)
