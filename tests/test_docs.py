"""The manual and the environments keep in step with the code."""

import re
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from genespan.workflow.settings import blocks_of, expected
from running import ROOT

SCHEMA = yaml.safe_load((ROOT / "config/config.schema.yaml").read_text())
CONDA_NAMES = {"matplotlib-base": "matplotlib", "pyarrow-core": "pyarrow"}


def setting_rows(block, prefix=""):
    for key, entry in block["properties"].items():
        if "properties" in entry:
            yield from (
                setting_rows(entry, f"{prefix}{key}.")
                if prefix or key == "design" or block is SCHEMA
                else ()
            )
        elif key != "datasets":
            default = (
                f"`{yaml.safe_dump([entry['default']], default_flow_style=True)[1:-2]}`"
                if "default" in entry
                else ""
            )
            default = "required" if key in block.get("required", ()) else default
            meaning = entry["description"].replace("|", "\\|")
            yield f"| `{prefix}{key}` | {expected(entry)} | {default} | {meaning} |"


def test_the_settings_page_is_the_schema():
    dataset = SCHEMA["properties"]["datasets"]["additionalProperties"]
    assert all(
        dataset["properties"][block] == SCHEMA["properties"][block] for block in blocks_of(SCHEMA)
    )
    page = (ROOT / "config/README.md").read_text().splitlines()
    assert [line for line in page if line.startswith("| `")] == [
        *setting_rows(dataset),
        *setting_rows(SCHEMA),
    ]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("envs/*.yaml")), ids=lambda path: path.name)
def test_environments_pin_what_pyproject_allows(path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    allowed["python"] = Requirement(f"python{project['requires-python']}").specifier
    environment = yaml.safe_load(path.read_text())
    assert environment["channels"] == ["conda-forge"]
    for entry in environment["dependencies"]:
        for pin in entry["pip"] if isinstance(entry, dict) else [entry] * (entry != "pip"):
            name, version = re.fullmatch(r"([\w-]+)(?:\[.*\])?==?([\d.]+)", pin).groups()
            assert version in allowed[CONDA_NAMES.get(name, name)], pin
