from job import Job, run

from genespan.account import keeping_account
from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load, save
from genespan.files.tables import write_json
from genespan.network.inputs import NetworkInputs, equations_of
from genespan.preprocess.recipe import Recipe
from genespan.reading.options import MatrixOptions
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, recipe = read_h5ad(job.input.expression), load(job.input.recipe, Recipe)
    design = Design(expression.samples, Roles(**job.params.roles))
    inputs = NetworkInputs(job.file("rates"), job.file("stimuli"), job.file("regulators"))
    options = MatrixOptions(**job.params.options)
    with keeping_account() as account:
        equations = equations_of(expression, recipe, design, inputs, options, job.params.seed)
    save(job.output.equations, equations)
    notes = {"account": account, "warnings": job.warnings}
    write_json(job.output.summary, equations.summary() | notes)


if __name__ == "__main__":
    run(main)
