# Steps that are split over several jobs: blocks of a network's targets, and training seeds.

from genespan.autoencoder.settings import AutoencoderSettings
from genespan.autoencoder.stage import training_jobs
from genespan.network.stage import network_blocks


scattergather:
    network=0,
    training=0,


def scattered(process, dataset, step, automatic):
    """The names of a scatter's jobs. Without --set-scatter, the size of the data decides."""
    count = len(getattr(scatter, process)("{scatteritem}"))
    count = count or automatic(typed(STAGES[step].settings, DATASETS[dataset]), shape_of(dataset))
    return [f"{k}-of-{count}" for k in range(1, count + 1)]


def blocks_of_targets(wildcards):
    names = scattered("network", wildcards.dataset, "network", network_blocks)
    return expand(rules.infer_network.output.block, scatteritem=names, **wildcards)


def training_scatter(dataset):
    return scattered("training", dataset, "autoencoder", training_jobs)


def training_seeds(wildcards):
    item = wildcards.get("scatteritem") or training_scatter(wildcards.dataset)[0]
    chosen = typed(AutoencoderSettings, DATASETS[wildcards.dataset])
    return chosen.seeds_of_job(*map(int, item.split("-of-")))


def training_trials(wildcards):
    dataset = wildcards.dataset
    each = {"dataset": dataset, "latent": plan_of(dataset).variants.get("latent")}
    each["latent"] = each["latent"] or DATASETS[dataset]["latent"]
    others = training_scatter(dataset)[1:]
    return [
        *expand(rules.train_autoencoder.output.trials, **each),
        *expand(rules.repeat_training.output.trials, scatteritem=others, **each),
    ]
