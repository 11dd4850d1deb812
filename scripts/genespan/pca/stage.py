"""PCA runs on any matrix."""

from genespan.pca.settings import PcaSettings
from genespan.workflow.stage import Stage

PCA = Stage(
    name="pca",
    settings=PcaSettings,
    function="fit_pca",
    captions={
        "scree": "Each bar is a component. Those left of the solid line stand out from noise; the "
        "dashed lines are other rules' answers.",
        "scores": "Each mark is a sample. Samples close together have similar expression.",
        "associations": "A darker cell means that the component follows the annotation more "
        "closely. A dot marks q < 0.05.",
        "centring": "Without centring, the first vector mostly describes the mean sample, and its "
        "inflated share hides the rest.",
        "enrichment": "Gene sets whose loadings lie at one end of a component, compared with the "
        "other analysed genes.",
    },
)
