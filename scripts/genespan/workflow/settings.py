"""From a config as typed to complete, checked settings."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from genespan.errors import InputError, listed, with_nearest
from genespan.stages import STAGES

FILE_SETTINGS = (
    *("matrix", "gene_names", "samples", "gene_sets"),
    *(key for stage in STAGES.values() for key in stage.files),
)
FOLDER_NAME = re.compile(r"[^\W_][\w .+()-]*(?<![ .])")
FOLDER_NAME_CURE = "Use letters, digits, spaces and . _ + -."
KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "string": "text",
    "array": "a list",
    "object": "a block of indented settings",
}
BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


def _kinds(schema: dict) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def _tidy_block(block: dict, schema: dict) -> dict:
    """Keys in lower case, unless they are the user's own names. An empty value is no setting."""
    if entry := schema["additionalProperties"]:
        return {
            str(name): _tidy({} if value is None else value, entry) for name, value in block.items()
        }
    keyed = {str(key).strip().lower(): value for key, value in block.items()}
    known = schema["properties"]
    return {
        key: _tidy(value, known.get(key, {}))
        for key, value in keyed.items()
        if value not in (None, "") or key not in known
    }


def _tidy(value: Any, schema: dict) -> Any:
    """Forgive what has one meaning: letter case, a lone item for a list, a number in quotes."""
    kinds = _kinds(schema)
    if "object" in kinds and isinstance(value, dict):
        return _tidy_block(value, schema)
    if "array" in kinds:
        if isinstance(value, str) and "string" not in _kinds(schema["items"]):
            value = value.split(",")
        return [
            _tidy(item, schema["items"])
            for item in (value if isinstance(value, list | tuple) else [value])
        ]
    if isinstance(value, dict | list | bool) or not schema:
        return value
    if kinds[:1] == ["string"]:
        return str(value).strip()
    with suppress(ValueError, TypeError):
        if abs(number := float(value)) < float("inf"):
            return int(number) if number.is_integer() else number
    word = str(value).strip().lower()
    return {"true": True, "false": False}.get(word, word)


def expected(schema: dict) -> str:
    """The values that a setting takes, in words."""
    if "enum" in schema:
        return " or ".join(f"`{option}`" for option in schema["enum"])
    kind = _kinds(schema)[0]
    if kind == "array":
        filled = "non-empty " if "minItems" in schema else ""
        if "maxItems" in schema:
            return f"a list of {schema['maxItems']}, each {expected(schema['items'])}"
        return f"a {filled}list, each {expected(schema['items'])}"
    bounds = " and ".join(
        f"{words} {schema[key]:,}" for key, words in BOUNDS.items() if key in schema
    )
    word = f", or `{schema['pattern'].strip('^$')}`" if "pattern" in schema else ""
    return KINDS[kind] + (f", {bounds}" if bounds else "") + word


def _explain(error: ValidationError) -> str:
    path = [str(part) for part in error.absolute_path if not isinstance(part, int)]
    dataset = f"dataset '{path[1]}': " if path[:1] == ["datasets"] and len(path) > 1 else ""
    prefix = "".join(f"{part}." for part in path[2 if dataset else 0 :])
    schema: Any = error.schema
    given: Any = error.instance
    if error.validator == "additionalProperties":
        unknown = [prefix + key for key in given if key not in schema["properties"]]
        known = [prefix + key for key in schema["properties"]]
        cure = f"Use one of {listed(known, len(known))}."
        return f"{dataset}unknown setting {with_nearest(unknown, known)}. {cure}"
    if error.validator == "required":
        key = next(key for key in schema["required"] if key not in given)
        meaning = schema["properties"][key]["description"]
        return f"{dataset}`{prefix}{key}` is missing. Add it. {meaning}"
    if error.validator == "minProperties":
        return "`datasets` is empty. Indent a name under it, and `matrix` and `values` under that."
    setting = f"`{prefix[:-1]}`" if prefix else "its value"
    return f"{dataset}{setting} is {given!r}. Make it {expected(schema)}."


def _with_defaults(block: dict, schema: dict) -> dict:
    return {
        key: block.get(key, entry.get("default")) for key, entry in schema["properties"].items()
    }


