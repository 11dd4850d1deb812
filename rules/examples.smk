# Nothing -> the input files of the two examples.


rule simulate_example:
    """A random Hill network, seen through time series and knockouts."""
    output:
        matrix=f"{RESULTS}/_examples/simulated/matrix.tsv",
        samples=f"{RESULTS}/_examples/simulated/samples.tsv",
        truth=f"{RESULTS}/_examples/simulated/truth.tsv",
    log:
        f"{RESULTS}/_run/logs/simulate_example.log",
    benchmark:
        f"{RESULTS}/_run/benchmarks/simulate_example.tsv"
    localrule: True
    conda:
        NUMERICS
    threads: 1
    resources:
        mem_mb=500,
        runtime=4,
    params:
        code=code("examples/simulate_example.py"),
    script:
        "../scripts/examples/simulate_example.py"


rule export_breast_cancer:
    """The Wisconsin diagnostic table that scikit-learn ships."""
    output:
        matrix=f"{RESULTS}/_examples/breast_cancer/matrix.tsv",
        samples=f"{RESULTS}/_examples/breast_cancer/samples.tsv",
    log:
        f"{RESULTS}/_run/logs/export_breast_cancer.log",
    benchmark:
        f"{RESULTS}/_run/benchmarks/export_breast_cancer.tsv"
    localrule: True
    conda:
        NUMERICS
    threads: 1
    resources:
        mem_mb=500,
        runtime=4,
    params:
        code=code("examples/export_breast_cancer.py"),
    script:
        "../scripts/examples/export_breast_cancer.py"
