"""Where a matrix stands in a table: its header, its names, its annotations and its numbers."""

import logging
import re
from collections import Counter
from dataclasses import dataclass

from genespan.errors import InputError, listed
from genespan.files.numbers import is_missing, is_number
from genespan.files.text import Row, header_key

ID_HEADERS = re.compile(
    r"(ensembl|gene|feature|probe(set)?|transcript|target|tracking|sample|cell)?(gene)?ids?"
    r"|(gene|feature|probe(set)?|transcript|sample|cell|barcode)s?|idref|name|ensembl|orf|rownames?"
)
SYMBOL_HEADERS = re.compile(
    r"(hugo|hgnc|mgi|gene|prgene|external)?(gene)?symbols?|(external)?gene(short)?names?|featurename"
)
NUMERIC_ANNOTATIONS = re.compile(
    r"(gene|exon|transcript|feature|eff|effective|merged)?(length|len|width)(bp|kb)?|strand"
    r"|(gene|tx|transcript)?(start|end|stop)(position|bp)?|chr|chrom|chromosome(name)?|seqnames?"
    r"|(ncbi|pr)?(entrez)?(gene)?id|entrez(gene)?|gc(content)?|gweight|basemean|(row)?(total|sum)"
)
STAR_COLUMNS = ["gene", "unstranded", "forward", "reverse"]


@dataclass(frozen=True)
class Layout:
    """Data rows come after `last_header_line` and have `width` cells."""

    header: list[str]
    last_header_line: int
    width: int
    names: int
    annotations: list[int]
    values: list[int]


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(i for i, cell in enumerate(cells) if cell) + 1]


def _numeric_columns(body: list[Row], width: int) -> list[int]:
    def is_numeric(column: int) -> bool:
        present = [row.cells[column] for row in body if not is_missing(row.cells[column])]
        return 2 * sum(map(is_number, present)) > len(present) or not present

    return [column for column in range(width) if is_numeric(column)]


def _header_of_numbers(row: Row, used: int) -> list[str] | None:
    """The header of a table whose first row is numeric too; None where that row is data."""
    cells = _trimmed(row.cells)
    key = header_key(cells[0])
    if not key or len(cells) < used or ID_HEADERS.fullmatch(key) or SYMBOL_HEADERS.fullmatch(key):
        return cells
    if used == 2 or (used == 4 and cells[0] == "N_unmapped"):
        return None
    raise InputError(
        f"line {row.line} starts with '{cells[0]}' and holds numbers, so there seems to be no "
        "header. Add a row of sample names or, if these are the names, call the first cell 'gene'."
    )


def _find_header(head: list[Row], numeric: list[int], used: int) -> tuple[list[str], int]:
    """The names of the columns, and the last line before the data."""

    def is_data(row: Row) -> bool:
        cells = [row.cells[column] for column in numeric if column < len(row.cells)]
        words = sum(not is_number(cell) and not is_missing(cell) for cell in cells)
        wide = len(row.cells) >= used - 1 and (row.filled > 2 or row.filled >= used)
        return wide and not row.is_comment and 2 * words < len(cells)

    first = next((i for i, row in enumerate(head) if is_data(row)), len(head))
    above = [row for row in head[:first] if len(_trimmed(row.cells)) >= max(used - 1, 1)]
    above = [row for row in above if not row.is_comment or row.filled >= max(used - 1, 2)]
    # A lone cell above two columns is a title, unless R wrote it as a sample's name.
    above = [row for row in above if row.filled > 1 or " " not in "".join(row.cells)]
    if above:
        # Of several header rows, the names are the one that repeats itself least.
        row = max(reversed(above), key=lambda row: (not row.is_comment, len(set(row.cells[1:]))))
        unmeasured = [later for later in head[:first] if later.line > row.line]
        words = [r for r in unmeasured if not all(map(is_missing, r.cells[1:]))]
        if words:
            skipped = listed(each.cells[0] for each in words)
            logging.warning(f"Rows of text under the header are not read as genes: {skipped}.")
        return _trimmed(row.cells), (words[-1] if words else row).line
    if first == len(head):
        raise InputError("no header and rows of numbers were found. Is this the matrix?")
    header = _header_of_numbers(head[first], used)
    if header is None:
        return STAR_COLUMNS if used == 4 else ["gene", "count"], head[first].line - 1
    return header, head[first].line


def _name_column(header: list[str], text: list[int], body: list[Row], filled: list[int]) -> int:
    first = filled[0]
    labels = [row.cells[first] for row in body]
    counts_rows = all(map(str.isdigit, labels)) and int(labels[-1]) - int(labels[0]) < len(body) + 5
    key = header_key(header[first])
    if first in text and not key:
        return first
    for pattern in (ID_HEADERS, SYMBOL_HEADERS):
        for column in (first, *text):
            is_row_number = column == first and counts_rows and text
            if pattern.fullmatch(header_key(header[column])) and not is_row_number:
                return column
    is_id = not counts_rows and all(map(str.isdigit, labels)) and len(set(labels)) == len(labels)
    if first in text or (is_id and not key) or not text:
        return first
    return text[0]


def find_layout(head: list[Row]) -> Layout:
    content = [row for row in head if not row.is_comment and row.filled > 1]
    if not content:
        raise InputError(
            "no row has a name and a number. Separate the columns by tabs, commas or semicolons."
        )
    width = Counter(len(row.cells) for row in reversed(content)).most_common(1)[0][0]
    body = [row for row in content if len(row.cells) == width]
    later = body[len(body) // 2 :]
    used = max(len(_trimmed(row.cells)) for row in body)
    numeric = _numeric_columns(later, used)
    measured = [column for column in numeric if any(row.cells[column] for row in later)]
    header, last_line = _find_header(head, measured[1:] if 0 in measured else measured, used)
    key = header_key(header[0])
    if len(header) == used - 1 and key and not ID_HEADERS.fullmatch(key):
        header = ["", *header]  # R leaves out the header of the row names
    if not used <= len(header) <= width:
        raise InputError(
            f"the header (up to line {last_line}) names {len(header)} columns, but the rows below "
            f"it have {used}. Give every column a name."
        )
    body = [row for row in body if row.line > last_line]
    if not body:
        raise InputError("the table has a header but no rows. Is this the matrix?")
    filled = [c for c in range(len(header)) if header[c] or any(row.cells[c] for row in body)]
    numeric = _numeric_columns(body, len(header))
    text = sorted(set(filled) - set(numeric))
    names = _name_column(header, text, body, filled)

    def is_sample(column: int) -> bool:
        key = header_key(header[column])
        known = NUMERIC_ANNOTATIONS.fullmatch(key) or SYMBOL_HEADERS.fullmatch(key)
        is_row_number = column < names and key in ("", "x", "index", "no", "row", "unnamed0")
        return not (known or is_row_number or key in ("description", "notes", "comment"))

    values = [c for c in sorted(set(filled) & set(numeric) - {names}) if is_sample(c)]
    if not values:
        raise InputError("no column holds expression values. Is this the matrix?")
    annotations = sorted(set(filled) - {names, *values})
    return Layout(header, last_line, width, names, annotations, values)
