import numpy as np
import pandas as pd
from job import Job, run

from genespan.files.tables import write_table
from genespan.simulate import hill_network, observe, perturbed, time_series


def main(job: Job) -> None:
    rng = np.random.default_rng(0)
    system = hill_network(60, rng)
    experiments = [time_series(system, 12, np.arange(0, 4, 0.5).tolist(), rng), perturbed(system)]
    observed = observe(experiments, 0.04, rng)
    states = np.maximum(observed.states, 0).round(4)
    write_table(job.output.matrix, pd.DataFrame(states.T, system.genes, observed.samples.index))
    write_table(job.output.samples, observed.samples)
    write_table(job.output.truth, system.edges())


if __name__ == "__main__":
    run(main)
