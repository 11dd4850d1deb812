"""Which genes and gene sets differ between two conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genespan.files.result import Part, Result, subfolders, table
from genespan.files.tables import read_json


@dataclass(frozen=True)
class ContrastSummary:
    """`pairing` is paired, partly paired or unpaired. `terms` were adjusted for."""

    test_samples: int
    reference_samples: int
    test_units: int
    reference_units: int
    pairing: str
    terms: Sequence[str]
    residual_df: int
    tested_genes: int
    untested_genes: int
    method: str


class Differences(Result):
    """Of one contrast."""

    genes = table("genes.tsv")
    enrichment = table("enrichment.tsv")
    summary = Part("summary.json", lambda path: ContrastSummary(**read_json(path)))


def read(folder: Path) -> dict[str, Differences]:
    return {path.name: Differences(path) for path in subfolders(folder, "genes.tsv")}
