"""Made-up snapshots, and helpers that run and observe plainly's processes."""

import bz2
import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
from typer.testing import CliRunner

from plainly.demo.dump_writer import SyntheticPage, SyntheticRevision, format_dump
from plainly.demo.histories import build_demo_dump
from plainly.pipelines.cli import app
from plainly.storage.database import connect_database
from plainly.storage.home import Home, open_home
from tests.helpers import PLAINLY

NOVEMBER, DECEMBER = "2026-11-01", "2026-12-01"
UNSHARED_TITLE = "Only in the complex wiki"


def build_snapshot_files(role, date):
    """Return the demo as two simple shards and a complex one. November lacks a third of it."""
    header, *pages = build_demo_dump(role).removesuffix("</mediawiki>\n").split("<page>")
    pages = [page for number, page in enumerate(pages) if date != NOVEMBER or number % 3]
    if role == "complex":
        unshared = SyntheticPage(
            99_999, UNSHARED_TITLE, [SyntheticRevision(999_999, "It is a long page.")]
        )
        pages.append(format_dump("", [unshared]).removesuffix("</mediawiki>\n").split("<page>")[1])
    parts = [pages[::2], pages[1::2]] if role == "simple" else [pages]
    return {
        f"{role}wiki-{date}-p{number}p{number}.xml.bz2": bz2.compress(
            ("<page>".join([header, *part]) + "</mediawiki>\n").encode()
        )
        for number, part in enumerate(parts, 1)
    }


def publish_snapshots(mirror, date, roles=("simple", "complex")):
    for role in roles:
        wiki = {"simple": "simplewiki", "complex": "enwiki"}[role]
        mirror.add_export(wiki, date, build_snapshot_files(role, date))


def invoke_command(*arguments):
    """Run a command in this process, to save import time. Its errors propagate."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_mine(home, *arguments):
    return json.loads(invoke_command("mine", "--home", home, "--format", "json", *arguments))


def get_status(home):
    return json.loads(invoke_command("status", "--home", home, "--format", "json"))


def hash_tables(home):
    """Return each table's row count and an order-independent hash, with floats rounded."""
    tables = {}
    with connect_database(home if isinstance(home, Home) else open_home(home)) as database:
        assert database.register_published_tables() == {}
        for (name,) in database.connection.sql("SHOW TABLES").fetchall():
            view = database.connection.view(name)
            # `contributor` depends on the home's secret.
            cells = [
                f'round("{column}", 6) + 0' if str(kind) in ("DOUBLE", "FLOAT") else f'"{column}"'
                for column, kind in zip(view.columns, view.types, strict=True)
                if column != "contributor"
            ]
            tables[name] = view.aggregate(f"count(*), sum(hash({', '.join(cells)}))").fetchall()
    return tables


def get_shard_mtimes(home, table="*"):
    """Return the modification time of each shard's table files."""
    return {
        path: path.stat().st_mtime_ns
        for path in open_home(home).tables_directory.glob(f"{table}/*/*.parquet")
    }


def wait_until(condition, seconds=240, interval=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(interval)
    return result


def list_session_processes(process):
    """Return the live processes in the session of `process`, including orphans."""
    members = []
    for other in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                members.append(other)
    return members


def kill_session(process):
    members = list_session_processes(process)
    with suppress(psutil.Error):
        members += psutil.Process(process.pid).children(recursive=True)
    for member in members:
        with suppress(psutil.Error):
            member.kill()
    process.wait()


@contextmanager
def start_command(*arguments, command=PLAINLY, **options):
    """Start a command in its own session, and kill the session on exit."""
    process = subprocess.Popen(
        [*command, *map(str, arguments)],
        text=True,
        start_new_session=True,
        # A shell's background jobs ignore Ctrl-C, and pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )
    try:
        yield process
    finally:
        if process.returncode is None or list_session_processes(process):
            kill_session(process)
