from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from genespan.autoencoder import training
from genespan.autoencoder.device import set_up_device
from genespan.autoencoder.features import attribute, unit_health
from genespan.autoencoder.splits import scoring_splits
from genespan.autoencoder.trials import Bench, Settings
from genespan.autoencoder.verdict import Trials, comparison, verdicts
from genespan.errors import InputError
from genespan.matrix import Matrix
from planted import centring_of, expression, factors


def bench_of(values, **settings):
    count = len(values)
    return Bench(Matrix.of(values), np.arange(count), np.full(count, -1), Settings(**settings))


def judged(values, latent, folder):
    bench = bench_of(values)
    trials = [
        bench.trial(scoring_splits(bench.groups, s)[0], latent, s, 0, folder / "none.npz")
        for s in range(2)
    ]
    return verdicts(Trials.joined(trials).tests).iloc[0]


def curve(rng, samples=1000):
    """Thirty driver genes that each peak somewhere along one hidden axis, and thirty of noise."""
    place = rng.uniform(0, 1, (samples, 1))
    values = 0.1 * rng.normal(size=(samples, 60))
    values[:, :30] += np.exp(-(((place - np.linspace(0, 1, 30)) / 0.15) ** 2))
    return values


def test_splits_are_disjoint_keep_groups_whole_and_test_everyone():
    groups = np.random.default_rng(0).integers(12, size=100)
    splits = scoring_splits(groups, 0)
    for split in splits:
        parts = [set(groups[rows]) for rows in (split.train, split.validation, split.test)]
        assert all(parts)
        assert sum(map(len, parts)) == 12
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(100))


def test_gaussian_factors_are_a_tie(tmp_path):
    assert judged(factors(1000, 60, 2, np.random.default_rng(0)), 2, tmp_path)["verdict"] == "tied"


def test_a_curved_manifold_is_a_clear_win(tmp_path):
    verdict = judged(curve(np.random.default_rng(0)), 2, tmp_path)
    assert verdict["verdict"] == "better"
    assert verdict["gain_low"] > 0.1


@pytest.mark.parametrize(
    "settings", [{}, {"architecture": "dense", "hidden": [32], "activation": "tanh"}]
)
def test_errors_are_those_of_the_exported_model_on_genes(settings, tmp_path):
    values = np.tile(curve(np.random.default_rng(0), 400), 3) + np.random.default_rng(1).normal(
        5, 0.05, (400, 180)
    )
    bench = bench_of(values, **settings)
    split = scoring_splits(bench.groups, 0)[0]
    prepared = bench.prepare(split, 2)
    trainer, _ = bench.train(prepared, 2, [0], tmp_path / "none.npz")
    scored, test = bench.score(prepared, trainer, 2), values[split.test]
    model, pca = (
        trainer.network.for_users(prepared.space),
        PCA(2, svd_solver="full").fit(values[split.train]),
    )
    np.testing.assert_allclose(
        scored["autoencoder"], np.sum((model.predict_on_batch(test) - test) ** 2, axis=1), rtol=1e-3
    )
    np.testing.assert_allclose(
        scored["pca"], np.sum((pca.inverse_transform(pca.transform(test)) - test) ** 2, axis=1)
    )
    codes = trainer.network.numpy_encoder(prepared.space).encode(Matrix.of(test))
    np.testing.assert_allclose(model.get_layer("encoder").predict_on_batch(test), codes, atol=1e-3)


def test_drivers_head_the_features_and_attributions_sum_to_the_code(tmp_path):
    values = curve(np.random.default_rng(0))
    centring = centring_of(values)
    network, space, _ = bench_of(values).final(centring, 2, 0, tmp_path / "none.npz")
    features, errors = attribute(
        network.numpy_encoder(space), centring.apply(values[:200]), expression(values).genes
    )
    assert features[features["rank"] <= 10]["gene"].str[1:].astype(int).max() <= 30
    np.testing.assert_allclose(features.groupby("unit")["share"].sum(), 1, atol=0.01)
    assert errors.max() < 0.01


def test_a_killed_training_resumes_to_the_same_numbers(tmp_path, monkeypatch):
    bench = bench_of(curve(np.random.default_rng(0), 300))
    split = scoring_splits(bench.groups, 0)[0]
    whole = bench.trial(split, 2, 0, 0, tmp_path / "whole.npz")
    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    epochs, original = [], training.Trainer._epoch

    def dying(*arguments):
        epochs.append(1)
        if len(epochs) == 5:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(training.Trainer, "_epoch", dying)
    with pytest.raises(KeyboardInterrupt):
        bench.trial(split, 2, 0, 0, tmp_path / "killed.npz")
    resumed = bench.trial(split, 2, 0, 0, tmp_path / "killed.npz")
    assert len(epochs) == len(whole.losses)  # only the epoch that was cut short ran twice
    assert comparison(resumed.tests).equals(comparison(whole.tests))


def test_a_nan_loss_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "genespan.autoencoder.trials.RESIDUAL", replace(training.RESIDUAL, rate=1e30)
    )
    with pytest.raises(InputError, match="loss is NaN"):
        judged(curve(np.random.default_rng(0), 50), 2, tmp_path)


def test_dead_and_duplicate_units_are_reported():
    codes = expression(np.zeros((50, 1))).samples.assign(
        a=np.arange(50), b=1.0, c=-np.arange(50), d=np.arange(50) % 2
    )
    assert unit_health(codes)["status"].tolist() == ["active", "dead", "duplicate", "active"]


def test_a_gpu_that_cannot_be_used_is_reported(monkeypatch, caplog):
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda _: [])
    for kind in ("intra", "inter"):  # fixed once an earlier test has used TensorFlow
        monkeypatch.setattr(f"tensorflow.config.threading.set_{kind}_op_parallelism_threads", int)
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    set_up_device()
    assert "cannot use it" in caplog.text
