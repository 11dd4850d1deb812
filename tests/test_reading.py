"""Forms of one matrix, and the formats that have rules of their own."""

import gzip

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from genespan.errors import InputError
from saving import account_of, read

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
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as book:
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


def test_featurecounts_keeps_unsorted_entrez_ids_and_samples_of_any_name(tmp_path):
    (tmp_path / "a.txt").write_text(
        '# Program:featureCounts v2.0.6; Command:"featureCounts" "--extraAttributes" '
        '"gene_name,level"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\tlevel\tGC\tbams/mean.bam\n"
        "900\t1;1\t5;9\t7;11\t+;+\t6\tA\t2\t3\t4\n12\t1\t5\t7\t-\t3\tB\t1\t5\t6\n"
        "901\t1\t5\t7\t-\t3\tB\t1\t7\t8\n"
    )
    found, account = account_of(read, tmp_path / "a.txt")
    assert found.genes["symbol"].to_dict() == {"900": "A", "12": "B", "901": "B"}
    assert found.matrix.to_array().tolist() == [[3, 5, 7], [4, 6, 8]]
    assert {"Chr", "Start", "End", "Strand", "Length", "level"} < set(account)


def test_a_program_writes_decimal_points(tmp_path):
    rows = "".join(f"T{k}\t9\t8\t{value}\t1\n" for k, value in enumerate(["7", "168.120", "20"]))
    (tmp_path / "a.tsv").write_text("target_id\tlength\teff_length\test_counts\ttpm\n" + rows)
    assert read(tmp_path / "a.tsv").matrix.to_array().tolist() == [[7, 168.12, 20]]


def test_transcripts_are_summed_only_on_request(tmp_path):
    (tmp_path / "a.isoforms.results").write_text(
        "transcript_id\tgene_id\tlength\texpected_count\tTPM\nT1\tG\t9\t1\t5\nT2\tG\t9\t2\t5\n"
    )
    assert list(read(tmp_path / "a.isoforms.results").genes.index) == ["T1", "T2"]
    assert list(read(tmp_path / "a.isoforms.results", gene_column="gene_id").genes.index) == [*"GG"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 1),
        ({"layer": "reverse"}, 3),
        ({"layer": "fpkm_unstranded"}, 5),
        ({"values": "abundance"}, 4),
    ],
)
def test_gdc_columns(options, expected, tmp_path):
    (tmp_path / "a.tsv").write_text(
        "# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\tstranded_first\t"
        "stranded_second\ttpm_unstranded\tfpkm_unstranded\n"
        "N_unmapped\t\t\t9\t9\t9\t\t\nE1.5\tTP53\tprotein_coding\t1\t2\t3\t4\t5\n"
    )
    found = read(tmp_path / "a.tsv", **options)
    assert found.matrix.to_array().tolist() == [[expected]]
    assert found.genes["symbol"].to_dict() == {"E1.5": "TP53"}


@pytest.mark.parametrize(
    ("header", "samples"), [("", ["a_1", "a_2"]), ("\t\t\tx/wt.bam\tx/ko.bam\n", ["wt", "ko"])]
)
def test_htseq_with_attributes_and_several_samples(header, samples, tmp_path):
    (tmp_path / "a.txt").write_text(
        header + "E1\t7157\tTP53\t1\t2\nE2\t4609\tMYC\t3\t4\n__alignment_not_unique\t\t\t9\t9\n"
    )
    found = read(tmp_path / "a.txt")
    assert found.genes["symbol"].to_dict() == {"E1": "TP53", "E2": "MYC"}
    assert list(found.samples.index) == samples
    assert found.matrix.to_array().tolist() == [[1, 3], [2, 4]]


def test_geo_keeps_both_channels_and_repeated_characteristics(tmp_path):
    lines = [("ch1", "tissue: liver"), ("ch1", "tissue: lobe"), ("ch2", "tissue: pool")]
    head = "".join(f"!Sample_characteristics_{ch}\t{cell}\t{cell}\n" for ch, cell in lines)
    (tmp_path / "a.txt").write_text(
        f"!Series_title\tx\n{head}ID_REF\tGC\tTotal\n1\t.5\t2\n2\t3\t4\n!series_matrix_table_end\n"
    )
    assert read(tmp_path / "a.txt").samples.loc["GC"].to_dict() == {
        "tissue": "liver",
        "tissue_2": "lobe",
        "tissue_ch2": "pool",
    }


def test_a_named_mtx_is_the_one_that_is_read(tmp_path):
    io.mmwrite(tmp_path / "matrix.mtx", sparse.coo_array(1 + VALUES.T))
    io.mmwrite(tmp_path / "UniqueAndMult-EM.mtx", sparse.coo_array(VALUES.T))
    (tmp_path / "features.tsv").write_text("\n".join(GENES))
    (tmp_path / "barcodes.tsv").write_text("\n".join(SAMPLES))
    assert_is_the_matrix(read(tmp_path / "UniqueAndMult-EM.mtx"))


def test_antibodies_and_guides_of_an_h5ad_are_not_genes(tmp_path):
    kinds = ["Gene Expression"] * 5 + ["Antibody Capture", "CRISPR Guide Capture"]
    var = pd.DataFrame({"feature_types": kinds}, [*GENES, "CD3", "sg1"])
    values = np.hstack([VALUES, np.ones((3, 2))])
    anndata.AnnData(values, pd.DataFrame(index=SAMPLES), var).write_h5ad(tmp_path / "a.h5ad")
    found, account = account_of(read, tmp_path / "a.h5ad")
    assert_is_the_matrix(found)
    assert account["CD3"].startswith("Antibody") and account["sg1"].startswith("CRISPR")


def test_seuratdisk_has_its_names_and_labels_and_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr("genespan.files.h5ad.MOST_LOADED_VALUES", 0)
    monkeypatch.delattr(anndata, "read_h5ad")
    stored = sparse.csr_array(VALUES)
    with h5py.File(tmp_path / "a.h5ad", "w") as file:
        for name in ("data", "indices", "indptr"):
            file[f"raw/X/{name}"] = getattr(stored, name)
        file["raw/X"].attrs.update({"encoding-type": [b"csr_matrix"], "shape": stored.shape})
        file["obs/_index"], file["raw/var/_index"], file["var/_index"] = SAMPLES, GENES, GENES[:2]
        file["obs/kind"], file["obs/__categories/kind"] = [1, 0, -(2**31)], ["B", "T"]
    found = read(tmp_path / "a.h5ad", layer="raw")
    assert_is_the_matrix(found)
    assert found.samples["kind"].tolist()[:2] == ["T", "B"] and found.samples["kind"].isna().iloc[2]
