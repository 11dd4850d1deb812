"""The one list of the stages that follow preprocessing, in the order of the report."""

from typing import Any

from genespan.autoencoder.stage import AUTOENCODER
from genespan.contrasts.stage import CONTRASTS
from genespan.genes.stage import GENES
from genespan.network.stage import NETWORK
from genespan.new_samples.stage import NEW_SAMPLES
from genespan.pca.stage import PCA
from genespan.workflow.stage import Stage

_ALL: list[Stage[Any]] = [PCA, GENES, CONTRASTS, NETWORK, AUTOENCODER, NEW_SAMPLES]
STAGES = {stage.name: stage for stage in _ALL}
