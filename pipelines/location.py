"""The code location that Dagster loads, for the home in PLAINLY_HOME."""

import os

from plainly.demo import write_demo
from plainly.storage.home import DEFAULT_HOME, HOME_VARIABLE, create_home
from plainly.storage.manifest import activate_manifest

from .definitions import build_definitions

home = create_home(os.environ.get(HOME_VARIABLE) or DEFAULT_HOME)
if not (
    home.manifest_file.exists()
    or home.sources_file.exists()
    or any(home.tables_directory.iterdir())
):
    # An empty home gets the demo, so that there is something to materialize.
    activate_manifest(home, write_demo(home))

defs = build_definitions(home)
