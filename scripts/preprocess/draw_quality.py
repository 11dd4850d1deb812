from job import Job, run

from genespan.figures.samples import sample_quality
from genespan.figures.style import save_figures
from genespan.files.tables import read_table


def main(job: Job) -> None:
    save_figures(
        job.output.figures,
        {"sample_quality": sample_quality(read_table(job.input.quality, "sample"))},
    )


if __name__ == "__main__":
    run(main)
