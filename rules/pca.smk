# Centred genes -> components: how many there are, and what they follow.

from genespan.pca.settings import PcaSettings


rule pca:
    """Scores U·E and loadings V."""
    input:
        expression=rules.preprocess.output.expression,
        centring=rules.centre.output.genes,
    output:
        variance=at("pca/variance.tsv"),
        scores=at("pca/scores.tsv"),
        loadings=at("pca/loadings.tsv"),
        model=at("pca/model.h5"),
    log:
        log_of("pca"),
    benchmark:
        benchmark_of("pca")
    group:
        "components"
    conda:
        NUMERICS
    threads: threads_for("decompose")
    resources:
        mem_mb=memory_for("decompose"),
        runtime=minutes_for("decompose"),
    params:
        components=setting("components"),
        centre=setting("centre"),
        code=code("pca/pca.py"),
    script:
        "../scripts/pca/pca.py"


rule choose_rank:
    """How many components are signal, and the error at each rank."""
    input:
        expression=rules.preprocess.output.expression,
        model=rules.pca.output.model,
    output:
        rank=at("pca/rank.json"),
        errors=at("pca/reconstruction.tsv"),
    log:
        log_of("choose_rank"),
    benchmark:
        benchmark_of("choose_rank")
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
        code=code("pca/choose_rank.py"),
    script:
        "../scripts/pca/choose_rank.py"


rule compare_centring:
    """Centred against uncentred SVD."""
    input:
        expression=rules.preprocess.output.expression,
        centring=rules.centre.output.genes,
    output:
        table=at("pca/centring.tsv"),
    log:
        log_of("compare_centring"),
    benchmark:
        benchmark_of("compare_centring")
    group:
        "components"
    conda:
        NUMERICS
    threads: threads_for("decompose")
    resources:
        mem_mb=memory_for("decompose"),
        runtime=minutes_for("decompose"),
    params:
        code=code("pca/compare_centring.py"),
    script:
        "../scripts/pca/compare_centring.py"


rule explain_components:
    """Components against sample annotations and gene sets."""
    input:
        expression=rules.preprocess.output.expression,
        scores=rules.pca.output.scores,
        rank=rules.choose_rank.output.rank,
        given=given("gene_sets"),
    output:
        associations=at("pca/associations.tsv"),
        enrichment=at("pca/enrichment.tsv"),
    log:
        log_of("explain_components"),
    benchmark:
        benchmark_of("explain_components")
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
        files=stamped("gene_sets"),
        code=code("pca/explain_components.py"),
    script:
        "../scripts/pca/explain_components.py"


rule approximate:
    """The rank-k matrix. Made only when it is asked for."""
    input:
        expression=rules.preprocess.output.expression,
        centring=rules.centre.output.genes,
    output:
        matrix=at("pca/approximation_{k,[0-9]+}.h5ad"),
    log:
        log_of("approximate_{k}"),
    benchmark:
        benchmark_of("approximate_{k}")
    conda:
        NUMERICS
    threads: threads_for("decompose")
    resources:
        mem_mb=memory_for("decompose"),
        runtime=minutes_for("decompose"),
    params:
        centre=setting("centre"),
        code=code("pca/approximate.py"),
    script:
        "../scripts/pca/approximate.py"


rule draw_pca:
    """Figures, as PDF and PNG."""
    input:
        expression=rules.preprocess.output.expression,
        variance=rules.pca.output.variance,
        loadings=rules.pca.output.loadings,
        scores=rules.pca.output.scores,
        rank=rules.choose_rank.output.rank,
        centring=rules.compare_centring.output.table,
        associations=rules.explain_components.output.associations,
        enrichment=rules.explain_components.output.enrichment,
    output:
        figures=figures("pca", "Components"),
    log:
        log_of("draw_pca"),
    benchmark:
        benchmark_of("draw_pca")
    group:
        "components"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        settings=settings_for(PcaSettings),
        captions=CAPTIONS,
        code=code("pca/draw_pca.py"),
    script:
        "../scripts/pca/draw_pca.py"


REPORTED.append(
    when(
        "pca",
        rules.pca.output,
        rules.choose_rank.output,
        rules.explain_components.output,
        rules.draw_pca.output,
    )
)
HANDED_OVER.append(when("pca", rules.pca.output))
