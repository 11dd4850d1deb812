"""Contrasts against PyDESeq2."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from measuring import goal, speed_goal, timed
from running import execute, shared_dataset, table
from studies import counts_from, fit, noise, sheet

PEER = [
    sys.executable,
    Path(__file__).with_name("pydeseq2_contrast.py"),
]


def pydeseq2(folder, counts, samples):
    """Its seconds, and its table with genes named by their positions."""
    pd.DataFrame(counts.astype(int), samples.index).to_csv(folder / "counts.tsv", sep="\t")
    samples.to_csv(folder / "samples.tsv", sep="\t")
    printed = execute([*PEER, "counts", "samples"], folder)
    return float(printed.split()[-1]), table(folder / "pydeseq2.tsv", 0)


def speed(folder, size):
    rng = np.random.default_rng(size)
    samples = sheet(*"ct" * (size // 2)).drop(columns="donor")
    samples["batch"] = np.repeat(["a", "b"], size // 2)
    logs = 0.25 * noise(samples, 20_000, rng)
    logs[samples["condition"] == "treated", :2000] += rng.normal(size=2000)
    counts = counts_from(logs, rng)
    ours, _ = timed(lambda: fit(counts, samples, "counts"))
    peer, _ = pydeseq2(folder, counts, samples)
    return speed_goal(f"20,000 genes, {size} samples: time against PyDESeq2", ours, peer, 20)


def pasilla(folder):
    block = shared_dataset("pasilla")
    samples = table(block["samples"], 0).rename(columns={"type": "batch"})
    samples = samples.replace("untreated", "control")
    counts = table(block["matrix"], 0)[samples.index].to_numpy(dtype=float).T
    theirs = pydeseq2(folder, counts, samples)[1].query("padj < 0.05").index
    ours = fit(counts, samples, "counts").genes.query("q_value < 0.05")["gene"]
    share = theirs.isin(ours).mean()
    found = f"{share:.1%} of its {len(theirs):,} ({len(ours):,} in all)"
    return goal(
        "`pasilla`: PyDESeq2's genes at q < 0.05 that are found", found, "80%", share >= 0.8
    )


def against_pydeseq2(folder):
    yield pasilla(folder)
    for size in (8, 500):
        yield speed(folder, size)
