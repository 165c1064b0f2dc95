"""`plainly ui`, which is Dagster's real web server and daemon."""

from contextlib import contextmanager

import requests

from plainly.pipelines.instance import configure_instance
from plainly.storage.home import open_home
from plainly.storage.json_files import write_json
from plainly.storage.sources import Sources
from tests.helpers import find_free_port
from tests.operations.helpers import start_command, wait_until


class DagsterUI:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def execute_query(self, query, **variables):
        body = {"query": query, "variables": variables}
        return requests.post(f"{self.url}/graphql", json=body, timeout=60).json()["data"]

    def is_up(self):
        try:
            return bool(self.execute_query("{ assetNodes { id } }")["assetNodes"])
        except requests.ConnectionError:
            return False

    def list_runs(self):
        """Return each run's job, partition and status, oldest first."""
        query = "{ runsOrError { ... on Runs { results { jobName status tags { key value } } } } }"
        return [
            (run["jobName"], _get_tags(run).get("dagster/partition"), run["status"])
            for run in reversed(self.execute_query(query)["runsOrError"]["results"])
        ]


def _get_tags(run):
    return {tag["key"]: tag["value"] for tag in run["tags"]}


def set_short_poll_intervals(home):
    """Shorten the poll intervals of the sensors and the run queue."""
    opened_home = open_home(home)
    write_json(opened_home.sources_file, Sources(poll_seconds=1, mirror_poll_hours=1 / 3600))
    queue = {"module": "dagster", "class": "QueuedRunCoordinator"}
    queue["config"] = {"dequeue_interval_seconds": 1}
    configure_instance(opened_home, {"run_coordinator": queue})


@contextmanager
def start_dagster_ui(home, log):
    port = find_free_port()
    with (
        log.open("w") as output,
        start_command(
            "ui", "--home", home, "--port", port, stdout=output, stderr=output
        ) as process,
    ):
        ui = DagsterUI(port)
        wait_until(lambda: process.poll() is not None or ui.is_up(), interval=0.5)
        assert process.poll() is None, log.read_text()
        yield ui
