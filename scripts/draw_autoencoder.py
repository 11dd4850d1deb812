from job import Job, run

from genespan.figures.autoencoder import against_pca, latent_features, loss_curves
from genespan.figures.samples import embedding
from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_table
from genespan.labels import share_label


def main(job: Job) -> None:
    expression = read_h5ad(job.input.expression)
    share_of = share_label(int(expression.genes["highly_variable"].sum()))
    figures = {
        "against_pca": against_pca(read_table(job.input.comparison), share_of),
        "loss_curves": loss_curves(read_table(job.input.losses)),
    }
    for paths in zip(job.input.latent, job.input.features, job.input.associations, strict=True):
        codes, features, associations = read_table(paths[0], "sample"), *map(read_table, paths[1:])
        width = codes.shape[1]
        figures[f"latent_{width}"] = embedding(
            codes,
            list(codes.columns),
            f"Code of width {width}",
            expression.samples,
            associations,
            job.params.seed,
        )
        figures[f"features_{width}"] = latent_features(features, width)
    save_figures(job.output.figures, figures)


if __name__ == "__main__":
    run(main)
