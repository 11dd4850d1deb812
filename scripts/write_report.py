import logging

from job import Job, run

from genespan.files.results import write_json
from genespan.files.workbook import write_workbook
from genespan.report.analysis import Analysis
from genespan.report.findings import findings
from genespan.report.page import report_page
from genespan.report.tables import main_tables
from genespan.workflow.plan import Plan


def main(job: Job) -> None:
    plan = Plan(**job.params.plan)
    for reason in plan.left_out:
        logging.warning(reason)
    analysis = Analysis(job.wildcards.dataset, job.output.page.parent, job.params.settings, plan)
    found = findings(analysis)
    page = report_page(
        analysis, found, job.params.templates, job.params.captions, job.params.snakemake
    )
    job.output.page.write_text(page, encoding="utf-8")
    write_workbook(job.output.workbook, main_tables(analysis))
    write_json(job.output.findings, {"dataset": analysis.name, "findings": found})


if __name__ == "__main__":
    run(main)
