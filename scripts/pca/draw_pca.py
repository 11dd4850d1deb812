from job import Job, run

from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad
from genespan.pca.figures import pca_figures
from genespan.pca.result import Pca
from genespan.pca.settings import PcaSettings


def main(job: Job) -> None:
    expression, settings = read_h5ad(job.input.expression), PcaSettings(**job.params.settings)
    save_figures(job.output.figures, pca_figures(Pca(job.folder / "pca"), expression, settings))


if __name__ == "__main__":
    run(main)
