"""Every other file of a dataset, read against its matrix before any long step."""

from collections.abc import Iterable

from genespan.account import record
from genespan.associations import SET_SIZES
from genespan.errors import concerning
from genespan.reading.gene_sets import read_gene_sets
from genespan.reading.given import Given
from genespan.stages import STAGES


def check_inputs(given: Given, stages: Iterable[str]) -> None:
    """Refuse what cannot serve the `stages`, and account for what the files have to spare."""
    for path in given.files["gene_sets"]:
        sets = read_gene_sets(path, given.expression.genes)
        with concerning(path):
            small = (name for name, members in sets.items() if len(members) < SET_SIZES[0])
            record("gene set", small, "not tested", f"under {SET_SIZES[0]} genes of the matrix")
    for name in stages:
        STAGES[name].module("inputs").check(given)
