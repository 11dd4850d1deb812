import gzip

import pandas as pd
import pytest

from genespan.errors import InputError
from genespan.names import find_genes
from genespan.reading.gene_names import read_gene_names
from genespan.reading.gene_sets import read_gene_sets
from genespan.reading.layout import gene_table
from genespan.reading.lists import read_regulators
from genespan.reading.networks import read_known_network
from saving import account_of, saved

GENES = pd.DataFrame({"symbol": ["TP53", "MYC", "nan"]}, pd.Index(["E1", "E2", "E3"], name="gene"))


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nnan\n",
        "tf\r\ntp53\r\n\r\nE3\r\nabsent\r\n",
        '"","x"\n"1","E1"\n"2","E3"\n',
        "TP53, nan",
        "symbol,Is TF?\nTP53,Yes\nMYC,No\nnan,Yes\n",
        "target,regulator\nMYC,TP53\nE1,nan\nnan,TP53\n",
    ],
)
def test_regulator_lists(content, tmp_path):
    assert find_genes(read_regulators(saved(tmp_path, content), GENES), GENES).tolist() == [0, 2]


def test_a_list_of_other_genes_is_refused(tmp_path):
    with pytest.raises(InputError, match="no name here is a gene"):
        read_regulators(saved(tmp_path, "Trp53\nSox2\n"), GENES)


@pytest.mark.parametrize(
    ("content", "signs"),
    [
        ("regulator,target,sign\nTP53,MYC,-\nE2,E3,+\n", [-1, 1]),
        ("Target\tTF\nMYC\tTP53\nE3\tE2\n", [0, 0]),
        ("E1\tE2\t1\nE2\tE3\t1\nE3\tE1\t0\n", [0, 0]),
        ("E1\tE2\t1.0\nE2\tE3\t1.0\nE3\tE1\t0.0\n", [0, 0]),
        ("tf,gene,known\nE1,E2,TRUE\nE2,E3,true\nE3,E1,FALSE\n", [0, 0]),
        (",source,target,weight\n0,E1,E2,−0.5\n1,E2,E3,2\n2,E3,E1,0\n", [-1, 1]),
        ("source,target,is_stimulation,is_inhibition\nE1,E2,0,1\nE2,E3,1,0\n", [-1, 1]),
        ("from;to;mor\nE1;E2;−1\nE2;E3;0\n", [-1, 0]),
        ("source,target,p\nE1,E2,0\nE2,E3,0.01\n", [0, 0]),
        ("E1 inhibits E2\nE2 activates E3\n", [-1, 1]),
        ("E1\tE2\tRepression\t123\nE1\tE2\tActivation\t45\nE2\tE3\tActivation\t6\n", [0, 1]),
        (",TP53,MYC\nE1,0,0\nE2,-1,0\nE3,0,1\n", [-1, 1]),
        ("regulator,E1,E2,E3\nE1,0,1,0\nE2,0,0,1\nE3,0,0,0\n", [0, 0]),
        ("target,E1,E2,E3\nE1,F,F,F\nE2,T,F,F\nE3,F,T,F\n", [0, 0]),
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


def test_a_square_network_must_say_which_side_regulates(tmp_path):
    with pytest.raises(InputError, match="Write 'regulator' or 'target' in its first cell"):
        read_known_network(saved(tmp_path, ",E1,E2\nE1,0,1\nE2,0,0\n"), GENES)
    hub = read_known_network(saved(tmp_path, ",E1,E2,E3\nE1,0,1,1\nE2,0,0,0\nE3,0,0,0\n"), GENES)
    assert set(hub["regulator"]) == {"E1"}


def test_row_numbers_are_not_entrez_ids(tmp_path):
    genes = gene_table(pd.Index(["1", "2", "3", "7157", "4609"]))
    assert read_regulators(saved(tmp_path, '"","x"\n1,7157\n2,99\n3,4609\n'), genes) == [
        "7157",
        "4609",
    ]
    known = read_known_network(saved(tmp_path, "7157\t4609\t1\n7157\t2\t1\n"), genes)
    assert known["target"].tolist() == ["4609", "2"]


def test_names_that_match_nothing_are_accounted_for(tmp_path):
    _, account = account_of(read_regulators, saved(tmp_path, "gene\nTP53\nSOX2\n"), GENES)
    assert account == {"SOX2": "not a gene of the matrix"}


def test_gene_sets_lose_no_set_and_no_first_gene(tmp_path):
    content = 'A\t"x\tE1\nA\tx\tE2\tE3\nB\tE1\tE2\nMYC_UP\tMYC\tE1,1.0\n'
    assert {k: list(v) for k, v in read_gene_sets(saved(tmp_path, content), GENES).items()} == {
        "A": ["E1"],
        "A (2)": ["E2", "E3"],
        "B": ["E1", "E2"],
        "MYC_UP": ["E1"],
    }


GTF = "#!genome-build x\n" + "".join(
    f'1\thavana\t{kind}\t1\t9\t.\t+\t.\tgene_id "{gene}"; gene_version "2"; gene_name "{name}";\n'
    for gene, name in [("ENSG01", "TP53"), ("ENSG02.7", "MYC")]
    for kind in ("gene", "exon")
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gtf.gz", GTF),
        ("a.tsv.gz", "ENSG01\tTP53\tGene Expression\nENSG02.7\tMYC\tGene Expression\n"),
        (
            "a.csv.gz",
            "Gene name,Gene type,Gene stable ID\nTP53,a,ENSG01\nMYC,b,ENSG02\n,c,ENSG03\n",
        ),
    ],
)
def test_gene_names_forgive_versions(name, content, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()))
    genes = gene_table(pd.Index(["ENSG01.3", "ENSG02", "ENSG03"]))
    named, account = account_of(read_gene_names, tmp_path / name, genes)
    assert named["symbol"].tolist() == ["TP53", "MYC", "ENSG03"]
    assert list(account) == ["ENSG03"]
    with pytest.raises(InputError, match="no id of the matrix has a name here"):
        read_gene_names(tmp_path / name, GENES)
