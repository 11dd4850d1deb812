import pandas as pd
import pytest

from genespan.design import Roles
from genespan.errors import InputError
from genespan.files.lists import read_gene_sets, read_known_network, read_regulators
from genespan.files.sheet import join_sheet

SAMPLES = pd.DataFrame(index=pd.Index(["wt-1", "007", "ko"], name="sample"))
GENES = pd.DataFrame({"symbol": ["TP53", "MYC", "nan"]}, pd.Index(["E1", "E2", "E3"], name="gene"))


def saved(tmp_path, content, encoding="utf-8"):
    (tmp_path / "file.csv").write_text(content, encoding, newline="")
    return tmp_path / "file.csv"


@pytest.mark.parametrize(
    "content",
    [
        "sample,dose,kind\nko,2.5,b\nwt-1,1,a\n007,,a\n",
        "kind\tdose\tid\tnotes\r\nb\t2.5\tko\t\r\na\t1\twt-1\t\r\na\tNA\t007\t\r\nc\t3\textra\t\r\n",
        "Our samples;;\n;;\nSample;dose;kind\nKO;2,5;b\nwt.1;1;a\nX007;;a\n",
        '"dose" "kind"\n"ko" 2.5 "b"\n"wt-1" 1 "a"\n"007" NA "a"\n',
        "bam,dose,kind\n/data/ko.bam,2.5,b\n/data/wt-1.sorted.bam,1,a\n/data/007.bam,,a\n",
    ],
)
def test_sheets_are_joined_by_name(content, tmp_path):
    joined = join_sheet(SAMPLES, GENES.index, saved(tmp_path, content, "utf-8-sig"))
    assert joined["kind"].tolist() == ["a", "a", "b"]
    assert joined["dose"].fillna(-1).tolist() == [1, -1, 2.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sample,kind\nwt-11,a\n007,a\nko,b\n", r"'wt-1' \(nearest: 'wt-11'\)"),
        ("sample,kind\nwt-1,a\n007,a\nko,b\nko,c\n", "'ko' has several rows"),
        ("sample,kind\nE1,a\nE2,a\nE3,b\n", "transposed"),
    ],
)
def test_a_mismatch_stops_the_run(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        join_sheet(SAMPLES, GENES.index, saved(tmp_path, content))


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nnan\n",
        "tf\r\ntp53\r\n\r\nE3\r\nabsent\r\n",
        '"","x"\n"1","E1"\n"2","E3"\n',
        "TP53, nan",
    ],
)
def test_regulator_lists(content, tmp_path):
    assert read_regulators(saved(tmp_path, content), GENES).tolist() == [0, 2]


def test_a_list_of_other_genes_is_refused(tmp_path):
    with pytest.raises(InputError, match="no name here is a gene"):
        read_regulators(saved(tmp_path, "Trp53\nSox2\n"), GENES)


@pytest.mark.parametrize(
    ("content", "signs"),
    [
        ("regulator,target,sign\nTP53,MYC,-\nE2,E3,+\n", [-1, 1]),
        ("Target\tTF\nMYC\tTP53\nE3\tE2\n", [0, 0]),
        ("E1\tE2\t1\nE2\tE3\t1\nE3\tE1\t0\n", [0, 0]),
    ],
)
def test_known_networks(content, signs, tmp_path):
    known = read_known_network(saved(tmp_path, content), GENES)
    assert known.to_dict("list") == {
        "regulator": ["E1", "E2"],
        "target": ["E2", "E3"],
        "sign": signs,
    }


def test_gene_sets_are_matched_by_symbol(tmp_path):
    sets = read_gene_sets(saved(tmp_path, "growth\thttp://x\tMYC\ttp53\tother\n"), GENES)
    assert {name: list(ids) for name, ids in sets.items()} == {"growth": ["E1", "E2"]}


def test_thousands_separators_and_decomposed_accents(tmp_path):
    samples = pd.DataFrame(index=["Zo\u00e9", "b"])
    joined = join_sheet(
        samples, GENES.index, saved(tmp_path, "id;hours\nZoe\u0301;1.200,5\nb;0,5\n")
    )
    assert joined["hours"].tolist() == [1200.5, 0.5]


def test_batches_that_differ_only_in_case_are_refused():
    with pytest.raises(InputError, match="only in letter case: 'run1', 'Run1'"):
        Roles(batch="run").check(SAMPLES.assign(run=["run1", "Run1", "run2"]), None)
