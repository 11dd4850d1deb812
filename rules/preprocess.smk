# The user's matrix and sample sheet -> comparable values, gene baselines and sample quality.


rule read_matrix:
    """The matrix as its files hold it, in one format."""
    input:
        matrix=given("matrix"),
    output:
        matrix=at("input/matrix.h5ad"),
        profile=at("input/profile.h5"),
        summary=at("input/summary.json"),
    log:
        log_of("read_matrix"),
    benchmark:
        benchmark_of("read_matrix")
    conda:
        NUMERICS
    threads: reading_threads
    resources:
        mem_mb=reading_memory,
        runtime=reading_minutes,
    params:
        values=setting("values"),
        layer=setting("layer"),
        samples_in_rows=setting("samples_in_rows"),
        stamps=stamps("matrix"),
        code=code("read_matrix.py"),
    script:
        "../scripts/read_matrix.py"


checkpoint preprocess:
    """Check, normalise, transform, filter and remove batch effects."""
    input:
        matrix=rules.read_matrix.output.matrix,
        profile=rules.read_matrix.output.profile,
        summary=rules.read_matrix.output.summary,
        sheet=given("samples"),
    output:
        expression=at("preprocess/expression.h5ad"),
        recipe=at("preprocess/recipe.h5"),
        samples=at("preprocess/samples.tsv"),
        genes=at("preprocess/genes.tsv"),
        summary=at("preprocess/summary.json"),
    log:
        log_of("preprocess"),
    benchmark:
        benchmark_of("preprocess")
    conda:
        NUMERICS
    threads: threads_for("preprocess")
    resources:
        mem_mb=memory_for("preprocess"),
        runtime=minutes_for("preprocess"),
    params:
        source=setting("matrix"),
        values=setting("values"),
        settings=setting("preprocess"),
        roles=roles("series", "time", "target", "perturbation", "batch", "protect", "group"),
        as_given=has_equations,
        stamps=stamps("samples"),
        code=code("preprocess.py"),
    script:
        "../scripts/preprocess.py"


rule centre:
    """The analysed genes' means and scales."""
    input:
        expression=rules.preprocess.output.expression,
    output:
        genes=at("centre/genes.tsv"),
    log:
        log_of("centre"),
    benchmark:
        benchmark_of("centre")
    localrule: True
    conda:
        NUMERICS
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        scale=setting("pca", "scale"),
        code=code("centre.py"),
    script:
        "../scripts/centre.py"


rule judge_samples:
    """Flag outliers, without dropping them."""
    input:
        expression=rules.preprocess.output.expression,
        samples=rules.preprocess.output.samples,
    output:
        quality=at("preprocess/quality.tsv"),
    log:
        log_of("judge_samples"),
    benchmark:
        benchmark_of("judge_samples")
    group:
        "components"
    conda:
        NUMERICS
    threads: threads_for("stream")
    resources:
        mem_mb=memory_for("stream"),
        runtime=minutes_for("stream"),
    params:
        values=setting("values"),
        code=code("judge_samples.py"),
    script:
        "../scripts/judge_samples.py"


rule draw_quality:
    """Figures, as PDF and PNG."""
    input:
        quality=rules.judge_samples.output.quality,
    output:
        figures=figures("preprocess", "Samples"),
    log:
        log_of("draw_quality"),
    benchmark:
        benchmark_of("draw_quality")
    group:
        "components"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        captions=CAPTIONS,
        code=code("draw_quality.py"),
    script:
        "../scripts/draw_quality.py"
