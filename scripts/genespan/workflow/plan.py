"""Which of the wanted stages can mean anything on the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from genespan.stages import STAGES
from genespan.workflow.shape import Shape
from genespan.workflow.stage import typed


@dataclass(frozen=True)
class Plan:
    """`variants` are by wildcard. `left_out` says, in sentences, what was wanted but is not run."""

    steps: list[str]
    variants: dict[str, list[Any]]
    left_out: list[str]


def make_plan(dataset: Mapping[str, Any], shape: Shape) -> Plan:
    plan = Plan([], {}, [])
    for stage in STAGES.values():
        if not stage.is_wanted(dataset):
            continue
        if why := stage.why_not(dataset, shape):
            plan.left_out.append(f"The {stage.name} step was left out: {why}.")
            continue
        plan.steps.append(stage.name)
        if variants := stage.variants:
            plan.variants[variants.wildcard] = []
            for variant in dict.fromkeys(variants.wanted(typed(stage.settings, dataset))):
                if why := variants.obstacle(variant, shape):
                    plan.left_out.append(
                        f"The {variants.title.format(variant)} was left out: {why}."
                    )
                else:
                    plan.variants[variants.wildcard].append(variant)
    return plan
