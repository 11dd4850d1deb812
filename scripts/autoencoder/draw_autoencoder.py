from pathlib import Path

from job import Job, run

from genespan.autoencoder.figures import autoencoder_figures
from genespan.autoencoder.result import Autoencoder
from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad


def main(job: Job) -> None:
    result, expression = Autoencoder(job.folder / "autoencoder"), read_h5ad(job.input.expression)
    widths = [int(Path(path).parent.name) for path in job.input.latent]
    figures = autoencoder_figures(result, widths, expression, job.params.seed)
    save_figures(job.output.figures, figures)


if __name__ == "__main__":
    run(main)
