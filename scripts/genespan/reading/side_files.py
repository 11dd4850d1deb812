"""Every other file of a dataset, read against its matrix before any long step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from genespan.account import record
from genespan.associations import SET_SIZES
from genespan.errors import concerning
from genespan.matrix import Expression
from genespan.preprocess.recipe import gene_sources
from genespan.reading.gene_sets import read_gene_sets
from genespan.reading.lists import no_genes, read_regulators
from genespan.reading.matrices import read_companion, read_matrix, record_repeats
from genespan.reading.networks import read_known_network
from genespan.reading.options import MatrixOptions


def check_side_files(
    read: Expression, files: Mapping[str, Sequence[str]], options: MatrixOptions
) -> None:
    """Refuse a file that cannot serve, and account for what the others have to spare.

    `files` has the paths of each setting.
    """
    genes = read.genes[~read.genes.index.duplicated()]
    for path in files["regulators"]:
        read_regulators(path, genes)
    for path in files["known_network"]:
        read_known_network(path, genes)
    for path in files["gene_sets"]:
        sets = read_gene_sets(path, genes)
        with concerning(path):
            small = (name for name, members in sets.items() if len(members) < SET_SIZES[0])
            record("gene set", small, "not tested", f"under {SET_SIZES[0]} genes of the matrix")
    for setting in ("rates", "stimuli"):
        for path in files[setting]:
            read_companion(path, setting, read, options)
    if paths := files["new_samples"]:
        new = read_matrix(paths, replace(options, is_companion=True))
        with concerning(paths[0]):
            record_repeats(new, options.values)
            is_absent = gene_sources(genes, new.genes[~new.genes.index.duplicated()]) < 0
            if is_absent.all():
                raise no_genes(new.genes.index, genes)
            record("gene", genes.index[is_absent], "given its mean", "not in `new_samples`")
