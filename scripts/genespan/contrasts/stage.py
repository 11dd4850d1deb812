"""Contrasts run whenever they are given."""

from genespan.contrasts.settings import ContrastsSettings
from genespan.workflow.needs import Work, streaming_bytes
from genespan.workflow.shape import Shape
from genespan.workflow.stage import Stage, Variants

# Cells are pooled by unit and condition as they stream past.
MOST_POOLED_ROWS = 2000


def _memory(shape: Shape) -> float:
    is_sparse = shape.stored < shape.samples * shape.genes
    rows = min(shape.samples, MOST_POOLED_ROWS) if is_sparse else shape.samples
    return streaming_bytes(shape) + 80 * rows * shape.genes


CONTRASTS = Stage(
    name="contrasts",
    settings=ContrastsSettings,
    function="compare_conditions",
    variants=Variants("contrast", "contrast {}", lambda settings: list(settings.contrasts)),
    given_by="contrasts",
    checked=("contrasts",),
    work={"contrast": Work(600, _memory, lambda shape: shape.stored / 1e6)},
    captions={
        "volcano": "Each dot is a gene. Coloured ones differ at q < 0.05: higher in the test "
        "condition on the right, and lower on the left.",
    },
)
