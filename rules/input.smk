# The user's files -> one matrix, an account of what was not used, and checksums.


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
        code=code("input/read_matrix.py"),
    script:
        "../scripts/input/read_matrix.py"


# A checkpoint, or Snakemake would stop after rerunning it: it waits for `preprocess` to run too.
checkpoint check_inputs:
    """The other files against the matrix, and an account of all that was not used as it stood."""
    input:
        matrix=rules.read_matrix.output.matrix,
        profile=rules.read_matrix.output.profile,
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
        normalisation=setting("normalisation"),
        roles=roles,
        stages=checking_stages,
        settings=settings_named([key for stage in STAGES.values() for key in stage.checked]),
        files=stamped(*SIDE_FILES),
        code=code("input/check_inputs.py", *stage_modules("inputs", stages=CHECKING_STAGES)),
    script:
        "../scripts/input/check_inputs.py"


rule checksum_inputs:
    """SHA-256 of every file that the config names."""
    input:
        given(*settings.FILE_SETTINGS),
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
        files=stamped(*settings.FILE_SETTINGS),
        code=code("input/checksum_inputs.py"),
    script:
        "../scripts/input/checksum_inputs.py"
