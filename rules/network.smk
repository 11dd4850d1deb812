# Expression and design -> equations -> what targets share -> blocks of targets -> edges.


wildcard_constraints:
    method="posterior|l1|svd",


rule build_equations:
    """Every kind of experiment as rows of dX/dt = J·X + B."""
    input:
        expression=rules.preprocess.output.expression,
        recipe=rules.preprocess.output.recipe,
        given=given("rates", "stimuli", "regulators"),
    output:
        equations=at("network/equations.h5"),
        summary=at("network/summary.json"),
    log:
        log_of("build_equations"),
    benchmark:
        benchmark_of("build_equations")
    group:
        "network_start"
    conda:
        NUMERICS
    threads: threads_for("network")
    resources:
        mem_mb=memory_for("network"),
        runtime=minutes_for("network"),
    params:
        roles=roles,
        options=matrix_options,
        seed=setting("seed"),
        files=stamped("rates", "stimuli", "regulators"),
        code=code("network/build_equations.py"),
    script:
        "../scripts/network/build_equations.py"


rule fit_shared:
    """Priors and choices, made once before the scatter."""
    input:
        equations=rules.build_equations.output.equations,
    output:
        shared=at("network/{method}/shared.h5"),
    log:
        log_of("fit_shared_{method}"),
    benchmark:
        benchmark_of("fit_shared_{method}")
    group:
        "network_start"
    conda:
        NUMERICS
    threads: threads_for("network")
    resources:
        mem_mb=memory_for("network"),
        runtime=minutes_for("network"),
    params:
        noise=setting("noise"),
        seed=setting("seed"),
        code=code("network/fit_shared.py"),
    script:
        "../scripts/network/fit_shared.py"


rule infer_network:
    """The rows of J for one block of targets."""
    input:
        equations=rules.build_equations.output.equations,
        shared=rules.fit_shared.output.shared,
    output:
        block=at("network/{method}/blocks/{scatteritem}.h5"),
    log:
        log_of("infer_network_{method}_{scatteritem}"),
    benchmark:
        benchmark_of("infer_network_{method}_{scatteritem}")
    conda:
        NUMERICS
    threads: threads_for("network")
    resources:
        mem_mb=memory_for("network"),
        runtime=minutes_for("network"),
    params:
        max_edges=setting("max_edges"),
        code=code("network/infer_network.py"),
    script:
        "../scripts/network/infer_network.py"


rule call_network:
    """Gather the blocks; rank, give q-values and call edges."""
    input:
        equations=rules.build_equations.output.equations,
        shared=rules.fit_shared.output.shared,
        blocks=blocks_of_targets,
    output:
        edges=at("network/{method}/edges.tsv"),
        ranking=at("network/{method}/ranking.tsv"),
        decay=at("network/{method}/decay.tsv"),
        hubs=at("network/{method}/hubs.tsv"),
        graph=at("network/{method}/network.graphml"),
    log:
        log_of("call_network_{method}"),
    benchmark:
        benchmark_of("call_network_{method}")
    group:
        "network_end"
    conda:
        NUMERICS
    threads: threads_for("network")
    resources:
        mem_mb=memory_for("network"),
        runtime=minutes_for("network"),
    params:
        fdr=setting("fdr"),
        max_edges=setting("max_edges"),
        code=code("network/call_network.py"),
    script:
        "../scripts/network/call_network.py"


rule score_network:
    """Prediction of held-out samples, and agreement with a known network."""
    input:
        equations=rules.build_equations.output.equations,
        shared=rules.fit_shared.output.shared,
        edges=rules.call_network.output.edges,
        ranking=rules.call_network.output.ranking,
        given=given("known_network"),
    output:
        metrics=at("network/{method}/metrics.json"),
        curves=at("network/{method}/precision_recall.tsv"),
    log:
        log_of("score_network_{method}"),
    benchmark:
        benchmark_of("score_network_{method}")
    group:
        "network_end"
    conda:
        NUMERICS
    threads: threads_for("network")
    resources:
        mem_mb=memory_for("network"),
        runtime=minutes_for("network"),
    params:
        fdr=setting("fdr"),
        max_edges=setting("max_edges"),
        files=stamped("known_network"),
        code=code("network/score_network.py"),
    script:
        "../scripts/network/score_network.py"


rule draw_network:
    """Figures, as PDF and PNG."""
    input:
        edges=rules.call_network.output.edges,
        hubs=rules.call_network.output.hubs,
        curves=rules.score_network.output.curves,
        metrics=rules.score_network.output.metrics,
        genes=rules.preprocess.output.genes,
    output:
        figures=figures("network/{method}", "Network ({method})"),
    log:
        log_of("draw_network_{method}"),
    benchmark:
        benchmark_of("draw_network_{method}")
    group:
        "network_end"
    conda:
        REPORTING
    threads: threads_for("tables")
    resources:
        mem_mb=memory_for("tables"),
        runtime=minutes_for("tables"),
    params:
        captions=CAPTIONS,
        code=code("network/draw_network.py"),
    script:
        "../scripts/network/draw_network.py"


REPORTED.append(
    when(
        "network",
        rules.build_equations.output,
        rules.call_network.output,
        rules.score_network.output,
        rules.draw_network.output,
    )
)
