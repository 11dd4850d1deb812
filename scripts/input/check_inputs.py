from dataclasses import replace

from job import Job, run

from genespan.account import keeping_account
from genespan.checks import check_inputs
from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import read_json, write_json
from genespan.preprocess.profile import Profile
from genespan.preprocess.recipe import merge_repeats
from genespan.preprocess.transform import are_cells
from genespan.reading.given import Given
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import annotate
from genespan.roles import Roles


def main(job: Job) -> None:
    read, summary = read_h5ad(job.input.matrix), read_json(job.input.summary)
    sheet, roles = job.file("samples"), Roles(**job.params.roles)
    options = MatrixOptions(**job.params.options, sheet=sheet)
    profile, values = load(job.input.profile, Profile), job.params.options["values"]
    with keeping_account() as account:
        design = Design(annotate(read.samples, read.genes.index, sheet, roles), roles)
        given = Given(
            expression=merge_repeats(replace(read, samples=design.samples), values)[0],
            design=design,
            are_cells=are_cells(profile, values, job.params.normalisation),
            options=options,
            files={setting: job.files(setting) for setting in job.params.files},
            settings=job.params.settings,
        )
        check_inputs(given, job.params.stages)
    summary["account"] += account
    summary["warnings"] += job.warnings
    write_json(job.output.summary, summary)


if __name__ == "__main__":
    run(main)
