import email.utils
import hashlib
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from plainly.errors import PlainlyError
from plainly.sources.downloads.client import Client
from plainly.sources.downloads.fetch import MAX_ATTEMPTS, fetch_file
from plainly.storage.home import create_home
from plainly.storage.manifest import Download
from tests.operations.mirror import CONTACT

CONTENT = random.Random(0).randbytes(20_000)


def add_download(mirror, name="a.xml.bz2", faults=()):
    mirror.files[f"/{name}"] = CONTENT
    mirror.faults[name] = list(faults)
    checksum = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
    return Download(f"downloads/{name}", len(CONTENT), f"{mirror.url}/{name}", checksum)


def read_download(home):
    return {path.name: path.read_bytes() for path in (home.root / "downloads").iterdir()}


@pytest.mark.parametrize(
    "faults",
    [
        [],
        ["hang up", (503, {}), (429, {"Retry-After": "soon"})],
        ["drop", "no ranges"],
        ["other bytes"],
        ["drop", "other bytes"],
    ],
)
def test_the_right_file_arrives_despite_faults(mirror, home, client, faults):
    progress = []
    fetch_file(client, home, add_download(mirror, faults=faults), progress.append)
    assert read_download(home) == {"a.xml.bz2": CONTENT}
    assert sum(progress) == len(CONTENT)
    assert len(mirror.requests) == len(faults) + ("no ranges" not in faults)
    assert all(f"({CONTACT})" in request["User-Agent"] for request in mirror.requests)


def test_dropped_connections_resume_for_as_long_as_they_get_further(mirror, home, client):
    fetch_file(client, home, add_download(mirror, faults=["drop"] * 12))
    assert read_download(home) == {"a.xml.bz2": CONTENT}
    ranges = [request.get("Range") for request in mirror.requests]
    assert ranges == [None] + [f"bytes={1001 * drops}-" for drops in range(1, 13)]


def test_a_later_call_resumes_and_then_fetches_nothing(mirror, home, client):
    file = add_download(mirror, faults=["drop", (403, {})])
    with pytest.raises(PlainlyError, match=r"a\.xml\.bz2: the server answered 403"):
        fetch_file(client, home, file)
    assert read_download(home) == {"a.xml.bz2.part": CONTENT[:1001]}
    fetch_file(client, home, file)
    fetch_file(client, home, file)
    assert [request.get("Range") for request in mirror.requests[2:]] == ["bytes=1001-"]


def test_a_file_that_was_damaged_on_disk_is_fetched_again(mirror, home, client):
    file = add_download(mirror)
    fetch_file(client, home, file)
    (home.root / file.path).write_bytes(CONTENT[::-1])
    fetch_file(client, home, file)
    assert read_download(home) == {"a.xml.bz2": CONTENT}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("other bytes", "does not have the listed checksum"),
        ("other size", "a file of 6 bytes, but lists 20,000"),
        ((404, {}), "does not have it"),
    ],
)
def test_a_wrong_file_is_never_kept(mirror, home, client, fault, cause):
    with pytest.raises(PlainlyError, match=cause):
        fetch_file(client, home, add_download(mirror, faults=[fault] * 2))
    assert not any(read_download(home).values())


def test_backoff_doubles_and_an_unavailable_server_then_fails_fast(
    mirror, home, client, monkeypatch
):
    delays = []
    monkeypatch.setattr(client, "wait_unless_stopped", lambda seconds=0: delays.append(seconds))
    for name in ("a.xml", "b.xml"):
        with pytest.raises(PlainlyError, match="answered 500"):
            fetch_file(client, home, add_download(mirror, name, [(500, {})] * 20))
    assert mirror.list_downloads() == ["a.xml"] * MAX_ATTEMPTS + ["b.xml"]
    assert [delay / 0.002 for delay in delays if delay] == [1, 2, 4, 8, 16, 32, 64]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(mirror, home, client, as_date):
    until = int(time.time()) + 2
    header = email.utils.formatdate(until, usegmt=True) if as_date else "1"
    fetch_file(client, home, add_download(mirror, faults=[(429, {"Retry-After": header})]))
    first, second = (request["time"] for request in mirror.requests)
    assert second >= (until if as_date else first + 1)


def test_a_long_retry_after_is_reported_and_applies_to_other_runs(mirror, home, client):
    file = add_download(mirror, faults=[(429, {"Retry-After": "7200"})])
    for requester in (client, Client(home, CONTACT, print)):
        with pytest.raises(PlainlyError, match=r"asks for a pause of 7,\d\d\d s"):
            fetch_file(requester, home, file)
    assert len(mirror.requests) == 1


def test_three_connections_serve_all_runs_and_homes(mirror, tmp_path):
    mirror.delay = 0.3
    homes = [create_home(tmp_path / name) for name in "ab"]

    def run(number):
        home = homes[number % 2]
        fetch_file(Client(home, CONTACT, print), home, add_download(mirror, f"{number}.xml"))

    with ThreadPoolExecutor(9) as runs:
        list(runs.map(run, range(9)))
    assert (len(mirror.requests), mirror.most_open) == (9, 3)
