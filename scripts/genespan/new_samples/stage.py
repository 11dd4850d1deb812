"""New samples are placed whenever they are given."""

from genespan.pca.settings import PcaSettings
from genespan.workflow.stage import Stage

NEW_SAMPLES = Stage(
    name="new_samples",
    settings=PcaSettings,
    function="place_samples",
    given_by="new_samples",
    files=("new_samples",),
)
