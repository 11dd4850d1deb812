from job import Job, run

from genespan.contrasts.figures import volcano
from genespan.contrasts.settings import Contrast
from genespan.figures.style import save_figures
from genespan.files.tables import read_table
from genespan.labels import gene_labels


def main(job: Job) -> None:
    genes, contrast = read_table(job.input.genes), Contrast(**job.params.contrast)
    figure = volcano(genes, gene_labels(genes.set_index("gene")), str(contrast))
    save_figures(job.output.figures, {"volcano": figure})


if __name__ == "__main__":
    run(main)
