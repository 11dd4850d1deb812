# The user's matrix and sample sheet -> comparable values, gene baselines and sample quality.


rule read_matrix:
    """The matrix as its files hold it, in one format."""
    input:
        given=given(read_with_matrix),
    output:
        matrix=at("input/matrix.h5ad"),
        profile=at("input/profile.h5"),
        summary=at("input/matrix.json"),
    log:
        log_of("read_matrix"),
    benchmark:
        benchmark_of("read_matrix")
    conda:
        NUMERICS
    threads: reading_threads("matrix")
    resources:
        mem_mb=reading_memory("matrix"),
        runtime=reading_minutes("matrix"),
    params:
        options=matrix_options,
        files=stamped(read_with_matrix),
        code=code("read_matrix.py"),
    script:
        "../scripts/read_matrix.py"


rule check_inputs:
    """The other files against the matrix, and an account of all that was not used as it stood."""
    input:
        matrix=rules.read_matrix.output.matrix,
        summary=rules.read_matrix.output.summary,
        given=given(*SIDE_FILES),
    output:
        summary=at("input/summary.json"),
    log:
        log_of("check_inputs"),
    benchmark:
        benchmark_of("check_inputs")
    conda:
        NUMERICS
    threads: reading_threads(*SIDE_FILES)
    resources:
        mem_mb=reading_memory(*SIDE_FILES),
        runtime=reading_minutes(*SIDE_FILES),
    params:
        options=matrix_options,
        dataset=checked_design,
        files=stamped(*SIDE_FILES),
        code=code("check_inputs.py"),
    script:
        "../scripts/check_inputs.py"


checkpoint preprocess:
    """Check, normalise, transform, filter and remove batch effects."""
    input:
        matrix=rules.read_matrix.output.matrix,
        profile=rules.read_matrix.output.profile,
        summary=rules.read_matrix.output.summary,
        # The side files must pass first, but a change to one reruns only the steps that use it.
        checked=ancient(rules.check_inputs.output.summary),
        given=given("samples"),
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
        roles=setting("design"),
        as_given=has_equations,
        files=stamped("samples"),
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
