"""The gene panel, and the genes that are tied to each component."""

from pathlib import Path

from genespan.files.result import Result, table


class Genes(Result):
    panel = table("panel.tsv")
    curves = table("curves.tsv", "size")
    substitutes = table("substitutes.tsv")
    significance = table("significance.tsv")


def read(folder: Path) -> Genes:
    return Genes(folder)
