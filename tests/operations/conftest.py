import shutil

import pytest

from tests.operations.helpers import NOVEMBER, publish_snapshots, run_mine
from tests.operations.mirror import LoopbackMirror


@pytest.fixture
def mirror():
    """A mirror that serves November's snapshots."""
    with LoopbackMirror() as server:
        publish_snapshots(server, NOVEMBER)
        yield server


@pytest.fixture(scope="session")
def november(tmp_path_factory):
    """A home after `plainly mine --download`, which tests must not modify."""
    home = tmp_path_factory.mktemp("november") / "home"
    with LoopbackMirror() as server:
        publish_snapshots(server, NOVEMBER)
        run_mine(home, *server.options)
    return home


@pytest.fixture
def home(november, tmp_path):
    """A copy, at a path whose characters are special in glob patterns and URLs."""
    return shutil.copytree(november, tmp_path / "[home]?%41#")
