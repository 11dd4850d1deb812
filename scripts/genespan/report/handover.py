"""What the stages add to analysis.h5ad."""

from collections import defaultdict

from genespan.results import Results
from genespan.stages import STAGES
from genespan.workflow.plan import Plan


def anndata_slots(results: Results, plan: Plan) -> dict[str, dict]:
    """`obsm`, `varm` and `uns`, from each stage whose result module has an `anndata_slots`."""
    slots: dict[str, dict] = defaultdict(dict)
    for stage in map(STAGES.__getitem__, plan.steps):
        if own_slots := getattr(stage.module("result"), "anndata_slots", None):
            variants = plan.variants[stage.variants.wildcard] if stage.variants else []
            result = getattr(results, stage.name)
            for slot, content in own_slots(result, results.preprocess.expression, variants).items():
                slots[slot] |= content
    return dict(slots)
