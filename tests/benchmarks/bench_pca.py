"""Reading, PCA and the gene panel, beside their peers."""

import os
from functools import partial

import anndata
import numpy as np
import pandas as pd
import scanpy
import yaml
from scipy import linalg, sparse
from sklearn.decomposition import PCA

from genespan.centre import Centring
from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.genes.panel import PanelSettings, choose, panel_curves, splits
from genespan.genes.selection import greedy_columns
from genespan.matrix import Matrix
from genespan.pca.decomposition import decompose
from genespan.reading.matrices import read_matrix
from genespan.reading.options import MatrixOptions
from genespan.roles import Roles
from measuring import goal, speed_goal, timed, watched_run
from planted import bulk_counts, cell_counts, factors, save_matrix
from running import ROOT, shared_dataset


def reading(folder):
    counts = bulk_counts(1000, 60_000, np.random.default_rng(7))
    for kind, values in (
        ("counts", counts.astype(int)),
        ("decimals", np.log2(counts + 1).round(4)),
    ):
        path = save_matrix(folder / "matrix.tsv", values)
        os.sync()  # or writing it out would take one of the cores
        readers = (
            partial(read_matrix, [path], MatrixOptions("counts")),
            partial(pd.read_csv, path, sep="\t", index_col=0),
        )
        ours, peer = np.median([[timed(reader)[0] for reader in readers] for _ in range(5)], axis=0)
        yield speed_goal(f"60,000 × 1,000 {kind}, against `pandas.read_csv`", ours, peer, 2)


def compared(title, values, solvers):
    def ours():
        matrix = Matrix.of(values)
        components = decompose(matrix, Centring.fit(matrix, "all", False), 50)
        return components.singular_values, components.scores(matrix)

    def by_scanpy(solver):
        data = anndata.AnnData(sparse.csr_matrix(values) if sparse.issparse(values) else values)
        scanpy.pp.pca(data, 50, svd_solver=solver)
        return np.sqrt(data.uns["pca"]["variance"] * (values.shape[0] - 1))

    def by_scikit_learn(solver):
        pca = PCA(50, svd_solver=solver, random_state=0)
        pca.fit_transform(values)
        return pca.singular_values_

    seconds, (found, _) = timed(ours, 3)
    peers = {f"scikit-learn's `{s}`": timed(lambda s=s: by_scikit_learn(s), 2) for s in solvers}
    peers |= {f"scanpy's `{s}`": timed(lambda s=s: by_scanpy(s)) for s in solvers}
    fastest = min(peers, key=lambda name: peers[name][0])
    exact = PCA(50, svd_solver="arpack").fit(values.astype(float)).singular_values_
    off, theirs = (np.abs(each / exact - 1).max() for each in (found, peers[fastest][1]))
    yield speed_goal(f"{title}, against the fastest peer, {fastest}", seconds, peers[fastest][0], 2)
    yield goal(
        "Largest error of a singular value",
        f"{off:.0e} (that peer: {theirs:.0e})",
        "1e-06",
        off < 1e-6,
    )


def speed(_):
    rng = np.random.default_rng(7)
    yield from compared(
        "1,000 × 20,000 dense", factors(1000, 20_000, 20, rng), ["randomized", "arpack"]
    )
    cells = cell_counts(100_000, 2000, rng, 250).log1p()
    title = f"100,000 × 2,000, {cells.nnz / 2e8:.0%} filled"
    yield from compared(title, cells, ["covariance_eigh", "arpack"])


def panel(folder):
    none = np.empty(0, dtype=int)
    sizes, larger = np.arange(1, 51), np.arange(20, 301, 2)
    names = ("golub38", "flu_timecourse", "bladderbatch", "pbmc_facs", "bsubtilis")
    blocks = {name: shared_dataset(name) for name in (*names, "yeast_inductions", "dream4_2_all")}
    examples = yaml.safe_load((ROOT / "config/config.yaml").read_text())["datasets"]
    for name, block in (blocks | {"simulated": examples["simulated"]}).items():
        watched_run(folder, block, "preprocess/expression.h5ad")
        expression = read_h5ad(folder / "results/a/preprocess/expression.h5ad")
        matrix = expression.matrix.in_memory()
        design = Design(expression.samples, Roles(**block.get("design", {})))
        groups, perturbed = design.holdout_groups, design.perturbed(expression.genes)
        settings = PanelSettings(50, 2000, False, none, none, design.batch_model, perturbed)
        kept, variable, totals = [], [], []
        for split in splits(matrix, groups, settings, 1):
            orders = (
                choose(split.train, split.groups, split.centring, settings),
                linalg.qr(split.train, mode="r", pivoting=True)[1][:50],
                greedy_columns(split.train, 50),
            )
            totals.append(split.total)
            kept.append([1 - split.errors(order, sizes) / totals[-1] for order in orders])
            by_variance = np.argsort(-split.train.var(0))[:300]
            variable.append(1 - split.errors(by_variance, larger) / totals[-1])
        ours, *others = np.array(kept)[:, :, sizes == 20].squeeze(2).T
        matching = larger[np.mean(variable, axis=0) >= ours.mean()]
        leads = [
            f"{np.mean(ours - other):+.3f} ± {np.std(ours - other, ddof=1):.3f}" for other in others
        ]
        _, qr, greedy = np.average(kept, axis=0, weights=totals)
        curves = panel_curves(matrix, groups, settings, 1).assign(pivoted_qr=qr, greedy=greedy)
        every_lead = curves.drop(columns=["panel", "pca"]).rsub(curves["panel"], axis=0).stack()
        size, baseline = every_lead.idxmin()
        yield {
            "Data": f"`{name}`",
            "20 of ours retain": f"{ours.mean():.3f}",
            "Lead over pivoted QR": leads[0],
            "Lead over plain greedy": leads[1],
            "Least lead, 1 to 50 genes": (
                f"{every_lead.min():+.3f} ({baseline.replace('_', ' ')}, at {size})"
            ),
            "Most variable genes to match": matching[0] if len(matching) else "over 300",
        }
