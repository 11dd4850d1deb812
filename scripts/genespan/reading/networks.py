"""A known network, as a list of edges or as a matrix."""

import re

import numpy as np
import pandas as pd

from genespan.account import record, set_aside
from genespan.errors import InputError, concerning
from genespan.names import find_genes, header_key
from genespan.reading.lists import NOT_IN_MATRIX, REGULATORS, genes_named, known_names, read_list
from genespan.reading.numbers import Cells
from genespan.reading.text import Source
from genespan.reading.vocabulary import GENES, SYMBOLS, is_named

TARGETS = re.compile(r"\d*((target|regulated)s?(gene)?s?(name|id|symbol)?|to|gene2)")
# Under these headers, 0 is an edge of unknown sign. Under any other, it is no edge.
SIGN_HEADERS = re.compile(r"sign|type|mor|mode(ofregulation)?|effect|direction|regulation|function")
WEIGHT_HEADERS = re.compile(r"weight|coef(ficient)?|beta")
FLAG_HEADERS = re.compile(
    r"(is)?(edge|known|present|true|truth|gold(standard)?|exists|label|value)"
)
SIGNS = {
    **dict.fromkeys(["+", "activation", "activates", "activator", "up", "positive"], 1),
    **dict.fromkeys(["-", "−", "–", "repression", "represses", "repressor", "down"], -1),
    **dict.fromkeys(["inhibition", "inhibits", "inhibitor", "negative"], -1),
}
EFFECT_FLAGS = {"isstimulation": 1, "isinhibition": -1}  # OmniPath's
FLAGS = {"true": 1, "t": 1, "yes": 1, "false": 0, "f": 0, "no": 0}
NO_EDGE = ["", "0", "0.0", "0,0", "F", "FALSE", "False", "false", "NA"]
HEADER_WITHIN = 5
ROWS_TRIED = 1000


def _marks(cells: pd.Series) -> pd.DataFrame:
    """For each cell, its `number` (NaN for none), and whether that was a word for a `flag`."""
    codes, distinct = pd.factorize(cells)
    judged, words = Cells(distinct.tolist()), pd.Series(distinct).str.casefold()
    numbers = np.where(judged.fits["."], judged.values("."), judged.values(","))
    number = pd.Series(numbers).fillna(words.map(SIGNS | FLAGS))
    marks = pd.DataFrame({"number": number, "flag": words.isin(FLAGS)})
    return marks.iloc[codes].set_axis(cells.index)


def _signs(marks: pd.DataFrame, is_weight: bool) -> pd.Series:
    """1, −1, or 0 for unknown. A list of 0s and 1s, as DREAM's, or of scores has no signs."""
    numbers = marks["number"].dropna()
    is_flags = marks["flag"].any() or set(numbers) == {0, 1}
    is_signed = (numbers < 0).any() or (not is_flags and (is_weight or (numbers == 1).all()))
    return np.sign(marks["number"].fillna(0)).astype(int) * int(is_signed)


def _check_marks(cells: pd.Series, marks: pd.DataFrame, is_stray: pd.Series) -> None:
    if len(strays := cells[is_stray & marks["number"].isna()]):
        raise InputError(
            f"'{strays.iloc[0][:40]}' is neither a number, a sign, nor TRUE or FALSE. Correct it."
        )


