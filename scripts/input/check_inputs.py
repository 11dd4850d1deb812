from dataclasses import replace

from job import Job, run

from genespan.account import keeping_account
from genespan.checks import check_inputs
from genespan.design import Design, Roles
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_json, write_json
from genespan.preprocess.recipe import merge_repeats
from genespan.reading.given import Given
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import annotate


def main(job: Job) -> None:
    read, summary = read_h5ad(job.input.matrix), read_json(job.input.summary)
    sheet, roles = job.file("samples"), Roles(**job.params.roles)
    options = MatrixOptions(**job.params.options, sheet=sheet)
    files = {setting: job.files(setting) for setting in job.params.files}
    with keeping_account() as account:
        design = Design(annotate(read.samples, read.genes.index, sheet, roles), roles)
        merged, _ = merge_repeats(replace(read, samples=design.samples), options.values)
        check_inputs(Given(merged, design, options, files, job.params.settings), job.params.stages)
    summary["account"] += account
    summary["warnings"] += job.warnings
    write_json(job.output.summary, summary)


if __name__ == "__main__":
    run(main)
