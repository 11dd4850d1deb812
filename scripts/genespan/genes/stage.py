"""The panel runs where samples can be held out."""

from genespan.genes.settings import GenesSettings
from genespan.workflow.stage import Stage

FEWEST_SAMPLES = 6

GENES = Stage(
    name="genes",
    settings=GenesSettings,
    function="select_panel",
    obstacle=lambda _, shape: shape.too_few(FEWEST_SAMPLES),
    checked=("include", "exclude"),
    captions={
        "panel_curve": "How much of unseen samples each choice of genes can rebuild. Higher is "
        "better, and a flat curve means that more genes add little.",
        "panel_heatmap": "Each row is a panel gene, red above its mean and blue below. A good "
        "panel's rows differ from each other.",
    },
)
