import numpy as np
import pandas as pd
import pytest

from genespan.design import Design
from genespan.errors import InputError
from genespan.network.equations.building import build_equations
from genespan.network.equations.experiment import check_targets, read_experiment
from genespan.roles import Roles
from planted import expression
from saving import account_of


def experiment_of(**columns):
    data = expression(np.zeros((len(next(iter(columns.values()))), 3)), **columns)
    return read_experiment(
        Design(data.samples, Roles(**{role: role for role in columns})), data.genes
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"series": ["a", "a", "b"], "time": [0, 1, 0]}, "'b' has one .samples 'S3'"),
        ({"series": ["a", "a"], "time": ["0", "2h"]}, "S2: 2h"),
        ({"target": ["G1", "G2"], "perturbation": ["KO", "mutant"]}, "S2: mutant"),
        ({"target": ["G1", None], "perturbation": ["KO", "KO"]}, "no target: 'S2'"),
    ],
)
def test_an_unusable_design_names_its_rows(columns, message):
    with pytest.raises(InputError, match=message):
        experiment_of(**columns)


def test_a_target_without_a_row_names_its_sample():
    data = expression(np.zeros((2, 3)), target=["G1", "TP53"])
    with pytest.raises(InputError, match="S2: TP53"):
        check_targets(Design(data.samples, Roles(target="target")), data.genes)


def test_several_targets_and_controls():
    found = experiment_of(
        target=["G1+g3", "non-targeting", "G2"], perturbation=["Knockout", None, "OE"]
    )
    assert found.push.toarray().tolist() == [[-1, 0, -1], [0, 0, 0], [0, 1, 0]]
    assert found.control.tolist() == [False, True, False]


def test_replicates_are_averaged_and_points_ordered_in_time():
    values = np.array([[5.0], [0], [2], [9], [7], [1], [3]]) * [1, 2, 3]
    experiment = experiment_of(series=[*"aaaaabb"], time=[3, 0, 0, 10, 4, 0, 2])
    genes = pd.DataFrame({"symbol": [*"xyz"]})
    equations = build_equations(expression(values).matrix, genes, experiment, np.zeros(7))
    assert equations.states[:, 0].tolist() == [1, 5, 7, 9, 1, 3]
    assert equations.step[equations.rows].tolist() == [3, 1, 6, 2]


def test_ctrl_is_a_control_unless_it_is_spelt_as_the_gene_beside_other_controls():
    genes = pd.DataFrame({"symbol": ["G1", "CTRL"]}, ["G1", "E2"])

    def pushes(*targets):
        found = read_experiment(
            Design(pd.DataFrame({"target": targets}), Roles(target="target")), genes
        )
        return found.push.toarray().tolist()

    assert pushes("ctrl", "G1+ctrl") == pushes("CTRL", "G1") == [[0, 0], [-1, 0]]
    assert pushes("non-targeting", "CTRL") == [[0, 0], [0, -1]]


@pytest.mark.parametrize(
    "times", [[20240131, 20240201, 20240301], ["2024-01-31", "2024-02-01", "2024-03-01"]]
)
def test_dates_count_in_days(times):
    assert experiment_of(time=times).time.tolist() == [0, 1, 30]


@pytest.mark.parametrize("times", [[240131, 240201], [31012024, 1022024]])
def test_numbers_that_may_be_dates_are_refused(times):
    with pytest.raises(InputError, match="look like dates"):
        experiment_of(time=times)


def test_a_listed_regulator_that_was_filtered_out_is_named():
    data = expression(np.random.default_rng(0).normal(size=(6, 3)))
    experiment = read_experiment(Design(data.samples, Roles()), data.genes)
    equations, account = account_of(
        build_equations, data.matrix, data.genes, experiment, np.arange(6), regulators=["G2", "G9"]
    )
    assert equations.regulators.tolist() == [1]
    assert account == {"G9": "dropped in preprocessing"}
