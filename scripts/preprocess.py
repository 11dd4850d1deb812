from dataclasses import replace

from job import Job, run, versions

from genespan.design import Roles
from genespan.errors import concerning
from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.results import write_json, write_table
from genespan.files.store import load, save
from genespan.preprocess.pipeline import preprocess
from genespan.preprocess.profile import Profile, check_values
from genespan.reading.sheet import annotate


def main(job: Job) -> None:
    read, profile = read_h5ad(job.input.matrix), load(job.input.profile, Profile)
    roles, values = Roles(**job.params.roles), job.params["values"]
    with concerning(job.params.source):
        check_values(profile, values, job.params.as_given)
        samples = annotate(read.samples, read.genes.index, job.file("samples"), roles)
        done = preprocess(
            replace(read, samples=samples), profile, roles, values, **job.params.settings
        )
    write_h5ad(job.output.expression, done.expression)
    save(job.output.recipe, done.recipe)
    write_table(job.output.samples, done.sample_fates)
    write_table(job.output.genes, done.gene_fates)
    used = versions("numpy", "scipy", "pandas", "numba", "anndata")
    write_json(
        job.output.summary, done.summary(roles) | {"warnings": job.warnings, "versions": used}
    )


if __name__ == "__main__":
    run(main)
