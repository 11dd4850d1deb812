from dataclasses import replace

from job import Job, run

from genespan.account import keeping_account
from genespan.design import Roles
from genespan.errors import concerning
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_json, write_json
from genespan.network.experiment import read_experiment
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import annotate
from genespan.reading.side_files import check_side_files
from genespan.workflow.plan import Shape, step_obstacle


def main(job: Job) -> None:
    read, summary = read_h5ad(job.input.matrix), read_json(job.input.summary)
    dataset, sheet = job.params.dataset, job.file("samples")
    roles, options = Roles(**dataset["design"]), MatrixOptions(**job.params.options, sheet=sheet)
    with keeping_account() as account:
        read = replace(read, samples=annotate(read.samples, read.genes.index, sheet, roles))
        if dataset["has_network"] and not step_obstacle("network", dataset, Shape.of(summary)):
            with concerning(sheet):
                read_experiment(read.samples, roles, read.genes[~read.genes.index.duplicated()])
        check_side_files(read, {key: job.files(key) for key in job.params.files}, options)
    summary["account"] += account
    summary["warnings"] += job.warnings
    write_json(job.output.summary, summary)


if __name__ == "__main__":
    run(main)
