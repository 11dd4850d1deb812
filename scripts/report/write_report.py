from job import Job, run

from genespan.files.tables import write_json
from genespan.files.workbook import write_workbook
from genespan.log import log
from genespan.report.analysis import Analysis
from genespan.report.contents import Contents
from genespan.report.page import report_page
from genespan.results import Results
from genespan.workflow.plan import Plan


def main(job: Job) -> None:
    name, plan = job.wildcards.dataset, Plan(**job.params.plan)
    for reason in plan.left_out:
        log.warning(reason)
    contents = Contents.of(Analysis(name, job.params.settings, plan, Results(job.folder)))
    page = report_page(contents, job.params.templates, job.params.captions, job.params.snakemake)
    job.output.page.write_text(page, encoding="utf-8")
    write_json(job.output.findings, {"dataset": name, "findings": contents.findings})
    write_workbook(job.output.workbook, contents.workbook_tables())


if __name__ == "__main__":
    run(main)
