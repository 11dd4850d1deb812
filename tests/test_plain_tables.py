"""Tables that no known program wrote: read exactly, or refused with the cure."""

import csv
import io

import numpy as np
import pytest

from genespan.errors import InputError
from planted import bulk_counts, save_matrix
from saving import account_of, read, saved

SAMPLE_NAMES = [
    *("GC", "LEN", "Total", "Start", "End", "sum", "SD", "NA", "1", "007", "2.5", "wt 1", "kö;2"),
    *("a,b", 'say "x"', "=1+1", "Lipid", "T", "B", "SD_1", "30 min", "mean KO", "s.bam", "X1"),
]
GENE_NAMES = [
    *("NA", "nan", "01005", "SEPT2", "1-Mar", "Ébène-1", "5S rRNA", "a,b", "1e5", "TRUE", "sum"),
    *("Total", "ID", "=1+1", "7157", "GC", "None", "mt:CoI", "Inf", "gene", "x;y", "Act5C'"),
]


def written(value, decimal, grouped):
    text = f"{value:,.10g}" if grouped else f"{value:.10g}"
    return (
        ""
        if np.isnan(value)
        else text.translate(str.maketrans(".,", ",."))
        if decimal == ","
        else text
    )


def random_table(rng):
    """A matrix and its names, the text of one way to save it, and the options that it needs."""
    samples, genes = rng.integers(3, 9), rng.choice([4, 30, 260])
    plain = [f"S{k}" for k in range(40)], [f"G{k}" for k in range(300)]
    samples = list(rng.permutation(SAMPLE_NAMES + plain[0])[:samples])
    genes = list(rng.permutation(GENE_NAMES + plain[1][: 2 * genes])[:genes])
    kind = rng.choice(["counts", "abundance", "transformed"])
    values = rng.lognormal(4, 2, (len(samples), len(genes)))
    values = (np.log(values) if kind == "transformed" else values).round(
        0 if kind == "counts" else rng.integers(1, 5)
    )
    if rng.random() < 0.3:  # sorted, so that the first rows are unlike the rest
        values = values[:, np.argsort(values.max(0))[:: rng.choice([1, -1])]]
    values[rng.random(values.shape) < 0.02 * (rng.random() < 0.3)] = np.nan

    delimiter = rng.choice(["\t", ",", ";"])
    decimal = "," if delimiter != "," and rng.random() < 0.4 else "."
    in_rows, grouped = rng.random(2) < 0.25
    tops, sides, numbers = (genes, samples, values) if in_rows else (samples, genes, values.T)
    corner = rng.choice(["", "sample" if in_rows else "gene", "id", "Name"])
    columns = [[corner, *sides]]
    if not in_rows:
        extras = {"symbol": "Abc{}", "Length": "1{}", "description": "a protein {}", "chr": "{}"}
        chosen = [title for title in extras if rng.random() < 0.2]
        columns += [[t, *(extras[t].format(k % 7) for k in range(len(sides)))] for t in chosen]
    if corner and rng.random() < 0.2:
        columns.insert(0, ["", *range(1, len(sides) + 1)])
    for top, column in zip(tops, numbers.T, strict=True):
        columns.append([top, *(written(value, decimal, grouped) for value in column)])
    rows = [list(row) for row in zip(*columns, strict=True)]
    if not rows[0][0] and rng.random() < 0.5:
        del rows[0][0]
    if rng.random() < 0.2:
        rows = [["Table S1: all counts"], [], *rows, [], ["Source: our own data"]]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]).item()
    csv.writer(text, delimiter=str(delimiter), quoting=quoting).writerows(rows)
    options = {"values": kind, "samples_in_rows": True if in_rows else None}
    return values, samples, genes, text.getvalue(), options


