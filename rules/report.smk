# Every stage's tables and figures -> one page, one .h5ad, and an index of the datasets.

PAGE_SCRIPTS = ("plots.js", "tables.js", "scatter.js", "network.js")


rule combine_results:
    """Scores, loadings and codes under scanpy's keys."""
    input:
        *HANDED_OVER,
        expression=rules.preprocess.output.expression,
        summary=rules.preprocess.output.summary,
    output:
        combined=at("analysis.h5ad"),
    log:
        log_of("combine_results"),
    benchmark:
        benchmark_of("combine_results")
    group:
        "after_training"
    conda:
        NUMERICS
    threads: threads_for("stream")
    resources:
        mem_mb=memory_for("stream"),
        runtime=minutes_for("stream"),
    params:
        plan=plan_as_dict,
        code=code("report/combine_results.py", *stage_modules("result")),
    script:
        "../scripts/report/combine_results.py"


rule write_report:
    """One self-contained page. In a group, it breaks Snakemake's dry run before the checkpoint."""
    input:
        *REPORTED,
        read=rules.check_inputs.output,
        checksums=rules.checksum_inputs.output,
        preprocessed=rules.preprocess.output,
        quality=rules.judge_samples.output,
        quality_figures=rules.draw_quality.output,
    output:
        page=at("report.html"),
        findings=at("findings.json"),
        workbook=at("tables.xlsx"),
    log:
        log_of("write_report"),
    benchmark:
        benchmark_of("write_report")
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        settings=lambda wildcards: DATASETS[wildcards.dataset],
        plan=plan_as_dict,
        captions=CAPTIONS,
        templates=templates("report.html", "report.css", *PAGE_SCRIPTS),
        snakemake=version("snakemake"),
        code=code("report/write_report.py", *stage_modules("section", "result")),
    script:
        "../scripts/report/write_report.py"


rule write_index:
    """A page that links the datasets of this run."""
    input:
        findings=expand(rules.write_report.output.findings, dataset=DATASETS),
    output:
        page=f"{RESULTS}/index.html",
    log:
        f"{RESULTS}/_run/logs/write_index.log",
    benchmark:
        f"{RESULTS}/_run/benchmarks/write_index.tsv"
    localrule: True
    conda:
        REPORTING
    threads: 1
    resources:
        mem_mb=500,
        runtime=4,
    params:
        templates=templates("index.html", "report.css"),
        code=code("report/write_index.py"),
    script:
        "../scripts/report/write_index.py"
