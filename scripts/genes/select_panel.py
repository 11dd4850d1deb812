from job import Job, run

from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import write_table
from genespan.genes.panel import panel_of
from genespan.genes.settings import GenesSettings
from genespan.roles import Roles


def main(job: Job) -> None:
    expression = read_h5ad(job.input.expression)
    design = Design(expression.samples, Roles(**job.params.roles))
    panel = panel_of(expression, design, GenesSettings(**job.params.settings))
    write_table(job.output.panel, panel.genes)
    write_table(job.output.curves, panel.curves)
    write_table(job.output.substitutes, panel.substitutes)


if __name__ == "__main__":
    run(main)
