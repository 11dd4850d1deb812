from job import Job, run

from genespan.design import Roles
from genespan.errors import concerning
from genespan.files.h5ad import write_h5ad
from genespan.files.results import read_table
from genespan.files.store import load
from genespan.preprocess.profile import check_values, profile_matrix
from genespan.preprocess.recipe import Recipe, treat_new_samples
from genespan.reading.matrices import read_matrix
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import match_sheet


def main(job: Job) -> None:
    recipe, roles = load(job.input.recipe, Recipe), Roles(**job.params.roles)
    sheet = job.file("samples")
    options = MatrixOptions(**job.params.options, sheet=sheet, is_companion=True)
    new = read_matrix(job.files("new_samples"), options)
    annotations = [new.samples]
    if roles.batch and sheet:
        annotations.insert(0, match_sheet(sheet, new.samples.index, roles).annotations)
    with concerning(job.file("new_samples")):
        check_values(profile_matrix(new.matrix), recipe.values, job.params.as_given)
        analysed = read_table(job.input.centring, "gene").index
        treated = treat_new_samples(new, recipe, analysed, roles.known_batches(annotations))
    write_h5ad(job.output.expression, treated)


if __name__ == "__main__":
    run(main)
