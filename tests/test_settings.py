import pytest
import yaml

from genespan.autoencoder.settings import AutoencoderSettings
from genespan.errors import InputError
from genespan.network.settings import NetworkSettings
from genespan.network.stage import network_blocks
from genespan.stages import STAGES
from genespan.workflow.needs import WORK
from genespan.workflow.plan import make_plan
from genespan.workflow.settings import blocks_of, check_repeats, resolve
from genespan.workflow.shape import Shape
from genespan.workflow.stage import typed
from running import ROOT

SCHEMA, EXAMPLES = (
    yaml.safe_load((ROOT / f"config/{name}.yaml").read_text())
    for name in ("config.schema", "config")
)
LIVER = "datasets:\n  liver:\n    matrix: a.tsv\n    values: counts\n"


def resolved(text):
    return resolve(yaml.safe_load(text), EXAMPLES, SCHEMA)["datasets"]


def test_examples_run_only_when_no_dataset_is_named():
    assert list(resolved("seed: 1")) == ["simulated", "breast_cancer"]
    assert list(resolved(LIVER)) == ["liver"]


def test_a_dataset_overrides_the_top_level_key_by_key():
    liver = resolved(LIVER + "    pca: {scale: true}\npca: {scale: false, components: 7}")["liver"]
    assert (liver["components"], liver["scale"], liver["centre"]) == (7, True, True)


def test_ways_of_typing_that_have_one_meaning():
    loose = LIVER.title().replace("Liver", "liver").replace("A.Tsv", "a.tsv")
    loose += "    samples:\n    steps: PCA, genes\n"
    clean = LIVER + "    steps: [pca, genes]\nnetwork: {methods: [l1], fdr: 0.01}"
    assert resolved(loose + "network: {methods: L1, fdr: 1e-2}") == resolved(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            LIVER + "    pca: {component: 3}",
            "'liver': unknown setting 'pca.component' .nearest: 'pca.components'",
        ),
        (LIVER.replace("datasets", "dataset"), "unknown setting 'dataset'"),
        (LIVER.replace("counts", "tpm"), "'liver': `values` is 'tpm'. Make it `counts` or"),
        (LIVER.replace("    values: counts\n", ""), "'liver': `values` is missing"),
        (LIVER + "network: {fdr: 5}", "`network.fdr` is 5. Make it a number, above 0 and below 1"),
        (LIVER + "preprocess: {top_genes: many}", "a whole number, at least 1, or `all`"),
        (LIVER + "    rates: r.tsv", "Set `values: transformed`"),
        (LIVER + "    design: {series: s}", "needs `design.time`"),
        (LIVER.replace("liver", "../liver"), "becomes a folder"),
        ("datasets:\n", "`datasets` is missing"),
    ],
)
def test_a_wrong_config_names_the_cure(text, message):
    with pytest.raises(InputError, match=message):
        resolved(text)


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "a.yaml").write_text(LIVER + "  liver:\n    matrix: b.tsv\n")
    with pytest.raises(InputError, match="line 5 repeats 'liver'"):
        check_repeats(tmp_path / "a.yaml")


def shape(samples, genes):
    return Shape(samples, genes, samples * genes, min(genes, 2000), samples)


def test_steps_and_widths_that_mean_nothing_are_left_out_with_a_reason():
    liver = resolved(LIVER)["liver"]
    few = make_plan(liver, shape(7, 14_000))
    assert few.steps == ["pca", "genes"]
    assert "it needs 30 samples to hold some out, and there are 7" in few.left_out[1]
    assert make_plan(liver, shape(100, 8)).variants["latent"] == [2]


def test_only_large_networks_are_scattered():
    liver = typed(NetworkSettings, resolved(LIVER)["liver"])
    assert network_blocks(liver, shape(300, 5000)) == 1 < network_blocks(liver, shape(1000, 20_000))


@pytest.mark.parametrize("jobs", [1, 2, 4, 7])
def test_every_seed_is_trained_once(jobs):
    liver = typed(AutoencoderSettings, resolved(LIVER + "seed: 5")["liver"])
    assert sorted(seed for k in range(jobs) for seed in liver.seeds_of_job(k + 1, jobs)) == [
        5,
        6,
        7,
    ]


@pytest.mark.parametrize(
    "work",
    [
        WORK["preprocess"],
        WORK["decompose"],
        STAGES["network"].work["network"],
        STAGES["autoencoder"].work["residual"],
    ],
)
def test_needs_grow_with_the_data_and_start_under_an_hour(work):
    assert work.megabytes(shape(2000, 20_000)) > work.megabytes(shape(20, 2000))
    assert work.minutes(shape(20, 2000)) < 20


def test_no_two_settings_of_a_dataset_share_a_name():
    dataset = SCHEMA["properties"]["datasets"]["additionalProperties"]
    blocks = blocks_of(dataset)
    keys = [key for key in dataset["properties"] if key not in blocks]
    keys += ["seed", *(key for block in blocks.values() for key in block["properties"])]
    assert len(set(keys)) == len(keys)
