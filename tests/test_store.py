from dataclasses import dataclass, fields, is_dataclass

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata.io import read_elem
from scipy import sparse

from genespan.autoencoder.encoder import Encoder
from genespan.autoencoder.verdict import Trials
from genespan.errors import InputError
from genespan.files import store
from genespan.files.h5ad import read_h5ad
from genespan.files.store import FORMAT_VERSION, load, save
from genespan.files.tables import read_table, write_table
from genespan.network.calling import call_network
from genespan.network.equations.model import Equations
from genespan.network.fits import Candidates, MethodFit
from genespan.pca.decomposition import Components
from genespan.preprocess.profile import Profile
from genespan.preprocess.recipe import Recipe
from networks import simulated

RELEASED_FILES = {
    "profile.h5": Profile,
    "recipe.h5": Recipe,
    "model.h5": Components,
    "equations.h5": Equations,
    "shared.h5": MethodFit,
    "1-of-1.h5": Candidates,
    "encoder.h5": Encoder,
    "first.h5": Trials,
}
# Today's fields and their released names, written out so as not to trust the migration's table.
RELEASED_NAMES = {
    "space.spread": "unit",
    "prior.specification": "form",
    "prior.mean_squared_correlation": "typical_square",
    "prior.perturbations_confirmed": "perturbations_show",
    "prior.sampled_targets": "probes",
    "prior.inclusion_probabilities": "votes",
}
ADDED_FIELDS = {"likeness"}


def assert_holds(loaded, stored, place=()):
    """Every stored value is in its field, and no field has anything else."""
    if is_dataclass(loaded):
        names = {
            RELEASED_NAMES.get(".".join([*place, field.name]), field.name): field.name
            for field in fields(loaded)
        }
        assert names.keys() - ADDED_FIELDS == stored.keys(), place
        for old in stored:
            assert_holds(getattr(loaded, names[old]), stored[old], (*place, names[old]))
    elif isinstance(stored, dict):
        assert isinstance(loaded, tuple) and len(loaded) == len(stored), place
        for position, item in enumerate(loaded):
            assert_holds(item, stored[str(position)], place)
    elif isinstance(stored, pd.DataFrame):
        pd.testing.assert_frame_equal(loaded, stored, check_exact=True)
    elif sparse.issparse(stored):
        np.testing.assert_array_equal(loaded.toarray(), stored.toarray(), str(place))
    else:
        np.testing.assert_array_equal(loaded, stored, str(place))


def test_a_stored_model_comes_back_whole_unless_it_is_from_a_later_release(tmp_path):
    _, equations = simulated("linear", "series and knockouts", 0.1, 0, genes=10)
    save(tmp_path / "a.h5", equations)
    loaded = load(tmp_path / "a.h5", Equations)
    np.testing.assert_array_equal(loaded.states, equations.states)
    assert loaded.rates is None
    assert loaded.perturbed_points(3).tolist() == equations.perturbed_points(3).tolist() != []
    with h5py.File(tmp_path / "a.h5", "r+") as file:
        file.attrs["format_version"] = FORMAT_VERSION + 1
    with pytest.raises(InputError, match="later genespan"):
        load(tmp_path / "a.h5", Equations)


def test_every_file_of_the_release_loads_with_its_values(release_folder):
    paths = list(release_folder.rglob("*.h5"))
    assert {path.name for path in paths} == RELEASED_FILES.keys()
    for path in paths:
        with h5py.File(path) as file:
            assert file.attrs["format_version"] == 1
            stored = read_elem(file["content"])
        assert_holds(load(path, RELEASED_FILES[path.name]), stored)


def test_the_released_models_give_the_released_tables(release_folder):
    results = release_folder / "results/study"
    new = read_h5ad(results / "new_samples/expression.h5ad")
    codes = load(results / "autoencoder/2/encoder.h5", Encoder).encode(new.matrix)
    released_codes = read_table(results / "new_samples/latent_2.tsv", "sample")
    np.testing.assert_allclose(codes, released_codes, atol=1e-5)

    equations = load(results / "network/equations.h5", Equations)
    fit = load(results / "network/posterior/shared.h5", MethodFit)
    block = load(results / "network/posterior/blocks/1-of-1.h5", Candidates)
    pd.testing.assert_frame_equal(
        call_network(equations, fit, [block], 0.1, 100_000).ranking,
        read_table(results / "network/posterior/ranking.tsv"),
    )


def test_renames_apply_in_turn_and_only_to_older_files(tmp_path, monkeypatch):
    @dataclass
    class Pair:
        first: int
        second: int

    # The next version swaps the two names, and the one after it leaves them.
    swapped = {"Pair": {"first": "second", "second": "first"}}
    monkeypatch.setitem(store.RENAMED_FIELDS, FORMAT_VERSION + 1, swapped)
    save(tmp_path / "old.h5", Pair(1, 2))
    monkeypatch.setattr(store, "FORMAT_VERSION", FORMAT_VERSION + 1)
    save(tmp_path / "new.h5", Pair(1, 2))
    monkeypatch.setattr(store, "FORMAT_VERSION", FORMAT_VERSION + 2)
    assert load(tmp_path / "old.h5", Pair) == Pair(2, 1)
    assert load(tmp_path / "new.h5", Pair) == Pair(1, 2)


def test_tables_keep_names_as_text_and_every_digit(tmp_path):
    table = pd.DataFrame(
        {"gene": ["nan", "NA", "01005", 'a "b"'], "value": [0.1, 1 / 3, 1e-300, np.nan]}
    )
    write_table(tmp_path / "a.tsv", table)
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.tsv"), table, check_exact=True)
