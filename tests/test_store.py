import h5py
import numpy as np
import pandas as pd
import pytest

from genespan.errors import InputError
from genespan.files.results import read_table, write_table
from genespan.files.store import FORMAT_VERSION, load, save
from genespan.network.equations import Equations
from networks import simulated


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


def test_tables_keep_names_as_text_and_every_digit(tmp_path):
    table = pd.DataFrame(
        {"gene": ["nan", "NA", "01005", 'a "b"'], "value": [0.1, 1 / 3, 1e-300, np.nan]}
    )
    write_table(tmp_path / "a.tsv", table)
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.tsv"), table, check_exact=True)
