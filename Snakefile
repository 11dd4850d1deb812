from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/examples.smk"
include: "rules/preprocess.smk"
include: "rules/pca.smk"
include: "rules/genes.smk"
include: "rules/network.smk"
include: "rules/autoencoder.smk"
include: "rules/new_samples.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.write_index.output,
        [results_of(name) for name in DATASETS],
