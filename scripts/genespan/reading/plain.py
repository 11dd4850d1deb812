"""The layout of a table that no known program wrote, from its whole columns and the sheet."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, takewhile

import numpy as np
import pandas as pd

from genespan.errors import InputError, listed
from genespan.names import header_key
from genespan.reading.columns import Columns, read_columns
from genespan.reading.header import Header, find_header
from genespan.reading.layout import DESCRIBES_GENES, IGNORED, Layout, is_total, lacks_name
from genespan.reading.numbers import Cells, Notation, are_mostly_numbers
from genespan.reading.options import MatrixOptions
from genespan.reading.sheet import named_in_sheet
from genespan.reading.text import Table
from genespan.reading.vocabulary import (
    ALIGNMENT,
    CHROMOSOMES,
    COORDINATES,
    ENSEMBL_GENE,
    GENE_IDS,
    GENE_PROPERTIES,
    GENES,
    ROW_COUNTERS,
    SAMPLE_IDS,
    SAMPLE_PROPERTIES,
    SYMBOLS,
    TWO_MEANINGS,
    is_named,
    measures_in,
    names_rows,
)

SAMPLES_COMPARED = 9
FEWEST_COMPARED_GENES = 50


@dataclass(frozen=True)
class _Survey:
    """A table read whole, before its columns have roles. Sets hold positions of columns."""

    header: Header
    columns: Columns
    options: MatrixOptions
    ignored: set[int]
    in_sheet: set[int]
    descriptive: set[int]

    @property
    def names(self) -> list[str]:
        return self.header.names

    @cached_property
    def worded(self) -> set[int]:
        """The columns that are text by their content, whatever they are called."""
        return {c for c, cells in self.columns.text.items() if not are_mostly_numbers(cells)}

    def counts_rows(self, column: int) -> bool:
        if column not in self.columns.text or column in self.worded:
            return False
        numbers = Cells(self.columns.text[column]).values(".")
        return numbers[0] in (0, 1) and bool((np.diff(numbers[np.isfinite(numbers)]) == 1).all())


def _descriptive(names: list[str], samples_in_rows: bool | None) -> set[int]:
    """The columns whose names say that they describe the rows."""
    if samples_in_rows:  # the other columns are genes, which may have any name
        return {c for c, name in enumerate(names) if is_named(name, SAMPLE_IDS, SAMPLE_PROPERTIES)}
    patterns = [GENE_IDS, GENES, SYMBOLS, GENE_PROPERTIES]
    if any(is_named(name, CHROMOSOMES) for name in names):
        has_span = {"start", "end"} <= {header_key(name).replace("stop", "end") for name in names}
        patterns += [CHROMOSOMES, COORDINATES] if has_span else [CHROMOSOMES]
    return {c for c, name in enumerate(names) if is_named(name, *patterns)}


def _survey(table: Table, options: MatrixOptions, notation: Notation) -> _Survey:
    header = find_header(table.head)
    ignored, in_sheet = options.ignored(header.names), set()
    if options.sheet is not None and not options.samples_in_rows:
        in_sheet = named_in_sheet(options.sheet, header.names) - ignored
    descriptive = _descriptive(header.names, options.samples_in_rows) - in_sheet
    labels = {0, options.chosen_ids(header.names) or 0} | ignored | descriptive
    columns = read_columns(table, header, notation, labels)
    return _Survey(header, columns, options, ignored, in_sheet, descriptive)


def _first_holds_ids(survey: _Survey) -> bool:
    """Numbers are ids only where the header or the sheet says that they are no sample."""
    name = survey.names[0]
    if 0 in survey.worded:
        return 0 not in survey.descriptive or names_rows(name)
    is_only_stranger = survey.in_sheet == set(survey.columns.numeric)
    is_whole = not Cells(survey.columns.text[0]).matches(r"^[-+]?\d*[.,]\d*[1-9]").any()
    is_anonymous = is_named(name, ROW_COUNTERS) or is_only_stranger
    return 0 not in survey.in_sheet and (names_rows(name) or (is_anonymous and is_whole))


def _id_candidates(survey: _Survey) -> list[int]:
    """The columns that could name the rows, best first: ids that keep all rows apart lead."""
    text, names = survey.columns.text, survey.names
    found = [c for c in text if c and names_rows(names[c])]
    if _first_holds_ids(survey):
        found.insert(0, 0)
    if all(map(survey.counts_rows, found)):
        found += sorted(survey.worded - survey.descriptive - set(found))[:1]
    found = [c for c in found if c not in survey.ignored | survey.in_sheet - survey.worded]

    def merit(column: int) -> tuple[bool, ...]:
        name, is_complete = names[column], not lacks_name(text[column]).any()
        counts_rows = survey.counts_rows(column)
        return (
            not (counts_rows and not names_rows(name)),
            bool(survey.options.samples_in_rows) or not is_named(name, SAMPLE_IDS),
            is_complete and text[column].is_unique,
            is_complete,
            column in survey.worded or (column == 0 and not counts_rows),
            not is_named(name, SYMBOLS),
            column in survey.worded or names_rows(name),  # row numbers have gaps after a filter
            not is_named(name, GENES),
        )

    return sorted(found, key=merit, reverse=True) if len(found) > 1 else found


def _check_orientation(survey: _Survey, ids: int) -> None:
    options, corner = survey.options, survey.names[ids]
    if options.samples_in_rows is not None or options.gene_column or survey.in_sheet:
        return
    if ENSEMBL_GENE.fullmatch(survey.columns.text[ids].iloc[0]):
        return
    if is_named(corner, SAMPLE_IDS):
        sign = f"the column of row names is called '{corner}'"
    elif ENSEMBL_GENE.fullmatch(survey.names[-1]):
        sign = f"the columns have names like '{survey.names[-1]}'"
    else:
        return
    raise InputError(
        f"{sign}, so the table seems to have a row for each sample. Set `samples_in_rows: true` "
        "or, if the rows are genes after all, `samples_in_rows: false`."
    )


def _check_one_row_a_gene(survey: _Survey, ids: int) -> None:
    text = survey.columns.text
    for other in survey.worded - survey.ignored - {ids}:
        if not text[other].equals(text[ids]) and set(text[other]) == set(text[ids]):
            raise InputError(
                f"columns {ids + 1} and {other + 1} hold the same ids in different orders, as two "
                "tables do that were pasted side by side. Join them by id."
            )
        if is_named(survey.names[other], SAMPLE_IDS) and len(survey.columns.numeric) == 1:
            raise InputError(
                f"the column '{survey.names[other]}' suggests a row for each gene and sample. "
                "Pivot the table, so that each sample has a column."
            )


def _unlike_samples(survey: _Survey, values: list[int]) -> set[int]:
    """Leading columns, named by a plain word, that do not rank the genes as the others do."""
    numeric, numbers = survey.columns.numeric, survey.columns.numbers
    leading = list(takewhile(lambda c: not re.search(r"\d", survey.names[c]), values))
    later = [c for c in values[len(leading) :] if c in numeric][:SAMPLES_COMPARED]
    leading = [c for c in leading if c in numeric]
    if not leading or len(later) < 2 or numbers.shape[1] < FEWEST_COMPARED_GENES:
        return set()
    some = numbers[np.searchsorted(numeric, [*later, *leading]), :: numbers.shape[1] // 2000 + 1]
    likeness = pd.DataFrame(some.T).corr("spearman").iloc[:, : len(later)].fillna(0).median(axis=1)
    usual, own = likeness[: len(later)].median(), likeness[len(later) :]
    is_unlike = (usual > 0.7) & (own < usual / 2) & np.nan_to_num(some[len(later) :]).any(1)
    return set(compress(leading, is_unlike))


def _like_p_values(survey: _Survey, values: list[int]) -> set[int]:
    """Columns of fractions between 0 and 1, beside columns that are mostly far larger."""
    numeric, numbers = np.array(survey.columns.numeric, dtype=int), survey.columns.numbers
    is_value = np.isin(numeric, values)
    small = np.flatnonzero(is_value & (np.fmax.reduce(numbers, axis=1) <= 1))
    others = np.setdiff1d(np.flatnonzero(is_value), small)
    if not len(small) or not len(others) or np.mean(numbers[others[0]] > 2) < 0.5:
        return set()
    return {int(numeric[k]) for k in small if np.mean((numbers[k] > 0) & (numbers[k] < 1)) > 0.1}


def _doubtful(survey: _Survey, ids: int, values: list[int]) -> set[int]:
    """The numeric columns that may be something other than samples."""
    names = {c: survey.names[c] for c in values}
    measures = {
        c: set() if ALIGNMENT.fullmatch(name) else measures_in(name) for c, name in names.items()
    }
    # Where every column is a mean or a TPM, the word is part of the samples' names.
    common = set.intersection(*measures.values())
    doubtful = {c for c in values if measures[c] - common}
    doubtful |= {c for c in values if is_named(names[c], TWO_MEANINGS)}
    doubtful |= survey.descriptive & set(values)
    if values[0] < ids < values[-1]:
        doubtful |= {c for c in values if c < ids}
    return (
        doubtful | _like_p_values(survey, values) | _unlike_samples(survey, values)
    ) - survey.in_sheet


def _unused(survey: _Survey, ids: int) -> dict[int, str]:
    """The columns that are surely no samples, each with the reason."""
    names, columns = survey.names, survey.columns
    unused = dict.fromkeys(survey.worded - survey.in_sheet, "text, not numbers")
    filled = compress(columns.numeric, ~np.isnan(np.fmax.reduce(columns.numbers, axis=1)))
    ordinary = sorted({c for c in filled if "id" not in measures_in(names[c])} | survey.in_sheet)
    for column in survey.descriptive:
        # Among the samples, a column of numbers may be one of them, whatever it is called.
        if column in unused or not ordinary or not ordinary[0] < column < ordinary[-1]:
            unused[column] = DESCRIBES_GENES
    if 0 not in survey.in_sheet | survey.worded and ids:
        if survey.counts_rows(0) or is_named(names[0], ROW_COUNTERS):
            unused[0] = "row numbers"
        elif names_rows(names[0]):
            unused[0] = DESCRIBES_GENES
    totals = is_total([names[c] for c in columns.numeric], columns.numbers)
    for k, column in enumerate(columns.numeric):
        if totals[k] and column not in survey.in_sheet:
            unused[column] = "the total of the others"
        elif not names[column] and np.isnan(columns.numbers[k]).all():
            unused[column] = "empty"
    return unused | dict.fromkeys(survey.ignored, IGNORED)


def _symbols(survey: _Survey, ids: int) -> int | None:
    others = sorted(survey.worded - survey.ignored - {ids})
    for pattern in (SYMBOLS, GENES):
        for column in others:
            if is_named(survey.names[column], pattern):
                return column
    # The second of three columns without a header, or the first beside a column of ids.
    unnamed = [c for c in others if not survey.names[c] and survey.columns.text[c].any()]
    return unnamed[0] if unnamed else None


def _decide(survey: _Survey) -> Layout:
    names, candidates = survey.names, _id_candidates(survey)
    if (ids := survey.options.chosen_ids(names)) is None:
        if not candidates:
            raise InputError(
                f"no column holds ids: the first, '{names[0]}', holds numbers as a sample does. "
                "Add a column of ids or, if there is one, name it in `gene_column`."
            )
        ids = candidates[0]
    _check_orientation(survey, ids)
    if not survey.options.samples_in_rows:
        _check_one_row_a_gene(survey, ids)
    symbols = None if survey.options.samples_in_rows else _symbols(survey, ids)
    unused = {c: why for c, why in _unused(survey, ids).items() if c not in (ids, symbols)}
    values = [c for c in range(len(names)) if c not in unused and c not in (ids, symbols)]
    spare_ids = [c for c in candidates if c != ids and not survey.counts_rows(c)]
    layout = Layout(survey.header, ids, values, symbols, spare_ids, unused)
    if survey.options.samples_in_rows or not values:
        return layout

    doubtful = _doubtful(survey, ids, values)
    if doubtful and not (survey.in_sheet and set(values) - doubtful <= survey.in_sheet):
        # Beside "Detection Pval", "AVG_Signal" is in doubt only until that is gone.
        shown = sorted(_like_p_values(survey, values) & doubtful)
        if rest := [c for c in values if c not in shown]:
            shown += sorted(_doubtful(survey, ids, rest))
        raise InputError(
            f"the columns {listed(pd.unique(np.array(names)[shown]), 12)} may not be samples. If "
            "they are not, list them in `ignore_columns`, where * stands for any text. If they "
            "are, give a sample sheet (`samples`) that names them."
        )
    return replace(
        layout,
        values=[c for c in values if c not in doubtful],
        unused=unused | dict.fromkeys(doubtful, "not a sample, by the sample sheet"),
    )


def read_plain(table: Table, options: MatrixOptions, notation: Notation) -> tuple[Layout, Columns]:
    survey = _survey(table, options, notation)
    layout, columns = _decide(survey), survey.columns
    if not set(layout.values) <= set(columns.numeric):  # a sample stood where ids usually do
        labels = set(columns.text) - set(layout.values)
        columns = read_columns(table, layout.header, notation, labels, layout.values)
    return layout, columns
