"""The genes that the config wants in the panel or out of it."""

from genespan.names import require_genes
from genespan.reading.given import Given


def check(given: Given) -> None:
    for key in ("include", "exclude"):
        problem = f"`genes.{key}` names genes that are not in the matrix"
        require_genes(given.settings[key], given.expression.genes, problem)
