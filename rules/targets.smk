# What a dataset's run consists of. The checkpoint `preprocess` tells which steps the data allow.


def possible(step):
    """The summary, as an input that stops a job asked for by name where it would mean nothing."""

    def summary(wildcards):
        dataset, shape = DATASETS[wildcards.dataset], shape_of(wildcards.dataset)
        if latent := wildcards.get("latent"):
            obstacle = plan.width_obstacle(int(latent), shape)
        else:
            obstacle = plan.step_obstacle(step, dataset, shape)
        if obstacle:
            stop(f"dataset '{wildcards.dataset}': no {step} step, as {obstacle}.")
        return rules.preprocess.output.summary

    return summary


def when(step, files, needing=None):
    """The files of a step that runs, for each of its methods or widths; none otherwise."""

    def chosen(wildcards):
        dataset, planned = DATASETS[wildcards.dataset], plan_of(wildcards.dataset)
        if step not in planned.steps or (needing and not dataset[needing]):
            return []
        methods = dict.fromkeys(dataset["network"]["methods"])
        each = {"network": {"method": methods}, "autoencoder": {"latent": planned.latent}}
        paths = expand(files, dataset=wildcards.dataset, **each.get(step, {}))
        return list(dict.fromkeys(paths))

    return chosen


def network_blocks(wildcards):
    names = scattered("network", wildcards.dataset, plan.network_blocks)
    return expand(rules.infer_network.output.block, scatteritem=names, **wildcards)


def training_seeds(wildcards):
    item = (
        wildcards.get("scatteritem")
        or scattered("training", wildcards.dataset, plan.training_jobs)[0]
    )
    return plan.seeds_of_job(DATASETS[wildcards.dataset], *map(int, item.split("-of-")))


def training_trials(wildcards):
    others = scattered("training", wildcards.dataset, plan.training_jobs)[1:]
    each = {"dataset": wildcards.dataset, "latent": plan_of(wildcards.dataset).latent}
    each["latent"] = each["latent"] or DATASETS[wildcards.dataset]["autoencoder"]["latent"]
    return [
        *expand(rules.train_autoencoder.output.trials, **each),
        *expand(rules.repeat_training.output.trials, scatteritem=others, **each),
    ]


def training_settings(wildcards):
    dataset = DATASETS[wildcards.dataset]
    return {
        **{key: dataset["autoencoder"][key] for key in ("architecture", "hidden", "activation")},
        "top_genes": dataset["preprocess"]["top_genes"],
        "scale": dataset["pca"]["scale"],
    }


def results_of(dataset):
    """Everything that the default target makes for a dataset."""

    def files(_):
        wildcards = SimpleNamespace(dataset=dataset)
        always = [*rules.write_report.output, *rules.combine_results.output]
        return [
            *expand(always, dataset=dataset),
            *when("network", rules.call_network.output)(wildcards),
            *when("autoencoder", rules.train_autoencoder.output.model)(wildcards),
            *when("autoencoder", rules.encode_new_samples.output, "new_samples")(wildcards),
        ]

    return files


def has_equations(wildcards):
    return any(DATASETS[wildcards.dataset][key] for key in ("rates", "stimuli"))


def plan_as_dict(wildcards):
    return asdict(plan_of(wildcards.dataset))


def checked_design(wildcards):
    """What `check_inputs` needs to tell whether a network will be inferred, and from what."""
    dataset = DATASETS[wildcards.dataset]
    return {key: dataset[key] for key in ("design", "rates", "stimuli")} | {
        "has_network": "network" in dataset["steps"]
    }


def templates(*names):
    """As text: a remote workflow's files look new in every run, so they cannot be inputs."""
    return {name: source_text(f"resources/report/{name}") for name in names}


def figures(folder, category):
    """A stage's folder of figures, with captions for `snakemake --report`."""
    return report(
        directory(at(f"{folder}/figures")),
        patterns=["{figure}.png"],
        caption="../resources/report/caption.rst",
        category="{dataset}",
        subcategory=category,
        labels={"figure": "{figure}"},
    )


SIDE_FILES = [key for key in inputs.FILE_SETTINGS if key not in ("matrix", "gene_names")]
CAPTIONS = yaml.safe_load(source_text("resources/report/captions.yaml"))
PAGE_SCRIPTS = ("plots.js", "tables.js", "scatter.js", "network.js")
NUMERICS, REPORTING = "../envs/numerics.yaml", "../envs/report.yaml"
TENSORFLOW = f"../envs/tensorflow-{'cuda' if RUN['cuda'] else 'cpu'}.yaml"
