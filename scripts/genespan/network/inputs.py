"""The network's own files, and the equations that they give with a preprocessed matrix."""

from dataclasses import dataclass, replace

from genespan.design import Design
from genespan.errors import concerning
from genespan.matrix import Expression
from genespan.network.equations.building import build_equations
from genespan.network.equations.experiment import check_targets, read_experiment
from genespan.network.equations.model import Equations
from genespan.network.stage import too_few_samples
from genespan.preprocess.recipe import Recipe
from genespan.reading.companions import read_companion
from genespan.reading.given import Given
from genespan.reading.in_memory import Data
from genespan.reading.lists import read_regulators
from genespan.reading.networks import read_known_network
from genespan.reading.options import MatrixOptions
from genespan.reading.text import Source


@dataclass(frozen=True)
class NetworkInputs:
    rates: Data | None = None
    stimuli: Data | None = None
    regulators: Source | None = None


def check(given: Given) -> None:
    expression, files = given.expression, given.files
    is_directed = bool(files["rates"] or files["stimuli"] or given.design.roles.target)
    if too_few_samples(*expression.matrix.shape, is_directed):
        return  # the step will be left out
    # A target without a row is no fault of the sheet, and must not hold up the other steps.
    with concerning(given.options.sheet):
        read_experiment(given.design, expression.genes)
    for path in files["regulators"]:
        read_regulators(path, expression.genes)
    for path in files["known_network"]:
        read_known_network(path, expression.genes)
    for setting in ("rates", "stimuli"):
        for path in files[setting]:
            read_companion(path, setting, expression, given.options)


def equations_of(
    expression: Expression,
    recipe: Recipe,
    design: Design,
    inputs: NetworkInputs,
    options: MatrixOptions,
    seed: int,
) -> Equations:
    """Abundances go back to their own units, in which the model is linear."""
    # A knocked-out gene may have been dropped as constant, and is still a valid target.
    check_targets(design, recipe.genes)
    experiment = read_experiment(design, recipe.genes)
    rates, stimuli = (
        None if source is None else read_companion(source, setting, expression, options)
        for setting, source in (("rates", inputs.rates), ("stimuli", inputs.stimuli))
    )
    listed, is_abundance = inputs.regulators, recipe.values == "abundance"
    return build_equations(
        recipe.transform.undo_abundance(expression.matrix) if is_abundance else expression.matrix,
        expression.genes,
        replace(experiment, push=experiment.push[:, recipe.kept]),
        design.holdout_groups,
        regulators=None if listed is None else read_regulators(listed, recipe.genes),
        rates=rates,
        stimuli=stimuli,
        is_abundance=is_abundance,
        seed=seed,
    )
