"""The layouts that counting programs write. Each gives None for a table that is not its own."""

import re
from dataclasses import dataclass, field, replace

from genespan.errors import InputError, listed
from genespan.names import column_position, header_key, one_line
from genespan.reading.header import Header, cell_kinds
from genespan.reading.layout import DESCRIBES_GENES, Layout
from genespan.reading.numbers import Cells
from genespan.reading.options import MatrixOptions
from genespan.reading.text import Row, Table, record_skipped, split_lines
from genespan.reading.vocabulary import ALIGNMENT, SYMBOLS, is_named, names_rows

HEADER_WITHIN = 10
FEATURECOUNTS = ["geneid", "chr", "start", "end", "strand", "length"]
STAR_COLUMNS = ["gene", "unstranded", "forward", "reverse"]
# The header of a sample that has to be named after its file; of several, with a number added.
UNNAMED = "count"


@dataclass(frozen=True)
class Quantifier:
    """A program that writes a file for each sample. Columns are given by their `header_key`.

    It is known by its `counts` and its `own` columns or, without those, its `abundance`.
    """

    ids: tuple[str, ...]
    counts: str
    abundance: str
    layers: dict[str, str] = field(default_factory=dict)
    own: tuple[str, ...] = ()

    def wrote(self, keys: set[str]) -> bool:
        return {self.counts, *(self.own or [self.abundance])} <= keys


GDC_LAYERS = {"forward": "strandedfirst", "reverse": "strandedsecond"}
QUANTIFIERS = {
    "RSEM": Quantifier(("transcriptid", "geneid"), "expectedcount", "tpm"),
    "salmon": Quantifier(("name",), "numreads", "tpm"),
    "kallisto": Quantifier(("targetid",), "estcounts", "tpm"),
    "GDC": Quantifier(
        ("geneid", "gene"), "unstranded", "tpmunstranded", GDC_LAYERS, tuple(GDC_LAYERS.values())
    ),
    "STAR": Quantifier(("gene",), "unstranded", "unstranded", own=("forward", "reverse")),
    # It writes no counts, and `values: counts` is refused when the numbers are seen.
    "StringTie": Quantifier(("geneid",), "tpm", "tpm", own=("coverage", "fpkm", "reference")),
}


def _header(table: Table, row: Row) -> Header:
    record_skipped((above for above in table.head if above.line < row.line), "a title or comment")
    return Header(list(map(one_line, row.trimmed)), row.line, len(row.cells))


def _symbols(names: list[str]) -> int | None:
    return next((c for c, name in enumerate(names) if is_named(name, SYMBOLS)), None)


def _one_sample(header: Header, program: str, options: MatrixOptions) -> Layout:
    quantifier, keys = QUANTIFIERS[program], list(map(header_key, header.names))
    ids = next((keys.index(key) for key in quantifier.ids if key in keys), 0)
    wanted = quantifier.counts
    if options.layer:
        wanted = quantifier.layers.get(options.layer.casefold(), options.layer)
    elif options.values == "abundance" and quantifier.abundance in keys:
        wanted = quantifier.abundance
    if (value := column_position(wanted, header.names)) < 0:
        raise InputError(
            f"{program} writes no column '{options.layer}'. Set `layer` to "
            f"{listed(header.names[keys.index(quantifier.counts) :])}, or leave it out."
        )
    symbols, reason = _symbols(header.names), f"'{header.names[value]}' holds {program}'s values"
    unused = {c: reason for c in range(len(keys)) if c not in (ids, value, symbols)}
    names = [UNNAMED if c == value else name for c, name in enumerate(header.names)]
    return Layout(replace(header, names=names), ids, [value], symbols, unused=unused)


def _headed_quantifier(table: Table, options: MatrixOptions) -> Layout | None:
    for row in table.head[:HEADER_WITHIN]:
        keys = set(map(header_key, row.cells[:100]))
        for program, quantifier in QUANTIFIERS.items():
            if quantifier.wrote(keys):
                return _one_sample(_header(table, row), program, options)
    return None


def _star(table: Table, options: MatrixOptions) -> Layout | None:
    first = table.head[0]
    if first.cells[0] != "N_unmapped" or len(first.trimmed) != len(STAR_COLUMNS):
        return None
    return _one_sample(Header(STAR_COLUMNS, first.line - 1, len(first.cells)), "STAR", options)


def _featurecounts(table: Table, options: MatrixOptions) -> Layout | None:
    """Six fixed columns, any that `--extraAttributes` asked for, and one for each alignment."""
    rows, fixed = table.head[:HEADER_WITHIN], len(FEATURECOUNTS)
    row = next((r for r in rows if list(map(header_key, r.cells[:fixed])) == FEATURECOUNTS), None)
    command = " ".join(rows[0].cells) if "Program:featureCounts" in rows[0].cells[0] else ""
    if row is None or not (command or ALIGNMENT.fullmatch(row.trimmed[-1])):
        return None  # an edited table, if it is one at all
    header = _header(table, row)
    asked = re.search(r'--extraAttributes"? "?([^" ]+)', command)
    attributes = asked[1].split(",") if asked else []
    _, words = cell_kinds([r for r in table.head if r.line > row.line], len(header.names))
    values = [
        c
        for c, name in enumerate(header.names[fixed:], start=fixed)
        if ALIGNMENT.fullmatch(name)
        or not (name in attributes or names_rows(name) or 2 * words[:, c].sum() > len(words))
    ]
    symbols = _symbols(header.names)
    unused = set(range(1, len(header.names))) - {symbols, *values}
    return Layout(header, 0, values, symbols, unused=dict.fromkeys(unused, DESCRIBES_GENES))


def _htseq(table: Table, options: MatrixOptions) -> Layout | None:
    """The id, any `--additional-attr`, and a count for each alignment.

    The summary rows at the end leave the attributes empty, which tells how many there are.
    """
    last_line = table.text[-100_000:].rstrip().rpartition("\n")[2]
    last = next(split_lines([last_line], table.delimiter), Row(0, [""]))
    first = table.head[0]
    if not last.cells[0].endswith("alignment_not_unique") or len(first.cells) != len(last.cells):
        return None
    width = len(last.cells)
    values = [c for c in range(1, width) if last.cells[c]]
    if not first.cells[0]:  # --with-header
        header = _header(table, first)
    elif Cells([first.cells[c] for c in values]).is_number.all() and not names_rows(first.cells[0]):
        numbered = [f"{UNNAMED} {k + 1}" for k in range(len(values))]
        names = [""] * (width - len(values)) + (numbered if len(values) > 1 else [UNNAMED])
        header = Header(names, first.line - 1, width)
    else:
        return None  # somebody added a header, and perhaps more

    attributes = range(1, min(values, default=1))
    body = [row.cells for row in table.head if len(row.cells) == width]
    # Of a name, a biotype and a number, the name is the one with the most distinct words.
    words = {c: Cells(list({cells[c] for cells in body})).is_word.sum() for c in attributes}
    symbols = max(attributes, key=words.__getitem__, default=None)
    unused = dict.fromkeys(set(attributes) - {symbols}, DESCRIBES_GENES)
    return Layout(header, 0, values, symbols, unused=unused)


def quantifier_layout(table: Table, options: MatrixOptions) -> Layout | None:
    for read in (_star, _featurecounts, _headed_quantifier, _htseq):
        if layout := read(table, options):
            return layout
    return None
