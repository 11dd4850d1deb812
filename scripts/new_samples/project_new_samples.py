from job import Job, run

from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import load
from genespan.files.tables import read_json, write_table
from genespan.new_samples.projection import place_on_components
from genespan.pca.decomposition import Components
from genespan.roles import Roles


def main(job: Job) -> None:
    new, training = read_h5ad(job.input.new), read_h5ad(job.input.expression)
    design = Design(training.samples, Roles(**job.params.roles))
    components, rank = load(job.input.model, Components), read_json(job.input.rank)["rank"]
    placed = place_on_components(new, training.matrix, design, components, rank, job.params.seed)
    write_table(job.output.scores, placed.scores)
    write_table(job.output.fit, placed.fit)


if __name__ == "__main__":
    run(main)
