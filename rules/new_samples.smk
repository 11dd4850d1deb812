# A second matrix -> its place in the fitted models. Nothing is fitted on it.


rule treat_new_samples:
    """The stored preprocessing, with genes matched by name."""
    input:
        given=given("new_samples", "samples"),
        recipe=rules.preprocess.output.recipe,
        centring=rules.centre.output.genes,
    output:
        expression=at("new_samples/expression.h5ad"),
    log:
        log_of("treat_new_samples"),
    benchmark:
        benchmark_of("treat_new_samples")
    group:
        "components"
    conda:
        NUMERICS
    threads: reading_threads("new_samples")
    resources:
        mem_mb=reading_memory("new_samples"),
        runtime=reading_minutes("new_samples"),
    params:
        options=matrix_options,
        has_equations=setting("has_equations"),
        roles=roles,
        files=stamped("new_samples", "samples"),
        code=code("new_samples/treat_new_samples.py"),
    script:
        "../scripts/new_samples/treat_new_samples.py"


rule project_new_samples:
    """Scores, and how well the components describe each new sample."""
    input:
        new=rules.treat_new_samples.output.expression,
        expression=rules.preprocess.output.expression,
        model=rules.pca.output.model,
        rank=rules.choose_rank.output.rank,
    output:
        scores=at("new_samples/pca_scores.tsv"),
        fit=at("new_samples/fit.tsv"),
    log:
        log_of("project_new_samples"),
    benchmark:
        benchmark_of("project_new_samples")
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
        code=code("new_samples/project_new_samples.py"),
    script:
        "../scripts/new_samples/project_new_samples.py"


rule encode_new_samples:
    """Codes from the trained encoder."""
    input:
        new=rules.treat_new_samples.output.expression,
        encoder=rules.train_autoencoder.output.encoder,
    output:
        latent=at("new_samples/latent_{latent}.tsv"),
    log:
        log_of("encode_new_samples_{latent}"),
    benchmark:
        benchmark_of("encode_new_samples_{latent}")
    group:
        "after_training"
    conda:
        NUMERICS
    threads: threads_for("stream")
    resources:
        mem_mb=memory_for("stream"),
        runtime=minutes_for("stream"),
    params:
        code=code("new_samples/encode_new_samples.py"),
    script:
        "../scripts/new_samples/encode_new_samples.py"


REPORTED.append(when(["new_samples", "pca"], rules.project_new_samples.output))
REPORTED.append(when(["new_samples", "autoencoder"], rules.encode_new_samples.output))
