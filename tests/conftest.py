import pytest

from planted import save_study
from running import SHARED, run


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A finished run of every stage: its folder, its config and what it printed."""
    folder = tmp_path_factory.mktemp("study")
    config = {"datasets": {"study": save_study(folder)}}
    return folder, config, run(folder, config)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real datasets are not beside this checkout")
    return SHARED
