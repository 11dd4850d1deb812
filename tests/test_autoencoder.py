from dataclasses import replace

import keras
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from genespan.autoencoder import training
from genespan.autoencoder.device import set_up_device
from genespan.autoencoder.features import explain_latent, unit_health
from genespan.autoencoder.fitting import TrainingSetup, fit_split
from genespan.autoencoder.scoring import reconstruction_errors
from genespan.autoencoder.settings import TrainingSettings
from genespan.autoencoder.splits import scoring_splits
from genespan.autoencoder.trials import final_model, heldout_trials, trial
from genespan.autoencoder.verdict import Trials, verdicts
from genespan.errors import InputError
from genespan.matrix import Matrix
from planted import centring_of, expression, factors

ARCHITECTURES = [{}, {"architecture": "dense", "hidden": [32], "activation": "tanh"}]


def setup_of(values, **settings):
    count = len(values)
    return TrainingSetup(
        Matrix.of(values), np.arange(count), np.full(count, -1), TrainingSettings(**settings)
    )


def judged(values, latent):
    return verdicts(heldout_trials(setup_of(values), latent, seeds=[0, 1]).tests).iloc[0]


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


def test_gaussian_factors_are_a_tie():
    assert judged(factors(1000, 60, 2, np.random.default_rng(0)), 2)["verdict"] == "tied"


def test_a_curved_manifold_is_a_clear_win():
    verdict = judged(curve(np.random.default_rng(0)), 2)
    assert verdict["verdict"] == "better"
    assert verdict["gain_low"] > 0.1


@pytest.mark.parametrize("settings", ARCHITECTURES)
def test_errors_are_those_of_the_exported_model_on_genes(settings):
    noise = np.random.default_rng(1).normal(5, 0.05, (400, 180))
    values = np.tile(curve(np.random.default_rng(0), 400), 3) + noise
    setup = setup_of(values, **settings)
    split = scoring_splits(setup.groups, 0)[0]
    fitted = fit_split(setup, split, 2, [0])
    scored, test = reconstruction_errors(fitted), values[split.test]
    network, space = fitted.trainer.network, fitted.prepared.space
    model = network.standalone_model(space)
    pca = PCA(2, svd_solver="full").fit(values[split.train])
    np.testing.assert_allclose(
        scored["autoencoder"], np.sum((model.predict_on_batch(test) - test) ** 2, axis=1), rtol=1e-3
    )
    np.testing.assert_allclose(
        scored["pca"], np.sum((pca.inverse_transform(pca.transform(test)) - test) ** 2, axis=1)
    )
    codes = network.numpy_encoder(space).encode(Matrix.of(test))
    np.testing.assert_allclose(model.get_layer("encoder").predict_on_batch(test), codes, atol=1e-3)


@pytest.mark.parametrize("settings", ARCHITECTURES)
def test_heldout_samples_have_no_say_in_either_model(settings):
    rng = np.random.default_rng(0)
    values = curve(rng, 200)
    split = scoring_splits(np.arange(200), 0)[0]
    # Enough to change the choice of genes, their means and scales, and the components.
    changed = values.copy()
    changed[split.test[::2], 30:] += rng.normal(3, 5, 30)
    before, after = (
        trial(setup_of(each, top_genes=40, scale=True, **settings), split, 2, 0, 0)
        for each in (values, changed)
    )
    assert before.losses.query("kept")["epoch"].item() > 0  # else the network would be PCA
    pd.testing.assert_frame_equal(before.losses, after.losses, check_exact=True)
    # The untouched test samples get the same errors only from the same two models.
    pd.testing.assert_frame_equal(before.tests[1::2], after.tests[1::2], check_exact=True)
    for model in ("pca", "autoencoder"):
        assert (after.tests[model][::2] > 2 * before.tests[model][::2]).all()


def test_drivers_head_the_features_and_attributions_sum_to_the_code():
    values = curve(np.random.default_rng(0))
    final = final_model(setup_of(values), centring_of(values), 2, 0)
    latent = explain_latent(final.encoder, expression(values), 0)
    features = latent.features
    assert features[features["rank"] <= 10]["gene"].str[1:].astype(int).max() <= 30
    np.testing.assert_allclose(features.groupby("unit")["share"].sum(), 1, atol=0.01)
    assert latent.units["attribution_error"].max() < 0.01


def test_a_killed_training_resumes_to_the_same_numbers(tmp_path, monkeypatch):
    values = curve(np.random.default_rng(0))
    setup, epochs, original = setup_of(values), [], training.Trainer._epoch

    def train(checkpoints):
        trials = heldout_trials(setup, 2, [0, 1], checkpoints)
        final = final_model(setup, centring_of(values), 2, 0, checkpoints)
        return Trials.joined([trials, final.trials])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    whole = train(None)
    assert not list(tmp_path.iterdir())
    trained = whole.losses.query("epoch > 0")
    # One kill comes in the second trial, and one in the final model.
    kills = len(trained.query("seed == 0 and fold == 0")) + 3, len(trained) - 1

    def dying(*arguments):
        epochs.append(1)
        if len(epochs) in kills:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(training.Trainer, "_epoch", dying)
    for _ in kills:
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path / "checkpoints")
    resumed = train(tmp_path / "checkpoints")
    assert len(epochs) == len(trained) + len(kills)  # only epochs that were cut short ran twice
    pd.testing.assert_frame_equal(resumed.tests, whole.tests, check_exact=True)
    pd.testing.assert_frame_equal(resumed.losses, whole.losses, check_exact=True)


def test_a_final_model_outlives_later_trainings():
    values = curve(np.random.default_rng(0), 100)
    setup = setup_of(values)
    final = final_model(setup, centring_of(values), 2, 0)
    rebuilt, codes = final.model.predict_on_batch(values), final.encoder.encode(setup.matrix)
    final_model(setup, centring_of(values), 2, 1)
    np.testing.assert_array_equal(final.model.predict_on_batch(values), rebuilt)
    np.testing.assert_array_equal(final.encoder.encode(setup.matrix), codes)


def test_a_nan_loss_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(
        "genespan.autoencoder.fitting.RESIDUAL", replace(training.RESIDUAL, rate=1e30)
    )
    with pytest.raises(InputError, match="loss is NaN"):
        judged(curve(np.random.default_rng(0), 50), 2)


def test_dead_and_duplicate_units_are_reported():
    codes = expression(np.zeros((50, 1))).samples.assign(
        a=np.arange(50), b=1.0, c=-np.arange(50), d=np.arange(50) % 2
    )
    assert unit_health(codes)["status"].tolist() == ["active", "dead", "duplicate", "active"]


def test_the_device_can_be_set_up_again_after_tensorflow_has_run(monkeypatch, caplog):
    caplog.set_level("INFO")
    keras.ops.ones(2)
    for threads in ("3", "5"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        set_up_device()
    assert caplog.text.count("Training on") == 2


def test_a_gpu_that_cannot_be_used_is_reported(monkeypatch, caplog):
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda _: [])
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    set_up_device()
    assert "cannot use it" in caplog.text
