"""The `genespan` command: write a first config, and start Snakemake on the shipped workflow."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from genespan.errors import InputError, concerning
from genespan.version import VERSION
from genespan.workflow.inputs import find_files
from genespan.workflow.shipped import workflow_root

CONFIG = Path("config.yaml")
VALUES = ("counts", "abundance", "transformed")
TEMPLATE = """\
# Run this with: genespan run --cores all
datasets:
  {name}:
    matrix: {matrix}
    values: {values}  # counts, abundance (TPM, intensities) or transformed (logs, used as given)
    {samples}  # a row for each sample
    # design:  # columns of the sample sheet
    #   batch: run
    #   protect: [disease]
    #   series: subject
    #   time: hours
    #   group: donor
    # contrasts:
    #   disease: {{column: disease, test: sick, reference: healthy}}
    # regulators: tfs.txt
    # gene_sets: sets.gmt
    # steps: [pca, genes, network, autoencoder]
# Every setting is described in {reference}
"""


def _likely_values(matrix: str, samples: str | None) -> str:
    # The numerical stack is slow to import, and `run` has no use for it.
    from genespan.preprocess.profile import likely_values, profile_matrix
    from genespan.reading.matrices import read_matrix
    from genespan.reading.options import MatrixOptions

    read = read_matrix(find_files(matrix, "matrix"), MatrixOptions(sheet=samples))
    values = likely_values(profile_matrix(read.matrix))
    print(f"{len(read.genes):,} genes by {len(read.samples):,} samples look like `{values}`.")
    return values


def init(matrix: str | None, values: str | None, samples: str | None) -> None:
    if CONFIG.exists():
        raise InputError(f"{CONFIG} is already here. Edit it, or move it away first.")

    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    name = re.sub(r"[\W_]+", "_", Path(matrix or "").name.partition(".")[0]).strip("_")
    with concerning(matrix):
        values = values or (_likely_values(matrix, samples) if matrix else "counts")
    text = TEMPLATE.format(
        name=quoted(name or "my_data"),
        matrix=quoted(matrix or "counts.tsv"),
        values=values,
        samples=f"samples: {quoted(samples)}" if samples else "# samples: samples.tsv",
        reference=workflow_root() / "config/README.md",
    )
    CONFIG.write_text(text, encoding="utf-8")
    print(f"Wrote {CONFIG}. Check it, then: genespan run --cores all")


def snakemake_arguments(given: list[str]) -> list[str]:
    """Shipped profiles by name, and this folder's config unless another is named."""
    root, arguments = workflow_root(), []
    for argument in given:
        arguments += argument.split("=", 1) if argument.startswith("--profile=") else [argument]
    for k, name in enumerate(arguments[1:], start=1):
        shipped = root / "config/profiles" / name
        if (
            arguments[k - 1] == "--profile"
            and shipped.is_dir()
            and not Path(name, "config.yaml").exists()
        ):
            arguments[k] = str(shipped)
    has_config = any(argument.startswith("--configfile") for argument in arguments)
    config = ["--configfile", str(CONFIG)] if CONFIG.exists() and not has_config else []
    return [*config, "--snakefile", str(root / "Snakefile"), *arguments]


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        command = [sys.executable, "-m", "snakemake", *snakemake_arguments(sys.argv[2:])]
        os.execv(sys.executable, command)
    parser = argparse.ArgumentParser(prog="genespan", description=__doc__)
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="{init,run}")
    first = commands.add_parser("init", help=f"write {CONFIG} for a matrix")
    first.add_argument("matrix", nargs="?", help="a file, a 10x folder, or a quoted glob")
    first.add_argument("--values", choices=VALUES, help="judged from the matrix if not given")
    first.add_argument("--samples", help="the sample sheet")
    commands.add_parser(
        "run", help=f"run {CONFIG}, or else the examples; takes Snakemake's options"
    )
    try:
        init(**vars(parser.parse_args()))
    except InputError as error:
        sys.exit(f"Error: {error}")
