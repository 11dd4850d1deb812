import shutil
from pathlib import Path

import pandas as pd
from job import Job, run

from genespan.autoencoder.device import describe_device, set_up_device
from genespan.autoencoder.splits import scoring_splits
from genespan.autoencoder.trials import Bench, Settings
from genespan.autoencoder.verdict import Trials
from genespan.centre import Centring
from genespan.design import Roles, holdout_groups
from genespan.files.h5ad import read_h5ad
from genespan.files.results import read_table, write_json
from genespan.files.store import load, save


def main(job: Job) -> None:
    set_up_device()
    expression, roles = read_h5ad(job.input.expression), Roles(**job.params.roles)
    groups, latent = holdout_groups(expression.samples, roles), int(job.wildcards.latent)
    labels, _ = pd.factorize(roles.column("label", expression.samples))
    bench = Bench(
        expression.matrix.kept_if_small(), groups, labels, Settings(**job.params.settings)
    )

    # Snakemake clears a killed job's outputs, so what is needed to resume lies beside them.
    attempts: Path = job.output.trials.with_suffix(".checkpoints")
    (folder := attempts / job.identity()).mkdir(parents=True, exist_ok=True)
    parts = []
    for seed in job.params.seeds:
        for fold, split in enumerate(scoring_splits(groups, seed)):
            if not (finished := folder / f"{seed}_{fold}.h5").exists():
                trial = bench.trial(split, latent, seed, fold, finished.with_suffix(".npz"))
                save(folder / "partial.h5", trial)
                (folder / "partial.h5").replace(finished)
                finished.with_suffix(".npz").unlink(missing_ok=True)
            parts.append(load(finished, Trials))

    if hasattr(job.output, "model"):
        centring = Centring.from_table(
            read_table(job.input.centring, "gene"), expression.genes.index
        )
        network, space, trial = bench.final(centring, latent, job.params.seed, folder / "final.npz")
        network.for_users(space).save(job.output.model)
        save(job.output.encoder, network.numpy_encoder(space))
        write_json(job.output.summary, describe_device() | {"warnings": job.warnings})
        parts.append(trial)
    save(job.output.trials, Trials.joined(parts))
    shutil.rmtree(attempts)


if __name__ == "__main__":
    run(main)
