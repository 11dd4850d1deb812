# The settings, and the functions through which rules ask for them.


include: "sources.smk"


import json
import os
import time
from dataclasses import asdict
from functools import reduce
from importlib.metadata import version
from operator import getitem
from types import SimpleNamespace

import yaml

from genespan.errors import InputError, concerning
from genespan.workflow import inputs, messages, needs, plan, settings


def stop(message):
    """An exception would bring a traceback, and in mid-run Snakemake drops an exit's message."""
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)


def load_settings():
    examples, schema = (
        yaml.safe_load(source_text(f"config/{name}.yaml")) for name in ("config", "config.schema")
    )
    files = workflow.overwrite_configfiles
    try:
        for path in files:
            with concerning(path):
                settings.check_repeats(path)
        with concerning(files[-1] if files else None):
            return settings.resolve(dict(config), examples, schema)
    except InputError as error:
        stop(error)


RUN = load_settings()
RESULTS, DATASETS = RUN["results"], RUN["datasets"]
DATASET = os.path.join(RESULTS, "{dataset}")
STARTED = time.time()


wildcard_constraints:
    dataset="|".join(map(re.escape, DATASETS)),
    method="posterior|l1|svd",
    latent=r"[1-9]\d*",


# 0 lets the size of the data decide; --set-scatter overrides that.
scattergather:
    network=0,
    training=0,


def at(path):
    return f"{DATASET}/{path}"


def log_of(name):
    return at(f"logs/{name}.log")


def benchmark_of(name):
    return at(f"benchmarks/{name}.tsv")


def setting(*keys):
    return lambda wildcards: reduce(getitem, keys, DATASETS[wildcards.dataset])


def roles(*names):
    return lambda wildcards: {name: DATASETS[wildcards.dataset]["design"][name] for name in names}


def is_made_by_a_rule(path):
    return any(rule.is_producer(path) for rule in workflow.rules)


@cache
def files_of(dataset, key):
    if not (written := DATASETS[dataset][key]):
        return []
    try:
        return inputs.find_files(written.replace("{results}", RESULTS), key, is_made_by_a_rule)
    except InputError as error:
        stop(f"dataset '{dataset}': {error}")


def read_with_matrix(dataset):
    """The sample sheet has a say in which columns of a table are samples."""
    has_tables = any(map(inputs.is_table, files_of(dataset, "matrix")[:1]))
    return ["matrix", "gene_names", *["samples"] * has_tables]


def given_files(dataset, keys):
    """`keys` are settings, or one function that gives them for a dataset."""
    return {key: files_of(dataset, key) for key in (keys[0](dataset) if callable(keys[0]) else keys)}


def given(*keys):
    """The user's files as inputs. Snakemake would take braces in a path for a wildcard."""
    return lambda wildcards: [
        path
        for paths in given_files(wildcards.dataset, keys).values()
        for path in paths
        if "{" not in path
    ]


def stamped(*keys):
    """The same files, those with braces too, as scripts get them: by setting, each with a stamp."""
    return lambda wildcards: {
        key: [(path, "" if is_made_by_a_rule(path) else inputs.stamp(path)) for path in paths]
        for key, paths in given_files(wildcards.dataset, keys).items()
    }


def matrix_options(wildcards):
    dataset = DATASETS[wildcards.dataset]
    keys = ("values", "layer", "samples_in_rows", "gene_column", "ignore_columns")
    return {key: dataset[key] for key in keys}


def shape_in(path):
    """Resources are asked for again once the summary exists."""
    if not os.path.exists(path):
        return plan.Shape(1, 1, 1, 1, 1)
    return plan.Shape.of(json.loads(Path(path).read_text("utf-8")))


def shape_of(dataset):
    return shape_in(checkpoints.preprocess.get(dataset=dataset).output.summary)


def plan_of(dataset):
    return plan.make_plan(DATASETS[dataset], shape_of(dataset))


def sized(need, work):
    def evaluate(wildcards):
        dataset = DATASETS[wildcards.dataset]
        kind = dataset["autoencoder"]["architecture"] if work == "training" else work
        summary = "input/matrix.json" if work == "preprocess" else "preprocess/summary.json"
        return need(kind, shape_in(at(summary).format(**wildcards)))

    return evaluate


def threads_for(work):
    return sized(needs.thread_need, work)


def memory_for(work):
    return lambda wildcards, attempt: sized(needs.memory_need, work)(wildcards) * 2 ** (attempt - 1)


def minutes_for(work):
    return lambda wildcards, attempt: sized(needs.minutes_need, work)(wildcards) * attempt


def reading_need(wildcards, keys):
    return needs.reading_need(sum(given_files(wildcards.dataset, keys).values(), []))


def reading_memory(*keys):
    return lambda wildcards, attempt: reading_need(wildcards, keys) * 2 ** (attempt - 1)


def reading_minutes(*keys):
    return lambda wildcards, attempt: (
        needs.BASE_MINUTES + reading_need(wildcards, keys) // 500
    ) * attempt


def reading_threads(*keys):
    return lambda wildcards: needs.MOST_THREADS if reading_need(wildcards, keys) > 550 else 1


def scattered(process, dataset, automatic):
    """The names of a scatter's jobs."""
    count = len(getattr(scatter, process)("{scatteritem}"))
    count = count or automatic(DATASETS[dataset], shape_of(dataset))
    return [f"{k}-of-{count}" for k in range(1, count + 1)]


include: "targets.smk"


onstart:
    os.environ[messages.RUN_SHOWS_ERRORS] = "1"
    nearest = next(path for path in [Path(RESULTS), *Path(RESULTS).parents] if path.exists())
    if not os.access(nearest, os.W_OK):
        stop(f"{nearest}: this folder cannot be written. Set `results` to another.")


def logged(level):
    return messages.logged([Path(RESULTS, name) for name in DATASETS], level, STARTED)


onsuccess:
    for message in logged("WARNING"):
        logger.warning(message)
    if (index := Path(RESULTS, "index.html")).exists():
        logger.warning(f"Open {index.resolve()} for the reports.")


onerror:
    for message in logged("ERROR"):
        print(f"Error: {message}", file=sys.stderr)
