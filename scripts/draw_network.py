from job import Job, run

from genespan.figures.network import hub_sizes, hub_targets, precision_recall
from genespan.figures.style import save_figures
from genespan.files.results import read_json, read_table
from genespan.labels import gene_labels


def main(job: Job) -> None:
    hubs, labels = (
        read_table(job.input.hubs, "gene"),
        gene_labels(read_table(job.input.genes, "gene")),
    )
    known = read_json(job.input.metrics).get("known_network")
    figures = {
        "network": hub_targets(read_table(job.input.edges), hubs, labels),
        "hubs": hub_sizes(hubs, labels),
        "precision_recall": precision_recall(read_table(job.input.curves), known)
        if known
        else None,
    }
    save_figures(job.output.figures, figures)


if __name__ == "__main__":
    run(main)
