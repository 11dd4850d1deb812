"""When an autoencoder can be judged, what that needs, and how it is split."""

from genespan.autoencoder.settings import AutoencoderSettings
from genespan.workflow.needs import THREADED_FROM, Work, decomposing_bytes
from genespan.workflow.shape import Shape
from genespan.workflow.stage import Stage, Variants

FEWEST_SAMPLES = 30
FEWEST_GROUPS = 3
TRAINING_SHARE = 2 / 3
SEEDS_APART_FROM = 20_000


def width_obstacle(latent: int | str, shape: Shape) -> str | None:
    if obstacle := shape.too_few(FEWEST_SAMPLES, FEWEST_GROUPS):
        return obstacle
    if int(latent) >= min(shape.analysed, TRAINING_SHARE * shape.samples):
        return (
            f"{shape.samples:,} samples by {shape.analysed:,} genes leave nothing for a code "
            f"of width {latent} to compress"
        )
    return None


def training_jobs(settings: AutoencoderSettings, shape: Shape) -> int:
    """For each width: one job, or one for the final model and one for each seed."""
    is_long = settings.architecture == "dense" or shape.samples >= SEEDS_APART_FROM
    return 1 + settings.seeds if is_long else 1


AUTOENCODER = Stage(
    name="autoencoder",
    settings=AutoencoderSettings,
    function="train_autoencoder",
    obstacle=lambda settings, shape: width_obstacle(settings.widths[0], shape),
    variants=Variants(
        "latent", "autoencoder of width {}", lambda settings: settings.widths, width_obstacle
    ),
    work={
        "residual": Work(
            1800, decomposing_bytes, lambda shape: 600 + shape.stored / 1e5, size=lambda _: 0
        ),
        "dense": Work(
            3000,
            memory=lambda shape: decomposing_bytes(shape) + 450_000 * shape.analysed,
            seconds=lambda shape: 6000 + 3 * shape.analysed,
            size=lambda _: THREADED_FROM,
        ),
    },
    captions={
        "against_pca": "Both models have the same width and the same held-out samples. Bars are "
        "means and dots are seeds.",
        "loss_curves": "The final models' errors; the dot is the epoch that was kept. A residual "
        "model starts at PCA and trains on noisy input.",
        "latent": "Each mark is a sample, placed by the first units of its code.",
        "features": "The genes that move each unit most. Orange genes raise it and blue genes "
        "lower it.",
    },
)
