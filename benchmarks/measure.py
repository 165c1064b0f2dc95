"""Runs a command and measures it, with every process that it starts."""

import os
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Measurement:
    wall_seconds: float
    cpu_seconds: float  # the command and the descendants that it waited for
    peak_mb: float  # the whole tree at one moment
    largest_process_mb: float


def measure_command(command: Sequence[str | os.PathLike[str]], **options: Any) -> Measurement:
    """Run `command` to its end, or raise. `options` go to Popen; output is dropped by default."""
    options.setdefault("stdout", subprocess.DEVNULL)
    samples: list[list[int]] = [[0]]
    finished = threading.Event()
    started = time.perf_counter()
    process = subprocess.Popen(command, **options)
    root = psutil.Process(process.pid)

    def sample_memory() -> None:
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
                samples.append([member.memory_info().rss for member in tree])

    sampler = threading.Thread(target=sample_memory, daemon=True)
    sampler.start()
    _, status, usage = os.wait4(process.pid, 0)
    wall_seconds = time.perf_counter() - started
    finished.set()
    sampler.join()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Measurement(
        wall_seconds,
        usage.ru_utime + usage.ru_stime,
        max(map(sum, samples)) / 1e6,
        max(map(max, samples)) / 1e6,
    )