@pytest.mark.parametrize("has_sheet", [False, True])
def test_a_random_matrix_comes_back_exactly_or_is_refused(has_sheet, tmp_path):
    refused = []
    for seed in range(400):
        values, samples, genes, text, options = random_table(np.random.default_rng(seed))
        if has_sheet:
            options["sheet"] = saved(
                tmp_path, "\n".join(["sample\tkind", *(f"{s}\ta" for s in samples)]), "sheet.tsv"
            )
        try:
            found = read(saved(tmp_path, text), **options)
        except InputError as error:
            refused.append((seed, str(error)))
            continue
        assert (list(found.samples.index), list(found.genes.index)) == (samples, genes), seed
        np.testing.assert_array_equal(found.matrix.to_array(), values, f"seed {seed}")
    # Half of the tables have a sample with a name such as GC, which only a sheet can settle.
    assert len(refused) < (30 if has_sheet else 200), refused


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("a,b,c\n5,6,7\n8,9,1\n2,2,2\n", "gene_column"),
        ("sample,G1,G2\nS1,5,6\nS2,7,8\n", "samples_in_rows"),
        (",ENSG00000141510,ENSG00000136997\nS1,5,6\nS2,7,8\n", "samples_in_rows"),
        ("gene,a,GC,b\nx,5,6,7\ny,8,9,1\n", "'GC' may not be samples.*ignore_columns"),
        ("gene,a,b,P.Value\nx,5,6,7\ny,8,9,1\n", "'P.Value' may not"),
        ("gene,a,b,meanCtl\nx,5,6,7\ny,8,9,1\n", "'meanCtl' may not"),
        ("gene,a_count,b_count,a_fpkm,b_fpkm\nx,5,6,7,1\ny,8,9,1,4\n", "'a_fpkm', 'b_fpkm' may"),
        ("gene,a,a_det,b,b_det\nx,50,0.1,70,0.5\ny,80,0.9,10,0.01\n", "'a_det', 'b_det' may"),
        ("gene,a,gene,b\nx,5,y,6\ny,8,x,9\n", "pasted side by side"),
        ("gene,sample,count\nx,a,5\nx,b,6\ny,a,1\ny,b,2\n", "Pivot the table"),
        ("gene;a;b\nx;5;1.456\ny;8;9\n", "'1.456' could hold"),
        ("gene,a,b\nx,5,6\ny,8,9\nz,1,>10\n", "line 4, column 'b'.*ignore_columns"),
    ],
)
def test_doubt_is_refused_with_its_cure(text, cure, tmp_path):
    with pytest.raises(InputError, match=cure):
        read(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("no,a,b\n7,5,6\n3,8,9\n", {"gene_column": "No"}),
        ("sample,a,b\n7,5,6\n3,8,9\n", {"samples_in_rows": False}),
        ("sample,a,b\n7,5,6\n3,8,9\n", {"sheet": "sample\na\nb\n"}),
        ("locus,a,b\n7,5,6\n3,8,9\n", {"sheet": "sample\na\nb\n"}),
        (
            "id,a,Detection Pval,b,Detection Pval\n7,5,.1,6,.2\n3,8,0,9,1\n",
            {"ignore_columns": ["detection*"]},
        ),
        ("id,a,b,padj,GC\n7,5,6,<0.01,41\n3,8,9,0.5,52\n", {"sheet": "sample\na\nb\n"}),
        ("id,a,b,Total\n7,5,6,11\n3,8,9,17\nTotal,13,15,28\n", {}),
        ("id,chr,start,end,a,b\n7,1,10,20,5,6\n3,X,30,40,8,9\n", {}),
        ("entrez,a,b\n7.0,5,6\n3.0,8,9\n", {}),
        ("gene_id a b\n1 7 5 6\n2 3 8 9\n", {}),
        ("id,a,b\nbatch,1,2\n7,5,6\n3,8,9\n", {}),
        ("id,a,b,gene_chr,gene_start,gene_end\n7,5,6,1,10,20\n3,8,9,2,30,40\n", {}),
        ("kind,ctl,,\nid,a,b,Total\n7,5,6,11\n3,8,9,17\n", {}),
        ("b,a,gene\n6,5,7\n9,8,3\n", {}),
        (",ctl,trt\nid,a,b\n,reads,reads\n7,5,6\n3,8,9\n", {}),
    ],
)
def test_the_config_the_sheet_or_the_numbers_settle_it(text, options, tmp_path):
    if "sheet" in options:
        options = {"sheet": saved(tmp_path, options["sheet"], "sheet.csv")}
    found = read(saved(tmp_path, text), **options)
    assert list(found.genes.index) == ["7", "3"]
    by_sample = dict(zip(found.samples.index, found.matrix.to_array().tolist(), strict=True))
    assert by_sample == {"a": [5, 8], "b": [6, 9]}


@pytest.mark.parametrize(
    "text",
    [
        "ensgene,symbol,a\nE1,X,1\nE2,X,2\nE3,Y,3\n",
        "symbol,ensgene,a\nX,E1,1\nX,E2,2\nY,E3,3\n",
        "gene,transcript_id,a\nX,E1,1\nX,E2,2\nY,E3,3\n",
        '"","gene_name","probe","a"\n1,X,E1,1\n2,X,E2,2\n3,Y,E3,3\n',
        ",gene_id,symbol,a\n9,E1,X,1\n4,E2,X,2\n7,E3,Y,3\n",
        "whatever,Gene Symbol,a\nE1,X,1\nE2,X,2\nE3,Y,3\n",
    ],
)
def test_ids_stay_ids(text, tmp_path):
    assert read(saved(tmp_path, text)).genes["symbol"].to_dict() == {
        "E1": "X",
        "E2": "X",
        "E3": "Y",
    }


def test_the_last_row_has_its_say_on_notation_and_on_a_columns_kind(tmp_path):
    body = "".join(f"G{k};;{k % 9};7\n" for k in range(500))
    found, account = account_of(read, saved(tmp_path, f"gene;flag;a;b\n{body}top;odd;1.450;12\n"))
    assert found.matrix.to_array()[:, -1].tolist() == [1450, 12]
    assert account == {"flag": "text, not numbers"}


def test_every_line_and_column_is_accounted_for(tmp_path):
    text = (
        "Our counts\n,gene,Length,a,b,biotype\n,,bp,reads,reads,\n1,x,9,5,6,coding\n"
        "2,,9,1,1,coding\n# redo\n3,y,9,8,9,coding\n4,__no_feature,,3,3,\nCounted in May\n"
    )
    found, account = account_of(read, saved(tmp_path, text))
    assert found.matrix.shape == (2, 2)
    assert set(account) == {
        *("Our counts", "bp reads reads", "# redo", "Counted in May", "row 2 under the header"),
        *("__no_feature", "column 1", "Length", "biotype"),
    }


def test_a_leading_column_that_does_not_follow_the_samples_is_in_doubt(tmp_path):
    rng = np.random.default_rng(0)
    counts = bulk_counts(5, 200, rng)
    path = save_matrix(tmp_path / "a.tsv", counts, ["mock", "s1", "s2", "s3", "s4"])
    assert read(path).matrix.n_samples == 5
    counts[0] = rng.integers(500, 9000, 200)
    with pytest.raises(InputError, match="'exons' may not be samples"):
        read(save_matrix(tmp_path / "a.tsv", counts, ["exons", "s1", "s2", "s3", "s4"]))


def test_numbers_about_the_samples_are_not_genes_of_a_transposed_table(tmp_path):
    found = read(saved(tmp_path, "sample,age,GC,MAX\na,40,5,6\nb,61,8,9\n"), samples_in_rows=True)
    assert (list(found.genes.index), found.samples["age"].tolist()) == (["GC", "MAX"], [40, 61])
