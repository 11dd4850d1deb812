# The user's files, as inputs and as parameters.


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


def given_files(dataset, keys):
    """`keys` are settings, or one function that gives them for a dataset."""
    return {
        key: files_of(dataset, key) for key in (keys[0](dataset) if callable(keys[0]) else keys)
    }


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


def read_with_matrix(dataset):
    """The sample sheet has a say in which columns of a table are samples."""
    has_tables = any(map(inputs.is_table, files_of(dataset, "matrix")[:1]))
    return ["matrix", "gene_names", *["samples"] * has_tables]


def checking_stages(wildcards):
    return [name for name in CHECKING_STAGES if STAGES[name].is_wanted(DATASETS[wildcards.dataset])]


SIDE_FILES = [key for key in settings.FILE_SETTINGS if key not in ("matrix", "gene_names")]
CHECKING_STAGES = [name for name, stage in STAGES.items() if stage.has_check]
