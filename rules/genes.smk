# Components -> real genes: a panel that stands for all, and the genes tied to each component.

from genespan.genes.settings import GenesSettings


rule select_panel:
    """Column subset selection, scored on held-out samples."""
    input:
        expression=rules.preprocess.output.expression,
        summary=possible("genes"),
    output:
        panel=at("genes/panel.tsv"),
        curves=at("genes/curves.tsv"),
        substitutes=at("genes/substitutes.tsv"),
    log:
        log_of("select_panel"),
    benchmark:
        benchmark_of("select_panel")
    group:
        "components"
    conda:
        NUMERICS
    threads: threads_for("decompose")
    resources:
        mem_mb=memory_for("decompose"),
        runtime=minutes_for("decompose"),
    params:
        settings=settings_for(GenesSettings),
        roles=roles,
        code=code("genes/select_panel.py"),
    script:
        "../scripts/genes/select_panel.py"


rule jackstraw:
    """Jackstraw p-values for the components above the noise."""
    input:
        expression=rules.preprocess.output.expression,
        model=rules.pca.output.model,
        rank=rules.choose_rank.output.rank,
    output:
        significance=at("genes/significance.tsv"),
    log:
        log_of("jackstraw"),
    benchmark:
        benchmark_of("jackstraw")
    group:
        "components"
    conda:
        NUMERICS
    threads: threads_for("decompose")
    resources:
        mem_mb=memory_for("decompose"),
        runtime=minutes_for("decompose"),
    params:
        roles=roles,
        seed=setting("seed"),
        code=code("genes/jackstraw.py"),
    script:
        "../scripts/genes/jackstraw.py"


rule draw_genes:
    """Figures, as PDF and PNG."""
    input:
        expression=rules.preprocess.output.expression,
        panel=rules.select_panel.output.panel,
        curves=rules.select_panel.output.curves,
    output:
        figures=figures("genes", "Gene panel"),
    log:
        log_of("draw_genes"),
    benchmark:
        benchmark_of("draw_genes")
    group:
        "components"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        seed=setting("seed"),
        captions=CAPTIONS,
        code=code("genes/draw_genes.py"),
    script:
        "../scripts/genes/draw_genes.py"


REPORTED.append(
    when("genes", rules.select_panel.output, rules.jackstraw.output, rules.draw_genes.output)
)
