from job import Job, run

from genespan.files.store import load, save
from genespan.network.equations.model import Equations
from genespan.network.inference import fit_method


def main(job: Job) -> None:
    equations = load(job.input.equations, Equations)
    fit = fit_method(equations, job.wildcards.method, job.params.noise, job.params.seed)
    save(job.output.shared, fit)


if __name__ == "__main__":
    run(main)
