import tarfile

import pytest

from planted import save_study
from running import ROOT, SHARED, run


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


@pytest.fixture(scope="session")
def release_folder(tmp_path_factory):
    """A folder in which release 0.1.0 has run every stage. Copy it before you change it."""
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(ROOT / "tests/fixtures/release_0.1.0.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
