# Every stage's tables and figures -> one page, one .h5ad, and an index of the datasets.


rule checksum_inputs:
    """SHA-256 of every file that the config names."""
    input:
        given(*inputs.FILE_SETTINGS),
    output:
        checksums=at("input/checksums.json"),
    log:
        log_of("checksum_inputs"),
    benchmark:
        benchmark_of("checksum_inputs")
    localrule: True
    conda:
        NUMERICS
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        files=stamped(*inputs.FILE_SETTINGS),
        code=code("checksum_inputs.py"),
    script:
        "../scripts/checksum_inputs.py"


rule combine_results:
    """Scores, loadings and codes under scanpy's keys."""
    input:
        expression=rules.preprocess.output.expression,
        model=when("pca", rules.pca.output.model),
        scores=when("pca", rules.pca.output.scores),
        latent=when("autoencoder", rules.explain_latent.output.latent),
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
        code=code("combine_results.py"),
    script:
        "../scripts/combine_results.py"


rule write_report:
    """One self-contained page. In a group, it breaks Snakemake's dry run before the checkpoint."""
    input:
        expression=rules.preprocess.output.expression,
        read=rules.check_inputs.output.summary,
        preprocessed=rules.preprocess.output.summary,
        quality=rules.judge_samples.output.quality,
        checksums=rules.checksum_inputs.output.checksums,
        quality_figures=rules.draw_quality.output,
        pca=when(
            "pca",
            [
                *rules.pca.output,
                *rules.choose_rank.output,
                *rules.explain_components.output,
                *rules.draw_pca.output,
            ],
        ),
        genes=when(
            "genes",
            [*rules.select_panel.output, *rules.jackstraw.output, *rules.draw_genes.output],
        ),
        network=when(
            "network",
            [
                *rules.build_equations.output,
                *rules.call_network.output,
                *rules.score_network.output,
                *rules.draw_network.output,
            ],
        ),
        autoencoder=when(
            "autoencoder",
            [
                rules.train_autoencoder.output.summary,
                *rules.judge_autoencoder.output,
                *rules.explain_latent.output,
                *rules.draw_autoencoder.output,
            ],
        ),
        new_samples=when("pca", rules.project_new_samples.output, "new_samples"),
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
        settings=setting(),
        plan=plan_as_dict,
        captions=CAPTIONS,
        templates=templates("report.html", "report.css", *PAGE_SCRIPTS),
        snakemake=version("snakemake"),
        code=code("write_report.py"),
    script:
        "../scripts/write_report.py"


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
        code=code("write_index.py"),
    script:
        "../scripts/write_index.py"
