"""Helpers that run plainly's command line and query its tables."""

import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from plainly.storage.database import connect_database
from plainly.storage.home import Home, open_home

PLAINLY = [sys.executable, "-m", "plainly.pipelines.cli"]


def run_plainly(*arguments, timeout=300, **options):
    command = [*PLAINLY, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def run_failing(*arguments, **options):
    """Run a command that must fail without a traceback, and return its standard error."""
    result = run_plainly(*arguments, **options)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    return result.stderr


def query_rows(home, query):
    with connect_database(home if isinstance(home, Home) else open_home(home)) as database:
        database.register_published_tables()
        return database.connection.sql(query).fetchall()


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    path = next(found, None) or pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
