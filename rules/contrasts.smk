# The values as read, and the design -> for each contrast, the genes and gene sets that differ.


wildcard_constraints:
    contrast="[^/]+",


rule fit_contrast:
    """One linear model a gene, on uncorrected values."""
    input:
        matrix=rules.read_matrix.output.matrix,
        expression=rules.preprocess.output.expression,
        summary=rules.preprocess.output.summary,
        given=given("gene_sets"),
    output:
        genes=at("contrasts/{contrast}/genes.tsv"),
        enrichment=at("contrasts/{contrast}/enrichment.tsv"),
        summary=at("contrasts/{contrast}/summary.json"),
    log:
        log_of("fit_contrast_{contrast}"),
    benchmark:
        benchmark_of("fit_contrast_{contrast}")
    group:
        "contrast"
    conda:
        NUMERICS
    threads: threads_for("contrast")
    resources:
        mem_mb=memory_for("contrast"),
        runtime=minutes_for("contrast"),
    params:
        contrast=entry_of("contrasts", "contrast"),
        kind=setting("values"),
        roles=roles,
        files=stamped("gene_sets"),
        code=code("contrasts/fit_contrast.py"),
    script:
        "../scripts/contrasts/fit_contrast.py"


rule draw_contrast:
    """Figures, as PDF and PNG."""
    input:
        genes=rules.fit_contrast.output.genes,
    output:
        figures=figures("contrasts/{contrast}", "Contrast ({contrast})"),
    log:
        log_of("draw_contrast_{contrast}"),
    benchmark:
        benchmark_of("draw_contrast_{contrast}")
    group:
        "contrast"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        contrast=entry_of("contrasts", "contrast"),
        captions=CAPTIONS,
        code=code("contrasts/draw_contrast.py"),
    script:
        "../scripts/contrasts/draw_contrast.py"


REPORTED.append(when("contrasts", rules.fit_contrast.output, rules.draw_contrast.output))
