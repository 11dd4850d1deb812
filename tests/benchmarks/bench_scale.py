"""Whole runs, and each rule in them, at the sizes that people bring."""

import json
import re
import shutil
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from genespan.files.h5ad import write_h5ad
from genespan.matrix import Expression, Matrix
from genespan.stages import STAGES
from genespan.workflow.needs import WORK
from genespan.workflow.shape import Shape
from measuring import goal, speed_goal, watched, watched_run
from planted import bulk_counts, cell_counts, names, save_matrix
from running import ROOT, table

GENESPAN = Path(sys.executable).with_name("genespan")
DISTINCT_CELLS = 100_000


def save_cells(folder, cells):
    """20,000 genes, about 500 detected in a cell. Beyond 100,000, cells repeat."""
    counts = cell_counts(min(cells, DISTINCT_CELLS), 20_000, np.random.default_rng(9))
    matrix = Matrix.from_reader(
        lambda start, stop: counts[np.arange(start, stop) % counts.shape[0]],
        (cells, 20_000),
        cells * 500,
    )
    tables = (
        pd.DataFrame(index=names("cell", cells, "sample")),
        pd.DataFrame(index=names("G", 20_000, "gene")),
    )
    write_h5ad(folder / "cells.h5ad", Expression(matrix, *tables))
    return {"matrix": "cells.h5ad", "values": "counts"}


def save_bulk(folder, samples, genes):
    counts = bulk_counts(samples, genes, np.random.default_rng(9)).astype(int)
    return {"matrix": save_matrix(folder / "counts.tsv", counts), "values": "counts"}


def cells(folder):
    dataset = save_cells(folder, 200_000)
    watched_run(folder, dataset, "pca/scores.tsv")  # compiles, and fills the file cache for both
    shutil.rmtree(folder / "results")
    ours = watched_run(folder, dataset, "pca/scores.tsv")
    script = [sys.executable, Path(__file__).with_name("scanpy_pca.py"), "cells.h5ad"]
    for solver, genes in product(("arpack", "covariance_eigh"), ("variance", "dispersion")):
        peer = watched([*script, solver, genes], folder)
        title = f"200,000 cells to scores, against scanpy: `{solver}`, genes by {genes}"
        yield speed_goal(title, ours.seconds, peer.seconds, 2)
        peaks = f"{ours.peak_mb:,.0f} MB against {peer.peak_mb:,.0f} MB"
        found = f"{peer.peak_mb / ours.peak_mb:.1f}× ({peaks})"
        yield goal("Less memory", found, "2×", peer.peak_mb >= 2 * ours.peak_mb)
    watched_run(folder, dataset | {"steps": ["pca", "genes"]}, "report.html")
    size = (folder / "results/a/report.html").stat().st_size / 1e6
    yield goal("Their report, with `pca` and `genes`", f"{size:.1f} MB", "15 MB", size < 15)
    shutil.rmtree(folder / "results")
    run = watched_run(folder, save_cells(folder, 1_000_000), "pca/scores.tsv")
    yield goal(
        "1,000,000 cells to scores",
        f"{run.peak_mb / 1e3:.1f} GB, {run.seconds:.0f} s",
        "4 GB",
        run.peak_mb < 4000,
    )


def kinds_of_work():
    """Each rule's kind of work, as the rules state it."""
    text = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    rules = re.split(r"^(?:rule|checkpoint) ", text, flags=re.MULTILINE)[1:]
    found = (re.match(r'(\w+):.*?memory_for\((?:setting\()?"(\w+)"', r, re.DOTALL) for r in rules)
    kinds = WORK | {kind: work for stage in STAGES.values() for kind, work in stage.work.items()}
    return {m[1]: kinds[m[2].replace("architecture", "residual")] for m in found if m}


INPUTS = {
    "12 × 60,000": lambda folder: save_bulk(folder, 12, 60_000),
    "100 × 20,000": lambda folder: save_bulk(folder, 100, 20_000),
    "1,000 × 20,000": lambda folder: save_bulk(folder, 1000, 20_000),
    "10,000 cells": lambda folder: save_cells(folder, 10_000),
    "100,000 cells": lambda folder: save_cells(folder, 100_000),
}


def rules(folder):
    """Seconds and peak megabytes of every rule, through the installed command."""
    columns, work = {}, kinds_of_work()
    for number, (title, save) in enumerate(INPUTS.items()):
        (project := folder / str(number)).mkdir()
        (project / "config.yaml").write_text(json.dumps({"datasets": {"a": save(project)}}))
        run = watched([GENESPAN, "run", "--cores", "2"], project)
        results, column, used = project / "results/a", {}, []
        shape = Shape.of(json.loads((results / "preprocess/summary.json").read_text()))
        for rule, peak in run.script_mb.items():
            stems = rule.replace("train_autoencoder", "(train_autoencoder|repeat_training)")
            jobs = [
                path
                for path in results.glob("benchmarks/*")
                if re.fullmatch(rf"{stems}(_.*)?", path.stem)
            ]
            column[f"`{rule}`"] = f"{sum(table(job)['s'][0] for job in jobs):.0f} s, {peak:,.0f} MB"
            used += [(peak / work[rule].megabytes(shape), rule)] if rule in work else []
        columns[title] = column | {
            "**Whole run**": f"**{run.seconds:.0f} s, {run.peak_mb:,.0f} MB**",
            "Largest share used of the memory asked for": "{:.0%} (`{}`)".format(*max(used)),
        }
        print(title, columns[title], flush=True)
        shutil.rmtree(project)
    order = [f"`{rule}`" for rule in ("read_matrix", "check_inputs", *sorted(work))] + list(
        columns[title]
    )[-2:]
    return (
        pd.DataFrame(columns)
        .reindex(order)
        .dropna(how="all")
        .fillna("")
        .reset_index(names="Rule")
        .to_dict("records")
    )
