import pandas as pd
import pytest

from genespan.errors import InputError
from genespan.reading.sheet import annotate
from genespan.roles import Roles
from saving import account_of, saved

SAMPLES = pd.DataFrame(index=pd.Index(["wt-1", "007", "ko"], name="sample"))


def joined_with(content, tmp_path, samples=SAMPLES, **roles):
    path = saved(tmp_path, content, encoding="utf-8-sig")
    return account_of(annotate, samples, pd.Index(["E1", "E2", "E3"]), path, Roles(**roles))


def numbered(count):
    return pd.DataFrame(index=[str(k + 1) for k in range(count)])


@pytest.mark.parametrize(
    "content",
    [
        "sample,dose,kind\nko,2.5,b\nwt-1,1,a\n007,,a\n",
        "kind\tdose\tid\tnotes\r\nb\t2.5\tko\t\r\na\t1\twt-1\t\r\na\tNA\t007\t\r\nc\t3\textra\t\r\n",
        "Our samples;;\n;;\nSample;dose;kind\nKO;2,5;b\nwt.1;1;a\nX007;;a\n",
        '"dose" "kind"\n"ko" 2.5 "b"\n"wt-1" 1 "a"\n"007" NA "a"\n',
        "[Header]\nDate,1/1/20,x\n[Data]\nSample_ID,dose,kind\nko,2.5,b\nwt-1,1,a\n7,,a\n",
        "bam,dose,kind\n/data/ko.bam,2.5,b\n/data/wt-1.sorted.bam,1,a\n/data/007.bam,,a\n",
    ],
)
def test_sheets_are_joined_by_name(content, tmp_path):
    joined, _ = joined_with(content, tmp_path)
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
        joined_with(content, tmp_path)


def test_thousands_separators_and_decomposed_accents(tmp_path):
    samples = pd.DataFrame(index=["Zo\u00e9", "b"])
    joined, _ = joined_with("id;hours\nZoe\u0301;1.200,5\nb;0,5\n", tmp_path, samples)
    assert joined["hours"].tolist() == [1200.5, 0.5]


def test_batches_that_differ_only_in_case_are_refused():
    with pytest.raises(InputError, match="only in letter case: 'run1', 'Run1'"):
        Roles(batch="run").check(SAMPLES.assign(run=["run1", "Run1", "run2"]))


@pytest.mark.parametrize(
    "content",
    [
        '"","mouse","kind"\n1,3,c\n2,1,a\n3,2,b\n',
        "mouse\tkind\n1\t3\tc\n2\t1\ta\n3\t2\tb\n",
        "X,mouse,kind\n1,3,c\n2,1,a\n3,9,z\n4,2,b\n",
        "order,sample,kind\n1,3,c\n2,1,a\n3,2,b\n",
        ",kind\n3,c\n1,a\n2,b\n",
    ],
)
def test_row_numbers_are_ids_only_where_nothing_else_is(content, tmp_path):
    assert joined_with(content, tmp_path, numbered(3))[0]["kind"].tolist() == [*"abc"]


def test_two_columns_that_could_both_be_the_ids_are_refused(tmp_path):
    with pytest.raises(InputError, match="'cage' and 'mouse' both hold"):
        joined_with("cage,mouse,kind\n1,3,c\n2,1,a\n3,2,b\n", tmp_path, numbered(3))


def test_a_row_for_each_lane(tmp_path):
    rows = "".join(f"{s},{s}_{lane}.fq.gz,{s * 9}{lane},k{s}\n" for s in "12" for lane in "12")
    joined, account = joined_with("sample,reads,bytes,kind\n" + rows, tmp_path, numbered(2))
    assert joined.to_dict("list") == {"kind": ["k1", "k2"]}
    assert {"reads", "bytes"} < set(account)
    with pytest.raises(InputError, match="differ in 'reads'"):
        joined_with("sample,reads,bytes,kind\n" + rows, tmp_path, numbered(2), batch="reads")


@pytest.mark.parametrize("stray", ["unknown", ">90", "-Inf", "#DIV/0!"])
def test_a_stray_word_leaves_a_numeric_column_numeric_and_is_named(stray, tmp_path):
    content = f"sample,age\n1,40\n2,{stray}\n3,61.5\n4,35\n"
    joined, account = joined_with(content, tmp_path, numbered(4))
    assert joined["age"].fillna(0).tolist() == [40, 0, 61.5, 35]
    assert ["tested on 3 samples" in reason for reason in account.values()] == [True]


def test_a_word_among_codes_or_in_a_role_is_a_label(tmp_path):
    rows = "".join(f"{k + 1},{k % 2},{k + 10}\n" for k in range(6))
    content = f"sample,stage,donor\n{rows}7,pilot,pool\n"
    joined, account = joined_with(content, tmp_path, numbered(7), group="donor")
    assert joined.loc["7"].tolist() == ["pilot", "pool"]
    assert list(account) == ["stage"]
