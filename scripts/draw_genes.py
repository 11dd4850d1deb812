from job import Job, run

from genespan.figures.genes import MOST_HEATMAP_SAMPLES, panel_curve, panel_heatmap
from genespan.figures.style import save_figures
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_table
from genespan.labels import share_label
from genespan.sampling import subsample


def main(job: Job) -> None:
    expression, panel = read_h5ad(job.input.expression), read_table(job.input.panel)
    rows = subsample(len(expression.samples), job.params.seed, MOST_HEATMAP_SAMPLES)
    values = expression.matrix.samples(rows).genes(
        expression.genes.index.get_indexer(panel["gene"])
    )
    share_of = share_label(int(expression.genes["highly_variable"].sum()))
    figures = {
        "panel_curve": panel_curve(read_table(job.input.curves, "size"), share_of),
        "panel_heatmap": panel_heatmap(
            values.to_array(),
            panel["symbol"],
            expression.samples.index[rows],
            len(expression.samples),
        ),
    }
    save_figures(job.output.figures, figures)


if __name__ == "__main__":
    run(main)
