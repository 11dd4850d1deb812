"""Which of the wanted steps can mean anything on the data, and how their work is split."""

from dataclasses import dataclass
from math import ceil, log

from genespan.network.limits import LEAST_DETECTED_SHARE, MOST_REGULATORS

FEWEST_FOR_PANEL = 6
FEWEST_FOR_NETWORK = 5
SAMPLES_PER_LOG_GENE = 3
FEWEST_FOR_AUTOENCODER = 30
FEWEST_GROUPS = 3
TRAINING_SHARE = 2 / 3
WORK_PER_BLOCK = 1.5e11
MOST_BLOCKS = 16
SEEDS_APART_FROM = 20_000


@dataclass(frozen=True)
class Shape:
    """A matrix's size. `stored` counts the values that it holds, which may be sparse."""

    samples: int
    genes: int
    stored: int
    analysed: int
    groups: int

    @classmethod
    def of(cls, summary: dict) -> "Shape":
        samples, genes = summary["samples"], summary["genes"]
        analysed, groups = summary.get("analysed", genes), summary.get("groups", samples)
        return cls(samples, genes, summary["stored"], analysed, groups)

    @property
    def modelled(self) -> int:
        """The most genes that a network can have: in sparse data, rare ones are left out."""
        return min(self.genes, ceil(self.stored / self.samples / LEAST_DETECTED_SHARE))


@dataclass(frozen=True)
class Plan:
    """`left_out` says, in sentences, what was wanted but is not run."""

    steps: list[str]
    latent: list[int]
    left_out: list[str]


def _few_for(shape: Shape, fewest: int, fewest_groups: int) -> str | None:
    if shape.samples < fewest:
        return f"it needs {fewest} samples to hold some out, and there are {shape.samples}"
    if shape.groups < fewest_groups:
        return (
            f"it needs {fewest_groups} series or groups to hold some out, and there are "
            f"{shape.groups}; `design.group` can name smaller groups"
        )
    return None


def width_obstacle(latent: int, shape: Shape) -> str | None:
    if obstacle := _few_for(shape, FEWEST_FOR_AUTOENCODER, FEWEST_GROUPS):
        return obstacle
    if latent >= min(shape.analysed, TRAINING_SHARE * shape.samples):
        return (
            f"{shape.samples:,} samples by {shape.analysed:,} genes leave nothing for a code "
            f"of width {latent} to compress"
        )
    return None


def step_obstacle(step: str, dataset: dict, shape: Shape) -> str | None:
    """Why a step cannot mean anything here, if it cannot."""
    if step == "pca":
        return None
    if shape.genes < 2:
        return "it needs two genes"
    if step == "genes":
        return _few_for(shape, FEWEST_FOR_PANEL, 1)
    if step == "autoencoder":
        return width_obstacle(min(dataset["autoencoder"]["latent"]), shape)
    # Finding k regulators among N genes takes on the order of k·log N samples.
    is_directed = dataset["rates"] or dataset["stimuli"] or dataset["design"]["target"]
    needed = 0 if is_directed else ceil(SAMPLES_PER_LOG_GENE * log(shape.genes))
    if shape.samples < (fewest := max(needed, FEWEST_FOR_NETWORK)):
        return (
            f"finding regulators among {shape.genes:,} genes takes at least {fewest} samples, "
            f"and there are {shape.samples}"
        )
    return None


def make_plan(dataset: dict, shape: Shape) -> Plan:
    obstacles = {step: step_obstacle(step, dataset, shape) for step in dataset["steps"]}
    steps = [step for step, obstacle in obstacles.items() if not obstacle]
    left_out = [f"The {step} step was left out: {why}." for step, why in obstacles.items() if why]
    latent = []
    for width in sorted(set(dataset["autoencoder"]["latent"])) if "autoencoder" in steps else []:
        if why := width_obstacle(width, shape):
            left_out.append(f"The autoencoder of width {width} was left out: {why}.")
        else:
            latent.append(width)
    return Plan(steps, latent, left_out)


def network_blocks(dataset: dict, shape: Shape) -> int:
    """A block is some minutes of work."""
    regulators = min(shape.modelled, 2000 if dataset["regulators"] else MOST_REGULATORS)
    return min(
        ceil(shape.modelled * regulators * min(shape.samples, 1000) / WORK_PER_BLOCK), MOST_BLOCKS
    )


def training_jobs(dataset: dict, shape: Shape) -> int:
    """For each width: one job, or one for the final model and one for each seed."""
    settings = dataset["autoencoder"]
    is_long = settings["architecture"] == "dense" or shape.samples >= SEEDS_APART_FROM
    return 1 + settings["seeds"] if is_long else 1


def seeds_of_job(dataset: dict, job: int, jobs: int) -> list[int]:
    """Seeds are dealt out from job 2 on, because job 1 also trains the final model."""
    seeds = range(dataset["autoencoder"]["seeds"])
    return [dataset["seed"] + k for k in seeds if (k + 1) % jobs == job - 1]
