import gzip

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from genespan.errors import InputError
from genespan.files.matrices import read_matrix
from genespan.workflow.inputs import find_files

GENES = ["nan", "NA", "01005", "SEPT2", "Ébène-1"]
SAMPLES = ["wt-1", "wt-2", "kö 1"]
VALUES = np.array([[1.5, 0, 30, 4, 5], [2, 7.25, 0, 1200, 6], [3, 8, 9, 10, 0.5]])
ROWS = [
    ["gene", *SAMPLES],
    *([gene, *(f"{v:g}" for v in row)] for gene, row in zip(GENES, VALUES.T, strict=True)),
]


def text(rows=ROWS, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def with_columns(header, cells):
    return [[ROWS[0][0], *header, *ROWS[0][1:]], *([row[0], *cells, *row[1:]] for row in ROWS[1:])]


def read(path, values="counts", **options):
    return read_matrix(find_files(str(path), "matrix", lambda _: False), values, **options)


def assert_is_the_matrix(found, samples=SAMPLES):
    assert list(found.genes.index) == GENES
    assert list(found.samples.index) == samples
    np.testing.assert_array_equal(found.matrix.to_array(), VALUES)


FORMS = {
    "plain.tsv": text().encode(),
    "zipped.tsv.gz": gzip.compress(text().encode()),
    "excel.csv": text(separator=",", end="\r\n").encode("utf-8-sig"),
    "german.csv": text(separator=";").replace(".", ",").encode("cp1252"),
    "unicode.txt": text(end="\r\n").encode("utf-16"),
    "mac.txt": text(end="\r").encode(),
    "quoted.csv": text([[f'"{cell}"' for cell in row] for row in ROWS], ",").encode(),
    "titled.csv": ("Counts for the paper,,,\n,,,\n" + text(separator=",", end="\n,,,\n")).encode(),
    "commented.tsv": ("# made by a pipeline\n" + text()).encode(),
    "from_r.txt": text([SAMPLES, *ROWS[1:]]).encode(),
    "featurecounts.txt": text(
        with_columns(["Chr", "Start", "End", "Strand", "Length"], ["1", "5", "9", "+", "4"])
    ).encode(),
    "cbioportal.txt": text(with_columns(["Entrez_Gene_Id"], ["7157"])).encode(),
    "old.gct": ("#1.2\n5\t3\n" + text(with_columns(["Description"], ["na"]))).encode(),
    "summarised.tsv": (text() + "__no_feature\t9\t9\t9\n").encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_saved_forms_give_the_same_matrix(name, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name])
    assert_is_the_matrix(read(tmp_path / name))


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame(["See the next sheet"]).to_excel(
            book, sheet_name="notes", index=False, header=False
        )
        pd.DataFrame(VALUES.T, pd.Index(GENES, name="gene"), SAMPLES).to_excel(
            book, sheet_name="data", startrow=2
        )
        book.sheets["data"]["A1"] = "Table S1"
    assert_is_the_matrix(read(tmp_path / "a.xlsx"))


def test_samples_in_rows(tmp_path):
    (tmp_path / "a.tsv").write_text(text(list(zip(*ROWS, strict=True))).replace("gene", "sample"))
    assert_is_the_matrix(read(tmp_path / "a.tsv", samples_in_rows=True))


def test_symbols_are_kept(tmp_path):
    (tmp_path / "a.tsv").write_text("gene_id\tgene_name\ta\tb\nE1\tTP53\t1.5\t2\nE2\t\t3\t4\n")
    assert read(tmp_path / "a.tsv").genes["symbol"].to_dict() == {"E1": "TP53", "E2": "E2"}


def test_geo_series_brings_its_annotations(tmp_path):
    head = '!Series_title\t"x"\n!Sample_characteristics_ch1\t"age: 3"\t"age: 4"\t"age: 9"\n'
    body = (
        f"!series_matrix_table_begin\n{text().replace('gene', 'ID_REF')}!series_matrix_table_end\n"
    )
    (tmp_path / "a.txt").write_text(head + body)
    assert_is_the_matrix(found := read(tmp_path / "a.txt"))
    assert found.samples["age"].tolist() == [3, 4, 9]


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [
        ("{}.counts.txt", "", "{gene}\t{value}\n"),
        ("{}_ReadsPerGene.out.tab", "N_unmapped\t9\t9\t9\n", "{gene}\t{value}\t1\t2\n"),
        (
            "{}/quant.sf",
            "Name\tLength\tEffectiveLength\tTPM\tNumReads\n",
            "{gene}\t9\t8\t7\t{value}\n",
        ),
        (
            "{}.genes.results",
            "gene_id\tlength\texpected_count\tTPM\tFPKM\n",
            "{gene}\t9\t{value}\t7\t6\n",
        ),
    ],
)
def test_one_file_a_sample(name, head, line, tmp_path):
    for sample, row in zip("abc", VALUES, strict=True):
        (path := tmp_path / name.format(sample)).parent.mkdir(exist_ok=True)
        path.write_text(
            head + "".join(line.format(gene=g, value=v) for g, v in zip(GENES, row, strict=True))
        )
    assert_is_the_matrix(read(tmp_path / name.format("*")), [*"abc"])


