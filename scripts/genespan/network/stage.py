"""When a network can be inferred, what that needs, and how it is split."""

from math import ceil, log

from genespan.network.settings import LEAST_DETECTED_SHARE, MOST_REGULATORS, NetworkSettings
from genespan.workflow.needs import Work, streaming_bytes, subsampled
from genespan.workflow.shape import Shape
from genespan.workflow.stage import Stage, Variants

FEWEST_SAMPLES = 5
SAMPLES_PER_LOG_GENE = 3
WORK_PER_BLOCK = 1.5e11
MOST_BLOCKS = 16
USUAL_REGULATOR_LIST = 2000


def too_few_samples(samples: int, genes: int, is_directed: bool) -> str | None:
    if genes < 2:
        return "it needs two genes"
    # Finding k regulators among N genes takes on the order of k·log N samples.
    fewest = max(0 if is_directed else ceil(SAMPLES_PER_LOG_GENE * log(genes)), FEWEST_SAMPLES)
    if samples < fewest:
        return (
            f"finding regulators among {genes:,} genes takes at least {fewest} samples, "
            f"and there are {samples}"
        )
    return None


def _obstacle(settings: NetworkSettings, shape: Shape) -> str | None:
    is_directed = settings.has_equations or bool(settings.target)
    return too_few_samples(shape.samples, shape.genes, is_directed)


def _targets(shape: Shape) -> int:
    """The most genes that a network can have: in sparse data, rare ones are left out."""
    return min(shape.genes, ceil(shape.stored / shape.samples / LEAST_DETECTED_SHARE))


def _regulators(shape: Shape) -> int:
    return min(_targets(shape), MOST_REGULATORS)


def _memory(shape: Shape) -> float:
    states = 80 * subsampled(shape) * _targets(shape)
    return streaming_bytes(shape) + 6 * _regulators(shape) ** 2 + states


def _seconds(shape: Shape) -> float:
    return _targets(shape) * _regulators(shape) * (200 + subsampled(shape)) / 3e8


def network_blocks(settings: NetworkSettings, shape: Shape) -> int:
    """A block is some minutes of work."""
    most = USUAL_REGULATOR_LIST if settings.regulators else MOST_REGULATORS
    work = _targets(shape) * min(_targets(shape), most) * min(shape.samples, 1000)
    return min(ceil(work / WORK_PER_BLOCK), MOST_BLOCKS)


NETWORK = Stage(
    name="network",
    settings=NetworkSettings,
    function="infer_network",
    obstacle=_obstacle,
    variants=Variants("method", "method {}", lambda settings: settings.methods),
    files=("rates", "stimuli", "regulators", "known_network"),
    work={"network": Work(900, _memory, _seconds, size=lambda shape: shape.genes**2)},
    captions={
        "network": "The largest hubs, each with its best-supported targets. An arrow activates and "
        "a bar represses.",
        "hubs": "The regulators with the most called targets.",
        "precision_recall": "Going down the ranking, the share of edges that are known (up) as "
        "more of the known ones are found (right).",
    },
)
