import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from plainly.runtime import reduce_gc_frequency
from tests.helpers import run_plainly

reduce_gc_frequency()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# These take minutes. Started first, they do not leave one core working alone at the end.
SLOW_FILES = (
    "test_daemon",
    "test_mine_command",
    "test_faults",
    "test_mine_pairs",
    "test_publishing",
    "test_home_safety",
    "test_suggest_command",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def state_directory(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def reference_data():
    directory = os.environ.get("PLAINLY_REFERENCE_DATA")
    if not directory or not Path(directory).is_dir():
        pytest.skip("PLAINLY_REFERENCE_DATA does not name the reference data's directory")
    return Path(directory).resolve()


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    """The mined demo, which tests must not modify. Use `demo_copy` for that."""
    home = tmp_path_factory.mktemp("demo") / "home"
    result = run_plainly("mine", "--demo", "--home", home)
    assert result.returncode == 0, result.stderr
    return home


@pytest.fixture
def demo_copy(demo_home, tmp_path):
    return shutil.copytree(demo_home, tmp_path / "home")
