from job import Job, run

from genespan.figures.components import association_map, centring, enrichment, scree
from genespan.figures.samples import embedding
from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_json, read_table
from genespan.labels import axis_labels, share_label


def main(job: Job) -> None:
    expression, associations = read_h5ad(job.input.expression), read_table(job.input.associations)
    shares = read_table(job.input.variance, "component")["variance_ratio"]
    share_of = share_label(int(expression.genes["highly_variable"].sum()), job.params.centre)
    scores = read_table(job.input.scores, "sample")
    figures = {
        "scree": scree(shares, read_json(job.input.rank)["rules"], share_of),
        "scores": embedding(
            scores,
            axis_labels(shares),
            f"Shares are of {share_of}",
            expression.samples,
            associations,
            job.params.seed,
        ),
        "centring": centring(read_table(job.input.centring, "component")),
        "associations": association_map(associations),
        "enrichment": enrichment(read_table(job.input.enrichment)),
    }
    save_figures(job.output.figures, figures)


if __name__ == "__main__":
    run(main)
