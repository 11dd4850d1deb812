# The user's matrix and sample sheet -> comparable values, gene baselines and sample quality.

from genespan.preprocess.settings import PreprocessSettings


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
        settings=settings_for(PreprocessSettings),
        roles=roles,
        files=stamped("samples"),
        code=code("preprocess/preprocess.py"),
    script:
        "../scripts/preprocess/preprocess.py"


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
        scale=setting("scale"),
        code=code("preprocess/centre.py"),
    script:
        "../scripts/preprocess/centre.py"


rule judge_samples:
    """Flag outliers, without dropping them."""
    input:
        expression=rules.preprocess.output.expression,
        recipe=rules.preprocess.output.recipe,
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
        roles=roles,
        code=code("preprocess/judge_samples.py"),
    script:
        "../scripts/preprocess/judge_samples.py"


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
        code=code("preprocess/draw_quality.py"),
    script:
        "../scripts/preprocess/draw_quality.py"
