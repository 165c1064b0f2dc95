"""The real daemon follows a mirror and a directory, and a backfill is launched in a browser."""

import re

from tests.helpers import launch_chromium, query_rows
from tests.operations.dagster_ui import set_short_poll_intervals, start_dagster_ui
from tests.operations.helpers import (
    DECEMBER,
    NOVEMBER,
    build_snapshot_files,
    get_shard_mtimes,
    get_status,
    invoke_command,
    publish_snapshots,
    wait_until,
)


def test_a_month_under_the_daemon(home, mirror, tmp_path):
    set_short_poll_intervals(home)
    publish_snapshots(mirror, DECEMBER)
    with start_dagster_ui(home, tmp_path / "ui.log") as ui:
        earlier = len(ui.list_runs())
        assert mirror.requests == []
        invoke_command("follow", "--home", home, *mirror.options)
        # November's tables go last of all.
        wait_until(
            lambda: not any(NOVEMBER in path.name for path in get_shard_mtimes(home)), 900, 0.5
        )
        assert get_status(home)["up_to_date"]
        snapshots = get_status(home)["lexicon"]["snapshots"]
        assert [snapshot["date"] for snapshot in snapshots.values()] == [DECEMBER, DECEMBER]
        assert query_rows(home, "FROM lexicon_changes WHERE change = 'appeared'")
        runs = [
            (job, (key or "").partition("/")[0], end) for job, key, end in ui.list_runs()[earlier:]
        ]
        assert runs == [
            ("register_snapshots", "", "SUCCESS"),
            ("extract", "simple", "SUCCESS"),
            ("extract", "simple", "SUCCESS"),
            ("derive", "", "SUCCESS"),
            ("extract", "complex", "SUCCESS"),
            ("derive", "", "SUCCESS"),
        ]

        invoke_command("follow", "--home", home, "--off")
        before = get_shard_mtimes(home)
        launch_backfill_in_a_browser(ui)
        wait_until(lambda: not get_shard_mtimes(home).items() & before.items(), 600, 0.5)
        assert len(mirror.list_downloads()) == 3

        directory = tmp_path / "dropped"
        directory.mkdir()
        invoke_command("follow", "--home", home, "--simple", directory)
        (directory / "new.xml.bz2").write_bytes(
            min(build_snapshot_files("simple", DECEMBER).values())
        )
        wait_until(lambda: any(key == "simple/new" for _, key, _ in ui.list_runs()), interval=0.5)


def launch_backfill_in_a_browser(ui):
    with launch_chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(ui.url), lambda route: route.abort())
        page.goto(f"{ui.url}/locations/plainly.pipelines.location/jobs/extract")
        page.get_by_role("button", name=re.compile("Materialize all")).click()
        page.get_by_role("button", name="All", exact=True).click()
        page.get_by_role("button", name=re.compile("Launch.*backfill", re.IGNORECASE)).click()
        page.get_by_text(re.compile("Created backfill|Launched backfill", re.IGNORECASE)).wait_for()
