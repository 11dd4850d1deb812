from job import Job, run

from genespan.files.store import load, save
from genespan.network.equations import Equations
from genespan.network.inference import fit_shared


def main(job: Job) -> None:
    equations = load(job.input.equations, Equations)
    save(
        job.output.shared,
        fit_shared(equations, job.wildcards.method, job.params.noise, job.params.seed),
    )


if __name__ == "__main__":
    run(main)
