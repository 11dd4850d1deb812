# The settings, and the functions through which rules ask for them.


include: "sources.smk"


import json
import os
import time
from dataclasses import asdict, fields
from importlib.metadata import version

import yaml

from genespan.errors import InputError, concerning
from genespan.preprocess.settings import CAPTIONS as PREPROCESS_CAPTIONS
from genespan.stages import STAGES
from genespan.workflow import inputs, messages, needs, plan, settings
from genespan.workflow.shape import Shape
from genespan.workflow.stage import typed

SCHEMA = yaml.safe_load(source_text("config/config.schema.yaml"))


def stop(message):
    """An exception would bring a traceback, and in mid-run Snakemake drops an exit's message."""
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)


def load_settings():
    examples = yaml.safe_load(source_text("config/config.yaml"))
    files = workflow.overwrite_configfiles
    try:
        for path in files:
            with concerning(path):
                settings.check_repeats(path)
        with concerning(files[-1] if files else None):
            return settings.resolve(dict(config), examples, SCHEMA)
    except InputError as error:
        stop(error)


RUN = load_settings()
RESULTS, DATASETS = RUN["results"], RUN["datasets"]
DATASET = os.path.join(RESULTS, "{dataset}")
STARTED = time.time()


wildcard_constraints:
    dataset="|".join(map(re.escape, DATASETS)),


def at(path):
    return f"{DATASET}/{path}"


def log_of(name):
    return at(f"logs/{name}.log")


def benchmark_of(name):
    return at(f"benchmarks/{name}.tsv")


def setting(key):
    return lambda wildcards: DATASETS[wildcards.dataset][key]


def settings_named(keys):
    return lambda wildcards: {key: DATASETS[wildcards.dataset][key] for key in keys}


def settings_for(kind):
    """The keywords of a dataclass of settings."""
    return settings_named([field.name for field in fields(kind)])


DATASET_SCHEMA = SCHEMA["properties"]["datasets"]["additionalProperties"]
roles = settings_named(DATASET_SCHEMA["properties"]["design"]["properties"])
matrix_options = settings_named(inputs.MATRIX_OPTIONS)


include: "files.smk"
include: "resources.smk"
include: "targets.smk"
include: "scatters.smk"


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
