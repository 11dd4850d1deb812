"""Symbols for a matrix's ids, from a table or from a GTF."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from genespan.account import record
from genespan.errors import InputError, concerning, with_nearest
from genespan.names import gene_key
from genespan.reading.layout import NO_NAME, gene_table
from genespan.reading.lists import read_list
from genespan.reading.numbers import Cells
from genespan.reading.text import Source
from genespan.reading.vocabulary import ENSEMBL_GENE, GENES, SYMBOLS, TRANSCRIPT, is_named

ANNOTATION_SUFFIXES = {".gtf", ".gff", ".gff3"}
GTF_COLUMNS = list(map(str, range(9)))
NAME_ATTRIBUTES = ("gene_name", "gene_symbol", "gene", "Name")


def _attribute(attributes: pa.Array, name: str) -> pa.Array:
    pattern = rf'(?:^|;) *{name}[ =]"?(?P<value>[^";]+)'
    return pc.struct_field(pc.extract_regex(attributes, pattern), "value")


def _annotation_pairs(path: str | Path) -> Iterator[pd.DataFrame]:
    """Ids of genes and transcripts with their gene's name, a piece of the file at a time."""
    reader = pyarrow.csv.open_csv(
        path,
        pyarrow.csv.ReadOptions(column_names=GTF_COLUMNS, block_size=2**24),
        pyarrow.csv.ParseOptions(
            delimiter="\t", quote_char=False, invalid_row_handler=lambda _: "skip"
        ),
        pyarrow.csv.ConvertOptions(include_columns=["2", "8"], column_types={"8": pa.string()}),
    )
    for piece in reader:
        # Exons repeat what their gene and transcript say, and are nine lines in ten.
        is_parent = pc.match_substring_regex(piece["2"], "gene|transcript")
        attributes = piece["8"].filter(is_parent) if is_parent.true_count else piece["8"]
        symbols = pc.coalesce(*(_attribute(attributes, name) for name in NAME_ATTRIBUTES))
        for key in ("gene_id", "transcript_id"):
            pairs = pa.table({"id": _attribute(attributes, key), "symbol": symbols})
            yield pairs.drop_null().to_pandas().drop_duplicates("id")


def _from_annotation(path: str | Path) -> pd.DataFrame:
    try:
        pieces = list(_annotation_pairs(path))
    except (pa.ArrowInvalid, OSError) as error:
        raise InputError(f"this is not a whole GTF file ({error}). Copy it again.") from error
    if not any(map(len, pieces)):
        raise InputError("no line has both a gene_id and a gene_name. Use a GTF that does.")
    return pd.concat(pieces)


def _from_table(source: Source, ids: pd.Index) -> pd.DataFrame:
    """The column that holds the most of the ids, and the one that holds their symbols."""
    cells, keys = read_list(source), set(ids.map(gene_key))
    headed = [
        column
        for pattern in (SYMBOLS, GENES)
        for column, top in cells.head(5).items()
        if any(is_named(cell, pattern) for cell in top)
    ]
    found = {c: len(keys.intersection(map(gene_key, column))) for c, column in cells.items()}
    id_column = max(found, key=lambda c: (found[c], c not in headed))
    others = [c for c in cells if c != id_column]
    if not others:
        raise InputError("a table of gene names needs two columns: id and symbol.")

    def distinct_names(column: int) -> int:
        names = pd.Series(cells[column].unique())
        is_id = names.str.fullmatch(ENSEMBL_GENE) | names.str.fullmatch(TRANSCRIPT)
        return int(np.sum(Cells(names).is_word & ~is_id & ~names.str.contains("[ :]")))

    symbols = next((c for c in headed if c != id_column), max(others, key=distinct_names))
    return pd.DataFrame({"id": cells[id_column], "symbol": cells[symbols]})


def with_names(genes: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """The genes with the `symbol` of their `id` in `pairs`, or else the one that they had."""
    pairs = pairs[~pairs["symbol"].isin(NO_NAME)]
    symbols = pd.Series(np.nan, index=genes.index, dtype=object)
    for key in (str, gene_key):
        known = pairs["symbol"].set_axis(pairs["id"].map(key))
        found = known[~known.index.duplicated()].reindex(genes.index.map(key)).to_numpy()
        symbols = symbols.where(symbols.notna(), found)
    if symbols.isna().all():
        raise InputError(
            f"no id of the matrix has a name here: {with_nearest(genes.index, pairs['id'])}. "
            "Point `gene_names` at the annotation that the matrix was counted against."
        )
    is_bare = symbols.isna() & (genes["symbol"] == genes.index)
    record("gene", genes.index[is_bare], "left without a symbol", "`gene_names` has none")
    return gene_table(genes.index, symbols.where(symbols.notna(), genes["symbol"].to_numpy()))


def read_gene_names(source: Source, genes: pd.DataFrame) -> pd.DataFrame:
    with concerning(source):
        if isinstance(source, str | Path) and ANNOTATION_SUFFIXES & set(
            Path(str(source).lower()).suffixes
        ):
            pairs = _from_annotation(source)
        else:
            pairs = _from_table(source, genes.index)
        return with_names(genes, pairs)
