"""One set of definitions for the UI, the command line and the tests."""

import warnings
from typing import Any

import dagster as dg

from plainly.storage.home import Home
from plainly.storage.settings import read_settings
from plainly.storage.sources import read_sources

from ..assets.factory import SETTINGS_KEY, compute_code_version
from ..resources.dumps import DumpResource
from ..resources.storage import DuckDBResource, RankingResource, StorageResource
from ..resources.validation import ValidationResource
from .jobs import CORRECTOR_JOB, DERIVE_JOB, EXTRACT_JOB, load_assets, register_snapshots
from .sensors import build_sensors, schedule_snapshots


def build_definitions(home: Home, **resource_overrides: Any) -> dg.Definitions:
    """Return the assets, jobs, schedule, sensors and resources of `home`."""
    # Dagster warns of its own use of this parameter when it copies a sensor.
    warnings.filterwarnings("ignore", ".*`owners`.*", dg.BetaWarning)
    settings, directory = read_settings(home), str(home.root)
    resources = {
        "storage": StorageResource(home_directory=directory),
        "dumps": DumpResource(home_directory=directory),
        "duckdb": DuckDBResource(home_directory=directory),
        "validation": ValidationResource(),
        "ranking": RankingResource(),
        # Tables pass through `storage`. The default I/O manager would write pickles.
        "io_manager": dg.InMemoryIOManager(),
    }

    def set_code_version(spec: dg.AssetSpec) -> dg.AssetSpec:
        values = settings.get_values(spec.metadata[SETTINGS_KEY])
        return spec.replace_attributes(code_version=compute_code_version(spec.key.path[0], values))

    return dg.Definitions(
        assets=[asset.map_asset_specs(set_code_version) for asset in load_assets()],
        jobs=[EXTRACT_JOB, DERIVE_JOB, CORRECTOR_JOB, register_snapshots],
        schedules=[schedule_snapshots],
        sensors=build_sensors(read_sources(home).poll_seconds),
        resources=resources | resource_overrides,
        # The default executor starts a process for each step, which outlasts most steps.
        executor=dg.in_process_executor,
    )
