"""Sample sheets, joined to the matrix by name."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd

from genespan.account import keeping_account, record, set_aside
from genespan.errors import InputError, concerning, listed, with_nearest
from genespan.names import column_position, find_samples, header_key, one_line, require_distinct
from genespan.reading.annotations import typed_annotations, without_strays
from genespan.reading.text import Row, Source, open_table, record_skipped
from genespan.reading.vocabulary import ROW_COUNTERS, SAMPLE_IDS, is_named, names_rows
from genespan.roles import FILE_ANNOTATION, Roles

ID_HEADERS = re.compile(r".*(id|name|label|barcode)s?|run")
# A sample that was sequenced several times has a row for each, which differ in such columns.
RUN_HEADERS = re.compile(
    r".*(fastq|file|path|lane|flowcell|md5|url|ftp).*|(fq|r|read)[12]|fq|bam|unit(name)?"
    r"|(sra|sequencing)?run(id|accession)?|readgroup"
)
READ_FILES = r"(?i).*\.(?:f(?:ast)?q|bam|cram|sra)(?:\.gz)?"
SAMPLES_TRIED = 2000


@dataclass(frozen=True)
class Match:
    """`annotations` are of the samples that were `found`; `ids` are the names in the sheet."""

    annotations: pd.DataFrame
    found: np.ndarray
    ids: pd.Series


def named_in_sheet(source: Source, headers: Sequence[str]) -> set[int]:
    """The positions of those columns of a matrix that one column of the sheet lists."""
    with concerning(source), keeping_account():  # the sheet is accounted for when it is joined
        rows = [row.cells for row in open_table(source).rows()]
    columns = (
        pd.unique(np.array(cells, dtype=object)) for cells in zip_longest(*rows, fillvalue="")
    )
    found = max((find_samples(headers, cells) >= 0 for cells in columns), key=np.sum)
    return {c for c in np.flatnonzero(found).tolist() if headers[c] and not names_rows(headers[c])}


def _has_id_header(row: Row) -> bool:
    return any(
        is_named(cell, SAMPLE_IDS) or header_key(cell) == FILE_ANNOTATION for cell in row.cells
    )


def _header(rows: list[Row], names: pd.Index) -> Row:
    """The fullest row above the first that names a sample."""
    content = [row for row in rows if not row.is_comment] or rows
    widest = max(row.filled for row in content)
    # The header of the first column may be empty.
    full = [r for r in rows if r.filled + (not r.cells[0]) > max(1, widest / 2) or widest == 1]
    top = [row for row in full if not row.is_comment][:20] or full
    tried = top[1:] if _has_id_header(top[0]) else top  # a sample may be called as a column is
    naming = next((r for r in tried if (find_samples(r.cells, names[:100_000]) >= 0).any()), None)
    if naming is None:
        return top[0]
    if not (above := [row for row in full if row.line < naming.line]):
        raise InputError(f"line {naming.line} names a sample. Add a header row above it.")
    plain = [row for row in above if not row.is_comment]
    return max(plain, key=lambda row: (row.filled, _has_id_header(row))) if plain else above[-1]


def _cells(rows: list[Row], names: pd.Index) -> pd.DataFrame:
    header = _header(rows, names)
    # R and people write "#1" for a sample, too.
    comments = [row for row in rows if row.is_comment and row.line > header.line]
    is_sample = find_samples([row.cells[0] for row in comments], names) >= 0
    skipped = [row for row in rows if row.line < header.line]
    skipped += [row for row, named in zip(comments, is_sample, strict=True) if not named]
    record_skipped(skipped, "a title or comment")
    left_out = {row.line for row in [header, *skipped]}
    body, titles = [row for row in rows if row.line not in left_out], header.cells
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0] if body else 0
    if width == len(titles) + 1 and any(row.cells[-1] for row in body if len(row.cells) == width):
        titles = ["", *titles]  # R leaves out the header of the row names
    ragged = [row for row in body if any(row.cells[len(titles) :])]
    # Typed sheets stop at the last filled cell; saved ones have one width throughout.
    if len(body) > 2 and 1 < len(body[-1].cells) < min(len(r.cells) for r in [header, *body[:-1]]):
        ragged.append(body[-1])
    if ragged:
        raise InputError(
            f"line {ragged[0].line} has {len(ragged[0].cells)} cells where the header has "
            f"{len(titles)}: the row is ragged or the file is truncated. Mend the row."
        )
    padded = [(row.cells + [""] * len(titles))[: len(titles)] for row in body]
    return pd.DataFrame(padded, columns=titles, dtype=object)


def _numbers_rows(column: pd.Series) -> bool:
    """As R and pandas save them: digits, under no name or one that they made up."""
    filled = column[column != ""]
    is_anonymous = is_named(str(column.name), ROW_COUNTERS)
    return is_anonymous and filled.str.isdigit().all() and filled.is_unique and len(filled) > 0


def _id_column(cells: pd.DataFrame, names: pd.Index) -> int:
    """The column that names the most samples. Row numbers do so only by chance."""
    names, columns = names[:SAMPLES_TRIED], [column for _, column in cells.items()]
    found = [int(np.sum(find_samples(names, column.unique()) >= 0)) for column in columns]
    real = [k for k, column in enumerate(columns) if not _numbers_rows(column)]
    # A column of ids may lack a sample or two, but a column of replicates repeats itself.
    likely = [k for k in real if found[k] > len(names) / 2]

    def merit(k: int) -> tuple[int, bool, bool]:
        title = str(cells.columns[k])
        return found[k], is_named(title, SAMPLE_IDS), is_named(title, ID_HEADERS)

    best, *others = sorted(likely or range(len(columns)), key=merit, reverse=True)
    if found[best] and columns[best].str.isdigit().all():
        for rival in others:
            if merit(rival) == merit(best) and not columns[rival].equals(columns[best]):
                raise InputError(
                    f"the columns '{cells.columns[best]}' and '{cells.columns[rival]}' both hold "
                    "the samples' numbers, in different orders. Call the right one 'sample'."
                )
    return best


def _one_row_a_sample(cells: pd.DataFrame, ids: pd.Series, roled: Collection[str]) -> pd.DataFrame:
    """The first row of each id, without the columns that only tell its sequencing runs apart."""
    if ids.is_unique:
        return cells
    columns = [column for _, column in cells.items()]
    varies = [column.groupby(ids).nunique() > 1 for column in columns]
    differing = [k for k, samples in enumerate(varies) if samples.any()]
    of_runs = {
        k
        for k in differing
        if RUN_HEADERS.fullmatch(header_key(str(cells.columns[k])))
        or columns[k].str.fullmatch(READ_FILES).any()
    }
    if of_runs:  # sizes and dates of those runs
        of_runs |= {k for k in differing if columns[k].is_unique}
    of_runs -= {column_position(name, cells.columns) for name in roled}
    for k in set(differing) - of_runs:
        raise InputError(
            f"{listed(varies[k].index[varies[k]])} has several rows that differ in "
            f"'{cells.columns[k]}'. Keep one a sample, or make them agree."
        )
    record("sample", ids[ids.duplicated()].unique(), "taken once", "several rows in the sheet")
    set_aside("column", cells.columns[differing], "differs between a sample's rows")
    return cells.iloc[~ids.duplicated().to_numpy(), np.delete(range(len(columns)), differing)]


def match_sheet(source: Source, names: pd.Index, roles: Roles) -> Match:
    """The annotations of those samples that the sheet has."""
    with concerning(source):
        table = open_table(source)
        cells = _cells(list(table.rows()), names)
        position = _id_column(cells, names)
        ids = cells.iloc[:, position].map(one_line)
        distinct = ids.unique()
        matched = find_samples(names, distinct)
        found, wanted = matched >= 0, distinct[matched[matched >= 0]]
        if not found.any():  # the column of ids is not known, so offer all that could be it
            ids = cells.loc[:, cells.nunique() == cells.nunique().max()].stack()
            return Match(pd.DataFrame(index=names[found]), found, ids)

        others = [k for k in range(cells.shape[1]) if k != position]
        counters = [k for k in others if _numbers_rows(cells.iloc[:, k])]
        counters = [k for k in counters if cells.columns[k] not in roles.names()]
        titles = (cells.columns[k] or f"column {k + 1}" for k in counters)
        set_aside("column", titles, "row numbers")
        is_wanted = ids.isin(wanted)
        set_aside("row", ids[~is_wanted & (ids != "")].unique(), "not a sample of the matrix")
        used = cells.iloc[is_wanted.to_numpy(), [k for k in others if k not in counters]]
        used = _one_row_a_sample(used, ids[is_wanted], roles.names())
        used = used.set_axis(ids[used.index]).loc[wanted].set_axis(names[found])
        return Match(typed_annotations(used, table.delimiter), found, ids)


def _sheet_annotations(
    samples: pd.DataFrame, genes: pd.Index, source: Source, roles: Roles
) -> pd.DataFrame:
    """A row for each sample, from the sheet's row for it or for the file that it came from."""
    match = match_sheet(source, samples.index, roles)
    if not match.found.any() and FILE_ANNOTATION in samples:
        files = samples[FILE_ANNOTATION].astype(str)
        by_file = match_sheet(source, pd.Index(files.unique()), roles)
        if by_file.found.all():
            return by_file.annotations.loc[files].set_axis(samples.index)
        if by_file.found.any():
            absent = with_nearest(files.unique()[~by_file.found], by_file.ids)
            raise InputError(f"these files have no row here: {absent}. Make the names agree.")
    if not match.found.any() and genes.isin(match.ids).mean() > 0.5:
        raise InputError(
            "the sheet names the matrix's genes, not its samples, so the matrix seems to be "
            "transposed. Change `samples_in_rows`."
        )
    if not match.found.all():
        raise InputError(
            f"{(~match.found).sum():,} of the matrix's {len(samples):,} samples have no row here: "
            f"{with_nearest(samples.index[~match.found], match.ids)}. Make the names agree or, "
            "if these are not samples, list them in `ignore_columns`."
        )
    return match.annotations


def annotate(
    samples: pd.DataFrame, genes: pd.Index, source: Source | None, roles: Roles
) -> pd.DataFrame:
    """The matrix's own annotations and the sheet's; the sheet wins where both have a column."""
    require_distinct(samples.index)
    with concerning(source):
        if source is not None:
            given = _sheet_annotations(samples, genes, source, roles)
            both = samples.columns.intersection(given.columns)
            record("annotation", both, "taken from the sheet", "the matrix has it too")
            samples = samples.drop(columns=both).join(given)
        roles.check(samples)
        return without_strays(samples, roles.columns(samples))
