from job import Job, run

from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad
from genespan.genes.figures import panel_figures
from genespan.genes.result import Genes


def main(job: Job) -> None:
    genes, expression = Genes(job.folder / "genes"), read_h5ad(job.input.expression)
    save_figures(job.output.figures, panel_figures(genes, expression, job.params.seed))


if __name__ == "__main__":
    run(main)
