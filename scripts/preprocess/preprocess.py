from dataclasses import replace

from job import Job, run, versions

from genespan.account import keeping_account
from genespan.errors import concerning
from genespan.files.h5ad import read_h5ad, write_h5ad
from genespan.files.store import load, save
from genespan.files.tables import write_json, write_table
from genespan.preprocess.pipeline import preprocess
from genespan.preprocess.profile import Profile
from genespan.preprocess.settings import PreprocessSettings
from genespan.reading.sheet import annotate
from genespan.roles import Roles


def main(job: Job) -> None:
    read, profile = read_h5ad(job.input.matrix), load(job.input.profile, Profile)
    roles, settings = Roles(**job.params.roles), PreprocessSettings(**job.params.settings)
    samples = annotate(read.samples, read.genes.index, job.file("samples"), roles)
    with concerning(job.params.source), keeping_account() as account:
        done = preprocess(replace(read, samples=samples), profile, roles, settings)
    write_h5ad(job.output.expression, done.expression)
    save(job.output.recipe, done.recipe)
    write_table(job.output.samples, done.sample_fates)
    write_table(job.output.genes, done.gene_fates)
    used = versions("numpy", "scipy", "pandas", "numba", "anndata")
    notes = {"account": account, "warnings": job.warnings, "versions": used}
    write_json(job.output.summary, done.summary() | notes)


if __name__ == "__main__":
    run(main)
