# Expression -> a model for each width, its verdict against PCA, and its meaning in genes.

from genespan.autoencoder.settings import TrainingSettings

TENSORFLOW = f"../envs/tensorflow-{'cuda' if RUN['cuda'] else 'cpu'}.yaml"


wildcard_constraints:
    latent=r"[1-9]\d*",


rule train_autoencoder:
    """The model that users get, and this job's share of the held-out trials."""
    input:
        expression=rules.preprocess.output.expression,
        centring=rules.centre.output.genes,
        summary=possible("autoencoder"),
    output:
        model=at("autoencoder/{latent}/model.keras"),
        encoder=at("autoencoder/{latent}/encoder.h5"),
        trials=at("autoencoder/{latent}/trials/first.h5"),
        summary=at("autoencoder/{latent}/summary.json"),
    log:
        log_of("train_autoencoder_{latent}"),
    benchmark:
        benchmark_of("train_autoencoder_{latent}")
    conda:
        TENSORFLOW
    threads: threads_for(setting("architecture"))
    resources:
        mem_mb=memory_for(setting("architecture")),
        runtime=minutes_for(setting("architecture")),
        gpu=1,
    params:
        settings=settings_for(TrainingSettings),
        seeds=training_seeds,
        roles=roles,
        seed=setting("seed"),
        code=code("autoencoder/train_autoencoder.py"),
    script:
        "../scripts/autoencoder/train_autoencoder.py"


rule repeat_training:
    """The other seeds, where training is scattered."""
    input:
        expression=rules.preprocess.output.expression,
        summary=possible("autoencoder"),
    output:
        trials=at("autoencoder/{latent}/trials/{scatteritem}.h5"),
    log:
        log_of("repeat_training_{latent}_{scatteritem}"),
    benchmark:
        benchmark_of("repeat_training_{latent}_{scatteritem}")
    conda:
        TENSORFLOW
    threads: threads_for(setting("architecture"))
    resources:
        mem_mb=memory_for(setting("architecture")),
        runtime=minutes_for(setting("architecture")),
        gpu=1,
    params:
        settings=settings_for(TrainingSettings),
        seeds=training_seeds,
        roles=roles,
        seed=setting("seed"),
        code=code("autoencoder/train_autoencoder.py"),
    script:
        "../scripts/autoencoder/train_autoencoder.py"


rule judge_autoencoder:
    """Gather the trials: better than PCA, tied or worse."""
    input:
        trials=training_trials,
    output:
        comparison=at("autoencoder/comparison.tsv"),
        verdicts=at("autoencoder/verdicts.tsv"),
        losses=at("autoencoder/losses.tsv"),
    log:
        log_of("judge_autoencoder"),
    benchmark:
        benchmark_of("judge_autoencoder")
    group:
        "after_training"
    conda:
        NUMERICS
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        code=code("autoencoder/judge_autoencoder.py"),
    script:
        "../scripts/autoencoder/judge_autoencoder.py"


rule explain_latent:
    """Every sample's code, and the genes, annotations and sets behind each unit."""
    input:
        expression=rules.preprocess.output.expression,
        encoder=rules.train_autoencoder.output.encoder,
        given=given("gene_sets"),
    output:
        latent=at("autoencoder/{latent}/latent.tsv"),
        features=at("autoencoder/{latent}/features.tsv"),
        units=at("autoencoder/{latent}/units.tsv"),
        associations=at("autoencoder/{latent}/associations.tsv"),
        enrichment=at("autoencoder/{latent}/enrichment.tsv"),
    log:
        log_of("explain_latent_{latent}"),
    benchmark:
        benchmark_of("explain_latent_{latent}")
    group:
        "after_training"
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
        code=code("autoencoder/explain_latent.py"),
    script:
        "../scripts/autoencoder/explain_latent.py"


rule draw_autoencoder:
    """Figures, as PDF and PNG."""
    input:
        expression=rules.preprocess.output.expression,
        comparison=rules.judge_autoencoder.output.comparison,
        losses=rules.judge_autoencoder.output.losses,
        latent=when("autoencoder", rules.explain_latent.output.latent),
        features=when("autoencoder", rules.explain_latent.output.features),
        associations=when("autoencoder", rules.explain_latent.output.associations),
    output:
        figures=figures("autoencoder", "Autoencoder"),
    log:
        log_of("draw_autoencoder"),
    benchmark:
        benchmark_of("draw_autoencoder")
    group:
        "after_training"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        seed=setting("seed"),
        captions=CAPTIONS,
        code=code("autoencoder/draw_autoencoder.py"),
    script:
        "../scripts/autoencoder/draw_autoencoder.py"


REPORTED.append(
    when(
        "autoencoder",
        rules.train_autoencoder.output,
        rules.judge_autoencoder.output,
        rules.explain_latent.output,
        rules.draw_autoencoder.output,
    )
)
HANDED_OVER.append(when("autoencoder", rules.explain_latent.output.latent))
