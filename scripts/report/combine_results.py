from job import Job, run

from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.report.handover import anndata_slots
from genespan.results import Results
from genespan.workflow.plan import Plan


def main(job: Job) -> None:
    slots = anndata_slots(Results(job.folder), Plan(**job.params.plan))
    write_h5ad(job.output.combined, read_h5ad(job.input.expression), slots)


if __name__ == "__main__":
    run(main)
