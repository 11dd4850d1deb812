from dataclasses import asdict

from job import Job, run

from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import write_json, write_table
from genespan.pca.decomposition import Components
from genespan.pca.rank import choose_rank
from genespan.roles import Roles


def main(job: Job) -> None:
    expression, components = read_h5ad(job.input.expression), load(job.input.model, Components)
    design = Design(expression.samples, Roles(**job.params.roles))
    choice = choose_rank(expression.matrix, components.centring, design, job.params.seed)
    write_json(job.output.rank, asdict(choice.rank))
    write_table(job.output.errors, choice.reconstruction)


if __name__ == "__main__":
    run(main)
