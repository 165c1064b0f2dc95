"""The asset graph and the jobs: one run for each shard, then one for all derived tables."""

from functools import cache

import dagster as dg

from plainly.sources.downloads.planning import plan_downloads
from plainly.storage.lineage import SHARD_TABLE_NAMES
from plainly.storage.manifest import activate_manifest, add_active_pairs
from plainly.storage.sources import read_sources
from plainly.tables.articles import CORRECTION_EVALUATION

from .. import assets
from ..assets.factory import INPUTS_KEY
from ..resources.storage import StorageResource
from .instance import sync_partitions

_SHARD_ASSETS = dg.AssetSelection.assets(*sorted(SHARD_TABLE_NAMES))

EXTRACT_JOB = dg.define_asset_job(
    "extract", _SHARD_ASSETS, description="Read one shard, and validate and publish its tables."
)
# It needs the pretrained model, so neither `plainly mine` nor a sensor runs it.
CORRECTOR_JOB = dg.define_asset_job(
    "evaluate_corrector",
    dg.AssetSelection.assets(CORRECTION_EVALUATION.name),
    description="Score article correction on held-out text, with the language model.",
)
DERIVE_JOB = dg.define_asset_job(
    "derive",
    dg.AssetSelection.all() - _SHARD_ASSETS - CORRECTOR_JOB.selection,
    description="Count, rank and evaluate, from exactly the manifest's shards.",
)


@cache
def load_assets() -> list[dg.AssetsDefinition]:
    """Return all assets, with the transitive reduction of their dependencies.

    An edge that other edges imply changes neither order nor staleness, and clutters the graph.
    Each asset's `inputs` metadata lists all the tables that it reads.
    """
    loaded = dg.load_assets_from_package_module(assets)
    definitions = [asset for asset in loaded if isinstance(asset, dg.AssetsDefinition)]
    specs = (spec for asset in definitions for spec in asset.specs)
    inputs = {spec.key.path[0]: spec.metadata[INPUTS_KEY] for spec in specs}

    @cache
    def find_ancestors(name: str) -> set[str]:
        return set(inputs[name]).union(*map(find_ancestors, inputs[name]))

    def reduce_dependencies(spec: dg.AssetSpec) -> dg.AssetSpec:
        implied = set[str]().union(*map(find_ancestors, spec.metadata[INPUTS_KEY]))
        direct = [dep for dep in spec.deps if dep.asset_key.path[0] not in implied]
        return spec.replace_attributes(deps=direct)

    return [asset.map_asset_specs(reduce_dependencies) for asset in definitions]


@dg.op(name="register_newest")
def register_newest_snapshots(context: dg.OpExecutionContext, storage: StorageResource) -> None:
    """Reads the mirror's listings, checks the disk space, and registers the shards."""
    home, sources = storage.home, read_sources(storage.home)
    if sources.follow != "downloads":
        raise dg.Failure("Downloads are off. `plainly follow --download` turns them on.")
    manifest = plan_downloads(home, sources.download, context.log.info)
    activate_manifest(home, add_active_pairs(home, manifest))
    sync_partitions(context.instance, home)


@dg.job(description="Activate each wiki's newest complete snapshot.")
def register_snapshots() -> None:
    register_newest_snapshots()