def blocks_of(schema: dict) -> dict[str, dict]:
    """The settings that are blocks of fixed keys, such as `design` and `pca`."""
    return {key: entry for key, entry in schema["properties"].items() if "properties" in entry}


def _conflict(dataset: dict) -> str | None:
    if dataset["has_equations"] and dataset["values"] != "transformed":
        return "`rates` and `stimuli` are in the matrix's own units. Set `values: transformed`."
    if dataset["series"] and not dataset["time"]:
        return "`design.series` needs `design.time`. Add it, or use `design.group` instead."
    if dataset["perturbation"] and not dataset["target"]:
        return "`design.perturbation` needs `design.target`. Add it."
    if unfit := [name for name in dataset["contrasts"] or () if not FOLDER_NAME.fullmatch(name)]:
        return f"the contrast {listed(unfit)} becomes a folder. {FOLDER_NAME_CURE}"
    if both := set(dataset["include"]) & set(dataset["exclude"]):
        return f"{listed(sorted(both))} is in `genes.include` and `genes.exclude`. Keep one."
    if len(set(dataset["include"])) > dataset["panel_size"]:
        return "`genes.include` names more genes than `genes.panel_size`. Raise that."
    return None


def _validated(config: dict, schema: dict) -> dict:
    config = _tidy(config, schema)
    errors = Draft202012Validator(schema).iter_errors(config)
    # A misspelt key is also a missing one, and the first says more.
    if error := min(errors, key=lambda e: e.validator != "additionalProperties", default=None):
        raise InputError(_explain(error))
    return config


def _complete(given: dict, shared: dict, schema: dict) -> dict:
    """Every setting of a dataset by its own name, out of its block: no two blocks share a key."""
    blocks = blocks_of(schema)
    dataset = {k: value for k, value in _with_defaults(given, schema).items() if k not in blocks}
    for name, block in blocks.items():
        dataset |= _with_defaults(shared.get(name, {}) | given.get(name, {}), block)
    return dataset | {"has_equations": bool(dataset["rates"] or dataset["stimuli"])}


def resolve(config: dict, examples: dict, schema: dict) -> dict:
    """Every dataset with every setting. The `examples` serve a config that has no datasets."""
    if not any(str(key).lower() == "datasets" for key in config):
        config = examples | config
    config = _validated(config, schema)
    run, datasets = _with_defaults(config, schema), {}
    for name, given in config["datasets"].items():
        dataset = _complete(given, config, schema["properties"]["datasets"]["additionalProperties"])
        problem = _conflict(dataset)
        if not FOLDER_NAME.fullmatch(name) or name == "index.html":
            problem = f"the name becomes a folder. {FOLDER_NAME_CURE}"
        if problem:
            raise InputError(f"dataset '{name}': {problem}")
        datasets[name] = dataset | {"seed": run["seed"]}
    results = str(Path(run["results"]).expanduser())
    if set(results) & set("{}"):
        raise InputError("Snakemake cannot write to a path with braces. Set `results` to another.")
    return {"results": results, "cuda": run["cuda"], "datasets": datasets}


def resolve_keywords(keywords: dict, schema: dict) -> dict:
    """The same for one dataset in a function's keywords, where a block's keys may stand alone."""
    own = schema["properties"]["datasets"]["additionalProperties"]
    alone = {"seed": schema["properties"]["seed"]}
    for block in blocks_of(own).values():
        alone |= block["properties"]
    given = _validated(keywords, own | {"properties": own["properties"] | alone})
    dataset = _complete(given, {}, own) | {"seed": alone["seed"]["default"]}
    dataset |= {key: value for key, value in given.items() if key in alone}
    if problem := _conflict(dataset):
        raise InputError(problem)
    return dataset


def check_repeats(path: str | Path) -> None:
    """YAML keeps the last of two equal keys and drops the first without a word."""
    pending, seen = [yaml.compose(Path(path).read_bytes().replace(b"\t", b" "))], set()
    while pending:
        node = pending.pop()
        if isinstance(node, yaml.MappingNode) and id(node) not in seen:
            seen.add(id(node))
            counts = Counter(str(key.value).lower() for key, _ in node.value)
            for key, value in reversed(node.value):
                if counts[str(key.value).lower()] > 1:
                    line = key.start_mark.line + 1
                    raise InputError(f"line {line} repeats '{key.value}'. Keep one, or rename it.")
                pending.append(value)