def _as_matrix(cells: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame | None:
    """The cells under their names, where genes head columns that hold marks and not genes."""
    for k, top in enumerate(cells.head(HEADER_WITHIN).to_numpy()):
        is_gene, body = find_genes(top, genes) >= 0, cells.iloc[k + 1 :]
        if is_gene.sum() < 2 or is_gene.all() or body.empty:
            continue
        some = body.head(ROWS_TRIED)
        sides = {c: len(genes_named(some[c], genes)) for c in np.flatnonzero(~is_gene)[[0, -1]]}
        side = max(sides, key=sides.__getitem__)
        # Entrez ids are numbers as well, but in a list of edges none is 0 or missing.
        has_gaps = some.isin(NO_EDGE).any().to_numpy()
        under_genes = pd.Series(some.loc[:, is_gene].to_numpy().ravel())
        is_marked = _marks(under_genes)["number"].notna().all()
        is_numbered = some[side].str.isdigit().all()
        if sides[side] and (has_gaps[is_gene].sum() > 1 or (is_marked and not is_numbered)):
            is_read = (is_gene | has_gaps) & (top != "") & (cells.columns != side)
            set_aside("column", top[~is_read & (cells.columns != side)], NOT_IN_MATRIX)
            matrix = body.loc[:, is_read].set_axis(top[is_read], axis=1)
            return matrix.set_axis(pd.Index(body[side], name=top[side]))
    return None


def _rows_regulate(matrix: pd.DataFrame, rows: np.ndarray, columns: np.ndarray) -> bool:
    """By the first cell, or else because regulators are fewer than their targets.

    `rows` and `columns` are the places of the edges.
    """
    first_word = next(iter(re.findall(r"[^\W_]+", matrix.index.name)), "")
    if is_named(first_word, REGULATORS, TARGETS):
        return is_named(first_word, REGULATORS)
    height, width = matrix.shape
    if height == width:
        height, width = len(set(rows)), len(set(columns))
        if max(height, width) < 2 * min(height, width):
            raise InputError(
                "this square matrix does not say whether its rows or its columns are regulators. "
                "Write 'regulator' or 'target' in its first cell, to say what the rows are."
            )
    side = "rows" if height < width else "columns"
    record(
        "side",
        [side],
        "taken as the regulators",
        "it has fewer genes, and the first cell is silent",
    )
    return height < width


def _matrix_edges(matrix: pd.DataFrame) -> pd.DataFrame:
    cells = pd.Series(matrix.to_numpy().ravel())
    marks = _marks(cells)
    _check_marks(cells, marks, cells.str.contains(r"\d"))
    present = np.flatnonzero(marks["number"].fillna(0))
    rows, columns = np.unravel_index(present, matrix.shape)
    ends = [matrix.index[rows], matrix.columns[columns]]
    regulator, target = ends if _rows_regulate(matrix, rows, columns) else ends[::-1]
    signs = np.sign(marks["number"][present]).astype(int) * int((marks["number"] < 0).any())
    return pd.DataFrame({"regulator": regulator, "target": target, "sign": signs.to_numpy()})


def _split_header(cells: pd.DataFrame, genes: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    """The column names, which are empty without a header, and the rows below them."""
    for k, row in enumerate(cells.head(HEADER_WITHIN).to_numpy().tolist()):
        ends = [cell for cell in row if is_named(cell, REGULATORS, TARGETS)]
        # TF is transferrin, and Gene1 may be a gene.
        if ends and len(genes_named(pd.Series(row), genes)) < 2:
            return row, cells.iloc[k + 1 :]
    return [""] * cells.shape[1], cells


def _end_columns(titles: list[str], body: pd.DataFrame, genes: pd.DataFrame) -> tuple[int, int]:
    """The regulators' column and the targets': by their headers, or else the first two of genes."""
    share = {c: np.mean(find_genes(column[:10_000], genes) >= 0) for c, column in body.items()}

    def headed(*patterns: re.Pattern[str]) -> int | None:
        found = [c for c in body if is_named(titles[c], *patterns)]
        return max(found, key=share.__getitem__, default=None)

    regulator, target = headed(REGULATORS), headed(TARGETS)
    if target is None and regulator is not None:
        target = headed(GENES, SYMBOLS)
    spare = [c for c in body if c not in (regulator, target)]
    spare.sort(key=lambda c: share[c] < max(share.values()) / 4)
    return (
        spare.pop(0) if regulator is None else regulator,
        spare.pop(0) if target is None else target,
    )


def _listed_edges(cells: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    titles, body = _split_header(cells, genes)
    if body.empty:
        raise InputError("the file has a header but no edges. Point the config at the right one.")
    regulator, target = _end_columns(titles, body, genes)
    further = [c for c in body if c not in (regulator, target)]
    marks = {c: _marks(body[c]) for c in further}

    def holds_marks(column: int) -> bool:
        """Unless its header says so, only signs and flags count: a p-value may be 0 as well."""
        numbers = marks[column]["number"].dropna()
        if is_named(titles[column], SIGN_HEADERS, WEIGHT_HEADERS, FLAG_HEADERS):
            return len(numbers) > 0
        is_alone = len(further) == 1 or (not titles[column] and column == further[0])
        is_plain = numbers.isin([-1, 0, 1]).all() or (numbers < 0).any() or not titles[column]
        return is_alone and len(numbers) > 0 and bool(is_plain)

    signs, is_edge = pd.Series(0, body.index), pd.Series(True, body.index)
    used = list(filter(holds_marks, further))
    for column in used:
        _check_marks(body[column], marks[column], body[column].str.fullmatch(r"\W*[\d.,]+\W*"))
        is_sign = is_named(titles[column], SIGN_HEADERS) and not marks[column]["flag"].any()
        if is_sign:
            own = np.sign(marks[column]["number"].fillna(0)).astype(int)
        else:
            own = _signs(marks[column], is_named(titles[column], WEIGHT_HEADERS))
            is_edge &= marks[column]["number"] != 0
        signs = own.where(own != 0, signs) if is_sign else signs.where(signs != 0, own)
    effects = {
        c: EFFECT_FLAGS[key] for c in further if (key := header_key(titles[c])) in EFFECT_FLAGS
    }
    if effects:
        signs = sum(sign * marks[c]["number"].fillna(0).astype(int) for c, sign in effects.items())
    used += effects
    unused = (titles[c] or f"column {c + 1}" for c in further if c not in used)
    set_aside("column", unused, "neither a gene nor a sign")
    edges = pd.DataFrame({"regulator": body[regulator], "target": body[target], "sign": signs})
    return edges[is_edge]


def known_edges(cells: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    """`regulator` and `target` as ids of the matrix, and `sign` as 1, −1, or 0 for unknown.

    `cells` is a table's text, with its header, if it has one, as the first row.
    """
    if cells.shape[1] < 2 or cells.empty:
        raise InputError("a known network needs two columns: regulator and target.")
    matrix = _as_matrix(cells, genes)
    written = _listed_edges(cells, genes) if matrix is None else _matrix_edges(matrix)
    if written.empty:
        raise InputError("every pair is marked as no edge. Mark the known edges with 1.")
    names = known_names(written[["regulator", "target"]].to_numpy().ravel(), genes, "name")
    ids = dict(zip(names, genes.index[find_genes(names, genes)], strict=True))
    edges = written.assign(**{end: written[end].map(ids) for end in ("regulator", "target")})
    edges = edges.dropna()
    is_loop = edges["regulator"] == edges["target"]
    set_aside("edge", edges["regulator"][is_loop].unique(), "from a gene to itself")
    if (edges := edges[~is_loop]).empty:
        raise InputError(
            "no row pairs two genes of the matrix. Give a regulator and a target in each."
        )
    pairs = edges.groupby(["regulator", "target"], sort=False)["sign"].agg(["min", "max", "size"])
    repeated = (f"{regulator} → {target}" for regulator, target in pairs.index[pairs["size"] > 1])
    record("edge", repeated, "merged", "listed again; opposite signs make its sign unknown")
    return (pairs["min"] + pairs["max"]).clip(-1, 1).rename("sign").reset_index()


def read_known_network(source: Source | None, genes: pd.DataFrame) -> pd.DataFrame | None:
    if source is None:
        return None
    with concerning(source):
        cells = read_list(source, keep_row_numbers=False)
        is_title = (cells != "").sum(axis=1) < 2
        record("line", cells[is_title].sum(axis=1), "skipped", "no pair of genes")
        return known_edges(cells[~is_title], genes)
