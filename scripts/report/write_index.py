import json
from pathlib import Path

from job import Job, run

from genespan.report.templates import render


def main(job: Job) -> None:
    datasets = [json.loads(Path(path).read_bytes()) for path in job.input.findings]
    page = render("index.html", job.params.templates, datasets=datasets)
    job.output.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    run(main)
