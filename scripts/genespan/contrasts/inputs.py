"""The contrasts against the sample annotations, and the values that they are fitted to."""

import numpy as np

from genespan.contrasts.comparison import check_contrast
from genespan.contrasts.settings import ContrastsSettings
from genespan.matrix import Expression
from genespan.preprocess.recipe import merge_repeats
from genespan.reading.given import Given


def check(given: Given) -> None:
    structure = given.design.structure(given.are_cells)
    for name, contrast in ContrastsSettings(given.settings["contrasts"]).named.items():
        check_contrast(name, contrast, given.design.samples, structure)


def uncorrected(read: Expression, preprocessed: Expression, values: str) -> Expression:
    """The values as they were read, of the samples that preprocessing kept and annotated."""
    merged, _ = merge_repeats(read, values)
    rows = np.flatnonzero(read.samples.index.isin(preprocessed.samples.index))
    return Expression(merged.matrix.samples(rows), preprocessed.samples, merged.genes)
