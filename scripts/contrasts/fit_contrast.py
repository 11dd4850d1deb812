from dataclasses import asdict

from job import Job, run

from genespan.contrasts.fitting import fit_contrast
from genespan.contrasts.inputs import uncorrected
from genespan.contrasts.settings import Contrast
from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.tables import read_json, write_json, write_table
from genespan.reading.gene_sets import read_gene_sets
from genespan.roles import Roles


def main(job: Job) -> None:
    kind, contrast = job.params.kind, Contrast(**job.params.contrast)
    expression = uncorrected(read_h5ad(job.input.matrix), read_h5ad(job.input.expression), kind)
    design = Design(expression.samples, Roles(**job.params.roles))
    structure = design.structure(read_json(job.input.summary)["are_cells"])
    sets = read_gene_sets(job.file("gene_sets"), expression.genes)
    result = fit_contrast(job.wildcards.contrast, contrast, expression, structure, kind, sets)
    write_table(job.output.genes, result.genes)
    write_table(job.output.enrichment, result.enrichment)
    write_json(job.output.summary, asdict(result.summary))


if __name__ == "__main__":
    run(main)
