import numpy as np
import pandas as pd
from job import Job, run

from genespan.design import Roles, holdout_groups
from genespan.files.h5ad import read_h5ad
from genespan.files.results import write_table
from genespan.genes.panel import PanelSettings, find_panel
from genespan.labels import with_symbols
from genespan.names import require_genes
from genespan.sampling import subsample


def main(job: Job) -> None:
    expression, chosen, seed = read_h5ad(job.input.expression), job.params.settings, job.params.seed

    def named(key: str) -> np.ndarray:
        problem = f"`genes.{key}` names genes that are not in the matrix, or were dropped"
        return pd.unique(require_genes(chosen[key], expression.genes, problem))

    settings = PanelSettings(
        chosen["panel_size"],
        job.params.top_genes,
        job.params.scale,
        named("include"),
        named("exclude"),
    )
    rows = subsample(len(expression.samples), seed)
    groups = holdout_groups(expression.samples, Roles(**job.params.roles))[rows]
    panel = find_panel(expression.matrix.samples(rows), expression.genes, groups, settings, seed)
    write_table(job.output.panel, panel.genes)
    write_table(job.output.curves, panel.curves)
    write_table(job.output.substitutes, with_symbols(panel.substitutes, expression.genes))


if __name__ == "__main__":
    run(main)
