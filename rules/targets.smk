# What a dataset's run consists of. The checkpoint `preprocess` tells which steps the data allow.

# What the stages' rule files have promised to the report, and to analysis.h5ad.
REPORTED, HANDED_OVER = [], []
NUMERICS, REPORTING = "../envs/numerics.yaml", "../envs/report.yaml"
CAPTIONS = PREPROCESS_CAPTIONS | {
    name: caption for stage in STAGES.values() for name, caption in stage.captions.items()
}


def shape_of(dataset):
    return shape_in(checkpoints.preprocess.get(dataset=dataset).output.summary)


def plan_of(dataset):
    return plan.make_plan(DATASETS[dataset], shape_of(dataset))


def plan_as_dict(wildcards):
    return asdict(plan_of(wildcards.dataset))


def possible(step):
    """The summary, as an input that stops a job asked for by name where it would mean nothing."""

    def summary(wildcards):
        stage, name = STAGES[step], wildcards.dataset
        variant = wildcards.get(stage.variants.wildcard) if stage.variants else None
        if obstacle := stage.why_not(DATASETS[name], shape_of(name), variant):
            stop(f"dataset '{name}': no {step} step, as {obstacle}.")
        return rules.preprocess.output.summary

    return summary


def when(steps, *outputs):
    """The outputs, for each variant, if the steps run; none otherwise."""
    steps = [steps] if isinstance(steps, str) else steps
    patterns = [path for each in outputs for path in ([each] if isinstance(each, str) else each)]
    wildcard_names = [STAGES[step].variants.wildcard for step in steps if STAGES[step].variants]

    def chosen(wildcards):
        planned = plan_of(wildcards.dataset)
        if not set(steps) <= set(planned.steps):
            return []
        variants = {name: planned.variants[name] for name in wildcard_names}
        return list(dict.fromkeys(expand(patterns, dataset=wildcards.dataset, **variants)))

    return chosen


def entry_of(key, wildcard):
    """The entry that a wildcard names, in a setting that maps names to definitions."""

    def entry(wildcards):
        entries, name = DATASETS[wildcards.dataset][key] or {}, wildcards[wildcard]
        if name not in entries:
            stop(f"dataset '{wildcards.dataset}': `{key}` has no '{name}'. Add it.")
        return entries[name]

    return entry


def stage_modules(*names, stages=STAGES):
    """For `code`: the modules that a script imports by the stages' names."""
    return [f"genespan/{stage}/{name}.py" for stage in stages for name in names]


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


def templates(*names):
    """As text: a remote workflow's files look new in every run, so they cannot be inputs."""
    return {name: source_text(f"resources/report/{name}") for name in names}
