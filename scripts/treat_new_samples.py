from job import Job, run

from genespan.design import Roles
from genespan.errors import concerning
from genespan.files.h5ad import write_h5ad
from genespan.files.matrices import read_matrix
from genespan.files.results import read_table
from genespan.files.sheet import match_sheet
from genespan.files.store import load
from genespan.preprocess.profile import check_values, profile_matrix
from genespan.preprocess.recipe import Recipe, treat_new_samples


def main(job: Job) -> None:
    recipe, roles = load(job.input.recipe, Recipe), Roles(**job.params.roles)
    new = read_matrix(job.input.matrix, recipe.values, job.params.layer, job.params.samples_in_rows)
    annotations = [new.samples]
    if roles.batch and job.input.sheet:
        annotations.insert(0, match_sheet(job.input.sheet, new.samples.index)[0])
    with concerning(job.input.matrix[0]):
        check_values(profile_matrix(new.matrix), recipe.values, job.params.as_given)
        analysed = read_table(job.input.centring, "gene").index
        treated = treat_new_samples(new, recipe, analysed, roles.known_batches(annotations))
    write_h5ad(job.output.expression, treated)


if __name__ == "__main__":
    run(main)
