"""Dagster's web server and daemon, supervised as one foreground process."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack
from pathlib import Path

from plainly.errors import PlainlyError
from plainly.storage.home import create_home

from .instance import set_instance_environment

HOST = "127.0.0.1"
POLL_SECONDS = 0.5
SHUTDOWN_TIMEOUT_SECONDS = 60


def serve_ui(home_directory: Path, port: int) -> None:
    """Run both services until this process is interrupted or terminated.

    Raises:
        PlainlyError: `port` is unavailable, or either service exits.
    """
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise PlainlyError(f"cannot listen on {HOST}:{port}: {cause}. Set --port.") from None
    home = create_home(home_directory)
    set_instance_environment(home)
    location = ["--module-name", "plainly.pipelines.location"]
    commands = {
        "web server": ["dagster-webserver", "--host", HOST, "--port", str(port), *location],
        "daemon": ["dagster-daemon", "run", *location],
    }
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    with ExitStack() as stack:
        processes = {}
        for name, (program, *arguments) in commands.items():
            executable = Path(sysconfig.get_path("scripts"), program)
            processes[name] = subprocess.Popen([executable, *arguments])
            stack.callback(_stop_process, processes[name])
        while True:
            time.sleep(POLL_SECONDS)
            for name, process in processes.items():
                if process.poll() is not None:
                    raise PlainlyError(f"Dagster's {name} exited with status {process.returncode}")


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(SHUTDOWN_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
