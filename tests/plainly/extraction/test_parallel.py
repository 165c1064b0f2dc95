import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from plainly.errors import PlainlyError
from plainly.extraction.batches import extract_batches
from plainly.extraction.parallel import create_worker_pool
from tests.synthetic_dumps import build_history, write_dump

PARENT = """
import os, time
from plainly.extraction.parallel import create_worker_pool
pool = create_worker_pool(1)
print(pool.submit(os.getpid).result(), flush=True)
time.sleep(60)
"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_workers_end_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        assert is_running(worker)
        parent.kill()
    deadline = time.monotonic() + 20
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(worker)


def test_workers_ignore_ctrl_c_and_their_termination_is_reported(tmp_path):
    with create_worker_pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        os.kill(worker, signal.SIGINT)
        assert pool.submit(os.getpid).result() == worker
        os.kill(worker, signal.SIGKILL)
        with pytest.raises(PlainlyError, match=r"a\.xml: a worker process was killed"):
            list(
                extract_batches(
                    [write_dump(tmp_path / "a.xml", build_history(1, "Text."))], pool=pool
                )
            )
