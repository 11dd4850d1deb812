from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/examples.smk"
include: "rules/input.smk"
include: "rules/preprocess.smk"


for stage in STAGES:

    include: f"rules/{stage}.smk"


include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.write_index.output,
        expand(rules.combine_results.output, dataset=DATASETS),
        expand(rules.write_report.output, dataset=DATASETS),
