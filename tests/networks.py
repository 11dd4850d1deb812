"""Equations from simulated and real networks, and their truth, for tests and benchmarks."""

from dataclasses import replace

import numpy as np
import pandas as pd

import genespan
from genespan.design import Design
from genespan.matrix import Matrix
from genespan.network.equations.building import build_equations
from genespan.network.equations.experiment import read_experiment
from genespan.reading.networks import read_known_network
from genespan.roles import Roles
from genespan.simulate import (
    hill_network,
    linear_network,
    measured_rates,
    observe,
    perturbed,
    stimulated,
    time_series,
)
from running import shared_dataset

ROLES = ("series", "time", "target", "perturbation")
DESIGNS = {
    "rates": lambda system, rng: [measured_rates(system, 60, rng)],
    "time series": lambda system, rng: [time_series(system, 12, [0, 0.3, 0.6, 1, 1.5, 2, 3], rng)],
    "stimuli": lambda system, rng: [stimulated(system, 80, rng)],
    "knockouts": lambda system, rng: [perturbed(system, "knockout", 2, 10)],
    "knockdowns": lambda system, rng: [perturbed(system, "knockdown", 3, 10)],
    "series and knockouts": lambda system, rng: [
        time_series(system, 6, [0, 0.5, 1, 2, 3], rng),
        perturbed(system),
    ],
}
SYSTEMS = {"linear": linear_network, "Hill": hill_network}


def equations_of(system, experiment, **options):
    genes, samples = pd.DataFrame({"symbol": system.genes}, system.genes), experiment.samples
    roles = Roles(**{role: role for role in ROLES if role in samples})
    return build_equations(
        Matrix.of(experiment.states),
        genes,
        read_experiment(Design(samples, roles), genes),
        Design(samples, roles).holdout_groups,
        rates=experiment.rates,
        stimuli=experiment.stimuli if experiment.stimuli.any() else None,
        **options,
    )


def simulated(kind, design, noise, seed, genes=50):
    rng = np.random.default_rng(seed)
    system = SYSTEMS[kind](genes, rng)
    return system, equations_of(system, observe(DESIGNS[design](system, rng), noise, rng))


def real(name):
    """A shared dataset's equations and known edges, as the workflow has them."""
    block = shared_dataset(name)
    network = genespan.infer_network(block.pop("matrix"), **block, methods="svd", max_edges=1)
    return network.equations, read_known_network(block["known_network"], network.equations.genes)


def shuffled(equations, seed):
    return replace(equations, states=np.random.default_rng(seed).permuted(equations.states, axis=0))


def jacobian(network, genes):
    values, edges = np.diag(network.decay["self_weight"]), network.edges
    values[genes.get_indexer(edges["target"]), genes.get_indexer(edges["regulator"])] = edges[
        "weight"
    ]
    return values


def true_weights(system, edges):
    """The planted weight of each listed edge."""
    return system.weights[
        tuple(system.genes.get_indexer(edges[end]) for end in ("target", "regulator"))
    ]


def exact_share(found, system):
    return np.mean(np.abs(found - system.jacobian).max(1) < 1e-6)
