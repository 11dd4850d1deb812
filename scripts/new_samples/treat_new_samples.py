from job import Job, run

from genespan.errors import concerning
from genespan.files.h5ad import write_h5ad
from genespan.files.store import load
from genespan.files.tables import read_table
from genespan.new_samples.inputs import read_new_samples, treated
from genespan.preprocess.recipe import Recipe
from genespan.reading.options import MatrixOptions
from genespan.roles import Roles


def main(job: Job) -> None:
    recipe, sheet = load(job.input.recipe, Recipe), job.file("samples")
    analysed, roles = read_table(job.input.centring, "gene").index, Roles(**job.params.roles)
    new = read_new_samples(
        job.files("new_samples"), MatrixOptions(**job.params.options, sheet=sheet)
    )
    with concerning(job.file("new_samples")):
        new = treated(new, recipe, analysed, roles, sheet, job.params.has_equations)
    write_h5ad(job.output.expression, new)


if __name__ == "__main__":
    run(main)
