"""A code location whose complex shard is extracted with edits that change nothing."""

import os

import polars as pl

from plainly.pipelines.definitions import build_definitions
from plainly.resources.dumps import ShardSource
from plainly.storage.home import open_home
from plainly.storage.lineage import BuildState


class InvalidShardSource(ShardSource):
    def read_shard(self, key):
        for batch in super().read_shard(key):
            if key.startswith("complex") and "edit_instances" in batch.frames:
                edits = batch.frames["edit_instances"]
                batch.frames["edit_instances"] = edits.with_columns(target=pl.col("source"))
            yield batch


def build_invalid_definitions(home):
    return build_definitions(home, dumps=InvalidShardSource(BuildState(home), print))


def load_definitions():
    return build_invalid_definitions(open_home(os.environ["PLAINLY_HOME"]))
