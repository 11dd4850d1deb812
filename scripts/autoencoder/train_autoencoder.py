import shutil
from pathlib import Path

from job import Job, run

from genespan.autoencoder.device import describe_device, set_up_device
from genespan.autoencoder.fitting import TrainingSetup
from genespan.autoencoder.settings import TrainingSettings
from genespan.autoencoder.trials import final_model, heldout_trials
from genespan.autoencoder.verdict import Trials
from genespan.centre import Centring
from genespan.design import Design
from genespan.files.h5ad import read_h5ad
from genespan.files.store import save
from genespan.files.tables import read_table, write_json
from genespan.roles import Roles


def main(job: Job) -> None:
    set_up_device()
    expression, latent = read_h5ad(job.input.expression), int(job.wildcards.latent)
    design = Design(expression.samples, Roles(**job.params.roles))
    setup = TrainingSetup.of(expression, design, TrainingSettings(**job.params.settings))
    # Snakemake clears a killed job's outputs, so what is needed to resume lies beside them.
    attempts: Path = job.output.trials.with_suffix(".checkpoints")
    checkpoints = attempts / job.identity()

    trials = heldout_trials(setup, latent, job.params.seeds, checkpoints)
    if hasattr(job.output, "model"):
        baselines = read_table(job.input.centring, "gene")
        centring = Centring.from_table(baselines, expression.genes.index)
        final = final_model(setup, centring, latent, job.params.seed, checkpoints)
        final.model.save(job.output.model)
        save(job.output.encoder, final.encoder)
        write_json(job.output.summary, describe_device() | {"warnings": job.warnings})
        trials = Trials.joined([trials, final.trials])
    save(job.output.trials, trials)
    shutil.rmtree(attempts)


if __name__ == "__main__":
    run(main)