def test_tenx_folder_stays_sparse_and_drops_antibodies(tmp_path):
    io.mmwrite(tmp_path / "matrix.mtx", sparse.coo_array(np.vstack([VALUES.T, np.ones(3)])))
    features = [[gene, gene, "Gene Expression"] for gene in GENES] + [
        ["CD3", "CD3", "Antibody Capture"]
    ]
    (tmp_path / "features.tsv.gz").write_bytes(gzip.compress(text(features).encode()))
    (tmp_path / "barcodes.tsv").write_text("\n".join(SAMPLES))
    assert_is_the_matrix(found := read(tmp_path))
    assert found.matrix.is_sparse


def test_tenx_h5(tmp_path):
    stored = sparse.csc_array(VALUES.T)
    arrays = {
        "data": stored.data,
        "indices": stored.indices,
        "indptr": stored.indptr,
        "shape": stored.shape,
    }
    labels = {"barcodes": SAMPLES, "features/id": GENES, "features/name": GENES}
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for key, value in (
            arrays | labels | {"features/feature_type": ["Gene Expression"] * 5}
        ).items():
            file[f"matrix/{key}"] = value
    assert_is_the_matrix(read(tmp_path / "a.h5"))


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_layer(kind, tmp_path):
    tables = pd.DataFrame(index=SAMPLES), pd.DataFrame(index=GENES)
    anndata.AnnData(0 * VALUES, *tables, layers={"counts": kind(VALUES)}).write_h5ad(
        tmp_path / "a.h5ad"
    )
    assert_is_the_matrix(read(tmp_path / "a.h5ad", layer="counts"))
    with pytest.raises(InputError, match="Set `layer` to 'X', 'counts'"):
        read(tmp_path / "a.h5ad", layer="spliced")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ragged.tsv", text([*ROWS[:3], ROWS[3][:-1], *ROWS[4:]]).encode(), "line 4 .* ragged"),
        ("cut.tsv", text().encode()[:-7], "line 6 .* truncated"),
        ("cut.tsv.gz", gzip.compress(text().encode())[:-20], "truncated"),
        ("word.tsv", text().replace("1200", "many").encode(), "line 5, column 'wt-2': 'many'"),
        ("empty.tsv", b"", "empty"),
        ("cut.h5ad", b"\x89HDF", "truncated or damaged"),
        ("short.gct", FORMS["old.gct"].replace(b"5\t3\n", b"6\t3\n", 1), "promises 6 genes"),
        ("geo.txt", b"!Series_title\tx\nID_REF\ta\tb\n!series_matrix_table_end\n", "no rows"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read(tmp_path / name)
