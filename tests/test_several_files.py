import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from genespan.errors import InputError
from genespan.reading.sheet import annotate
from genespan.roles import Roles
from saving import account_of, read, saved

# The second run has its genes in another order and version, lacks one, and has one more.
RUNS = {
    "ctl": pd.DataFrame([[1, 2, 3, 4], [5, 0, 7, 8]], ["AA", "CC"], ["ENSG1.1", "B", "C", "D"]),
    "trt": pd.DataFrame([[9, 1, 0, 3], [4, 5, 6, 7]], ["AA", "GG"], ["C", "ENSG1.2", "B", "E"]),
}


def triplet(folder, run, prefix=""):
    saved(folder, "\n".join(run.columns), f"{prefix}features.tsv")
    saved(folder, "\n".join(run.index), f"{prefix}barcodes.tsv")
    io.mmwrite(folder / f"{prefix}matrix.mtx", sparse.coo_array(run.T))


def h5ad(path, run):
    # One run is dense, and the other sparse.
    values = sparse.csr_matrix(run) if "E" in run else run.to_numpy()
    anndata.AnnData(values, run[[]], run.T[[]]).write_h5ad(path)


FORMS = {
    "*/outs": lambda folder, name, run: triplet(folder / name / "outs", run),
    "*_matrix.mtx": lambda folder, name, run: triplet(folder, run, f"{name}_"),
    "*": lambda folder, name, run: triplet(folder, run, f"{name}_"),
    "": lambda folder, name, run: triplet(folder, run, f"{name}_"),
    "*.h5ad": lambda folder, name, run: h5ad(folder / f"{name}.h5ad", run),
    "*.csv": lambda folder, name, run: run.T.to_csv(folder / f"{name}.csv"),
}


def joined(pattern, folder):
    for name, run in RUNS.items():
        FORMS[pattern](folder, name, run)
    return account_of(read, folder / pattern)


@pytest.mark.parametrize("pattern", FORMS)
def test_files_are_joined_on_the_genes_that_all_have(pattern, tmp_path):
    found, account = joined(pattern, tmp_path)
    assert list(found.genes.index) == ["ENSG1.1", "B", "C"]
    assert list(found.samples.index) == ["ctl_AA", "ctl_CC", "trt_AA", "trt_GG"]
    assert list(found.samples["file"]) == ["ctl", "ctl", "trt", "trt"]
    expected = [[1, 2, 3], [5, 0, 7], [1, 0, 9], [5, 6, 4]]
    np.testing.assert_array_equal(found.matrix.to_array(), expected)
    assert account["D"] == account["E"] == "not in every file"


def test_a_sheet_may_have_a_row_for_each_file(tmp_path):
    found, _ = joined("*.h5ad", tmp_path)
    sheet = saved(tmp_path, "run,dose\ntrt.h5ad,5\nctl.h5ad,0\n")
    assert annotate(found.samples, found.genes.index, sheet, Roles())["dose"].tolist() == [
        0,
        0,
        5,
        5,
    ]


@pytest.mark.parametrize(
    ("second", "message"),
    [("a\t1\nb\t2\n", "truncated"), ("x\t1\ny\t2\nc\t3\n", "lacks most genes")],
)
def test_a_file_of_other_genes_or_one_cut_short_is_refused(second, message, tmp_path):
    saved(tmp_path, "a\t1\nb\t2\nc\t3\n", "1.txt")
    saved(tmp_path, second, "2.txt")
    with pytest.raises(InputError, match=f"2.txt: .*{message}"):
        read(tmp_path / "*.txt")


def test_counts_beside_logs_are_refused(tmp_path):
    saved(tmp_path, "gene,a,b\nx,5,60\ny,8,9\n", "1.csv")
    saved(tmp_path, "gene,c,d\nx,2.3,5.9\ny,3.1,3.2\n", "2.csv")
    with pytest.raises(InputError, match=r"2.csv holds small fractions, like logs, but .*1.csv"):
        read(tmp_path / "*.csv")


def test_an_annotation_keeps_its_levels_whatever_its_type_in_each_file(tmp_path):
    for name, days in {"a": [1.0, 2.0], "b": ["1", "2"]}.items():
        obs = pd.DataFrame({"day": days}, [*"xy"])
        anndata.AnnData(np.eye(2), obs).write_h5ad(tmp_path / f"{name}.h5ad")
    assert read(tmp_path / "*.h5ad").samples["day"].tolist() == [*"1212"]
