from job import Job, run

from genespan.autoencoder.verdict import Trials, comparison, verdicts
from genespan.files.store import load
from genespan.files.tables import write_table


def main(job: Job) -> None:
    trials = Trials.joined([load(path, Trials) for path in job.input.trials])
    write_table(job.output.comparison, comparison(trials.tests))
    write_table(job.output.verdicts, verdicts(trials.tests))
    write_table(job.output.losses, trials.losses)


if __name__ == "__main__":
    run(main)
