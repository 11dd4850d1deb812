from job import Job, run

from genespan.files.store import load, save
from genespan.network.equations.model import Equations
from genespan.network.fits import MethodFit
from genespan.network.inference import block_targets, solve_targets


def main(job: Job) -> None:
    equations, fit = load(job.input.equations, Equations), load(job.input.shared, MethodFit)
    block, blocks = map(int, job.wildcards.scatteritem.split("-of-"))
    targets = block_targets(len(equations.genes), block - 1, blocks)
    save(job.output.block, solve_targets(equations, fit, targets, job.params.max_edges))


if __name__ == "__main__":
    run(main)
