"""The new samples' file, and the treatment that the training samples had."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from genespan.account import record
from genespan.errors import concerning
from genespan.matrix import Expression
from genespan.preprocess.profile import check_values, profile_matrix
from genespan.preprocess.recipe import Recipe, gene_sources, treat_new_samples
from genespan.reading.given import Given
from genespan.reading.lists import no_genes
from genespan.reading.matrices import read_matrix, record_repeats
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import match_sheet
from genespan.reading.text import Source
from genespan.roles import Roles


def read_new_samples(files: Sequence[str], options: MatrixOptions) -> Expression:
    return read_matrix(files, replace(options, is_companion=True))


def check(given: Given) -> None:
    files, genes = given.files["new_samples"], given.expression.genes
    new = read_new_samples(files, given.options)
    with concerning(files[0]):
        record_repeats(new, given.options.values)
        is_absent = gene_sources(genes, new.genes[~new.genes.index.duplicated()]) < 0
        if is_absent.all():
            raise no_genes(new.genes.index, genes)
        record("gene", genes.index[is_absent], "given its mean", "not in `new_samples`")


def treated(
    new: Expression,
    recipe: Recipe,
    analysed: pd.Index,
    roles: Roles,
    sheet: Source | None,
    has_equations: bool,
) -> Expression:
    """A new sample's batch comes from the sheet, or else from its own annotations."""
    check_values(profile_matrix(new.matrix), recipe.values, has_equations)
    annotations = [new.samples]
    if roles.batch and sheet is not None:
        annotations.insert(0, match_sheet(sheet, new.samples.index, roles).annotations)
    return treat_new_samples(new, recipe, analysed, roles.known_batches(annotations))
