import pytest

from plainly.sources.downloads import client as client_module
from plainly.sources.downloads.client import Client
from plainly.storage.home import create_home
from tests.operations.mirror import CONTACT, LoopbackMirror


@pytest.fixture(autouse=True)
def short_delays(monkeypatch):
    monkeypatch.setattr(client_module, "INITIAL_DELAY_SECONDS", 0.002)


@pytest.fixture
def mirror():
    with LoopbackMirror() as server:
        yield server


@pytest.fixture
def home(tmp_path):
    return create_home(tmp_path / "home")


@pytest.fixture
def client(home):
    return Client(home, CONTACT, print)
