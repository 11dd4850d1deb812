from dataclasses import replace

from job import Job, run

from genespan.account import keeping_account
from genespan.design import Roles, holdout_groups
from genespan.errors import concerning
from genespan.files.h5ad import read_h5ad
from genespan.files.results import write_json
from genespan.files.store import load, save
from genespan.network.equations import build_equations
from genespan.network.experiment import read_experiment
from genespan.preprocess.recipe import Recipe
from genespan.reading.lists import read_regulators
from genespan.reading.matrices import read_companion
from genespan.reading.options import MatrixOptions


def main(job: Job) -> None:
    expression, recipe = read_h5ad(job.input.expression), load(job.input.recipe, Recipe)
    roles, is_abundance = Roles(**job.params.roles), recipe.values == "abundance"
    with concerning(job.params.sheet):
        # A knocked-out gene may have been dropped as constant, and is still a valid target.
        experiment = read_experiment(expression.samples, roles, recipe.genes)
    options = MatrixOptions(**job.params.options)
    rates, stimuli = (
        read_companion(path, key, expression, options) if (path := job.file(key)) else None
        for key in ("rates", "stimuli")
    )
    listed = job.file("regulators")
    with keeping_account() as account:
        equations = build_equations(
            recipe.transform.undo_abundance(expression.matrix)
            if is_abundance
            else expression.matrix,
            expression.genes,
            replace(experiment, push=experiment.push[:, recipe.kept]),
            holdout_groups(expression.samples, roles),
            regulators=read_regulators(listed, recipe.genes) if listed else None,
            rates=rates,
            stimuli=stimuli,
            is_abundance=is_abundance,
            seed=job.params.seed,
        )
    save(job.output.equations, equations)
    write_json(
        job.output.summary, equations.summary() | {"account": account, "warnings": job.warnings}
    )


if __name__ == "__main__":
    run(main)
