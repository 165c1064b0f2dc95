"""Lineage: what each published table was built from, and whether that is still current.

A build record is stored in its table's Parquet footer, so that one rename publishes both.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from plainly.errors import PlainlyError
from plainly.tables.evaluation import REPORT, REPORT_FILE
from plainly.tables.extraction import REVISIONS, SHARD_TABLES, SIMPLE_TITLES

from .home import Home
from .manifest import Manifest, read_manifest
from .parquet import read_footer, read_table
from .settings import read_settings

# Increment this whenever extraction's output changes. A test pins the output of each version.
EXTRACTION_VERSION = "extraction-3"
RECORD_KEY, PROVENANCE_KEY = "plainly_receipt", "plainly_provenance"
FOOTER_NOTICES_KEY = "plainly_notices"
SHARD_TABLE_NAMES = frozenset(table.name for table in SHARD_TABLES)
TITLES = SIMPLE_TITLES.name
_MAX_NAMED_SHARDS = 5


def compute_fingerprint(value: object) -> str:
    """Return a short hash of a JSON-serializable value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def get_code_version(table: str) -> str:
    """Return `EXTRACTION_VERSION` for shard tables and the titles, else a hash of all source."""
    return EXTRACTION_VERSION if table in SHARD_TABLE_NAMES or table == TITLES else _hash_source()


@cache
def _hash_source() -> str:
    digests = {
        hashlib.sha256(path.read_bytes()).hexdigest()
        for package in ("plainly", "plainly.assets", "plainly.sql")
        for path in Path(str(files(package))).rglob("*")
        if path.suffix in (".py", ".sql", ".npz", ".parquet", ".json", ".html", ".css", ".js")
    }
    return compute_fingerprint(sorted(digests))


@dataclass(frozen=True)
class BuildRecord:
    """A table's code version, its settings, and the fingerprint of each input table or file."""

    code: str
    settings: dict[str, Any]
    inputs: dict[str, str]

    @property
    def fingerprint(self) -> str:
        return compute_fingerprint(vars(self))


def read_record(home: Home, path: Path) -> BuildRecord | None:
    """Return the record of a table's file, or None if the file is missing or damaged."""
    with suppress(KeyError, TypeError, ValueError):
        return BuildRecord(**json.loads(read_footer(home, path)[RECORD_KEY]))
    return None


def read_provenance(home: Home, path: Path) -> dict[str, Any] | None:
    """Return what `BuildState.describe_provenance` gave for a table's file, if it is intact."""
    with suppress(KeyError, ValueError):
        return json.loads(read_footer(home, path)[PROVENANCE_KEY])
    return None


def read_notices(home: Home, table: str) -> list[str]:
    """Return the warnings that were stored with a table when it was built."""
    return json.loads(read_footer(home, home.get_table_path(table)).get(FOOTER_NOTICES_KEY, "[]"))


class BuildState:
    """Which tables of `home` follow from its settings and `manifest`, at one point in time."""

    def __init__(self, home: Home, manifest: Manifest | None = None) -> None:
        self.home = home
        self.manifest = manifest or read_manifest(home)
        self.shards = self.manifest.shards
        self.settings = read_settings(home)
        self._get_titles_record = cache(self._build_titles_record)
        self._get_fingerprint = cache(self._compute_table_fingerprint)

    @cached_property
    def target_fingerprint(self) -> str:
        """A hash of the code version, the settings and the shards' fingerprints."""
        shards = self._hash_shards(self.shards, EXTRACTION_VERSION)
        return compute_fingerprint([_hash_source(), asdict(self.settings), shards])

    def build_shard_record(self, key: str, code: str | None = None) -> BuildRecord:
        """Return the record that extraction, in its current version or `code`, gives a shard."""
        shard, code = self.shards[key], code or EXTRACTION_VERSION
        titles = (
            {TITLES: self._get_titles_record(code).fingerprint} if shard.only_simple_titles else {}
        )
        return BuildRecord(code, {}, shard.get_versions() | titles)

    def build_table_record(
        self, table: str, inputs: Iterable[str], settings: Iterable[str]
    ) -> BuildRecord:
        """Return the record of a derived table that is built now.

        Raises:
            PlainlyError: One of `inputs` is missing, damaged or out of date.
        """
        missing = [key for key in self.list_input_shards(table) if not self._shard_records[key]]
        if table == TITLES and not missing:
            return self._get_titles_record(EXTRACTION_VERSION)
        fingerprints = {}
        for name in inputs:
            if (fingerprint := self._get_fingerprint(name)) is None:
                raise _make_outdated_error(name, missing if name in SHARD_TABLE_NAMES else [])
            fingerprints[name] = fingerprint
        return BuildRecord(_hash_source(), self.settings.get_values(settings), fingerprints)

    def list_input_shards(self, table: str) -> list[str]:
        """Return the shards that `table` reads. The titles depend only on the simple wiki."""
        return [
            key
            for key, shard in self.shards.items()
            if table != TITLES or (shard.role == "simple" and not shard.is_pairs)
        ]

    def list_missing_shards(self) -> list[str]:
        """Return the shards that must be extracted."""
        return [key for key, record in self._shard_records.items() if not record]

    def list_retained_shards(self) -> list[str]:
        """Return the shards that are in use although they cannot be brought up to date."""
        return [
            key
            for key, record in self._shard_records.items()
            if record and not (shard := self.shards[key]).has_files(self.home)
            if shard.files or record.code != EXTRACTION_VERSION
        ]

    def is_current(self, table: str) -> bool:
        """Return whether `table` is intact, and was built from the current code and inputs."""
        return self._get_fingerprint(table) is not None

    def describe_provenance(self, record: BuildRecord) -> dict[str, Any]:
        """Return the dumps, and every setting that `record`'s table or its ancestors read."""
        return {
            "plainly": version("plainly"),
            "snapshots": {role: asdict(item) for role, item in self.manifest.snapshots.items()},
            "shards": {key: shard.get_versions() for key, shard in sorted(self.shards.items())},
            "only_simple_titles": any(shard.only_simple_titles for shard in self.shards.values()),
            "settings": dict(sorted(self._collect_settings(record).items())),
        }

    def _collect_settings(self, record: BuildRecord) -> dict[str, Any]:
        values = dict(record.settings)
        for table in record.inputs.keys() - SHARD_TABLE_NAMES:
            if upstream := read_record(self.home, self.home.get_table_path(table)):
                values |= self._collect_settings(upstream)
        return values

    @cached_property
    def _shard_records(self) -> dict[str, BuildRecord | None]:
        return {key: self._read_usable_record(key) for key in self.shards}

    def _read_usable_record(self, key: str) -> BuildRecord | None:
        """Return a shard's stored record if it is current, or if the dump is gone."""
        paths = (self.home.get_table_path(table, key) for table in SHARD_TABLE_NAMES)
        record, *others = (read_record(self.home, path) for path in paths)
        if record is None or any(record != other for other in others):
            return None
        if record == self.build_shard_record(key):
            return record
        shard = self.shards[key]
        # A dropped download is fetched again if its inputs changed, but not for new code alone.
        is_retained = shard.files or record == self.build_shard_record(key, record.code)
        return record if is_retained and not shard.has_files(self.home) else None

    def _build_titles_record(self, code: str) -> BuildRecord:
        simple_shards = self._hash_shards(self.list_input_shards(TITLES), code)
        return BuildRecord(code, {}, {REVISIONS.name: simple_shards})

    def _hash_shards(self, keys: Iterable[str], code: str) -> str:
        return compute_fingerprint({key: vars(self.build_shard_record(key, code)) for key in keys})

    def _compute_table_fingerprint(self, table: str) -> str | None:
        if table in SHARD_TABLE_NAMES:
            records = {key: record and vars(record) for key, record in self._shard_records.items()}
            return compute_fingerprint(records) if all(records.values()) else None
        if (record := read_record(self.home, self.home.get_table_path(table))) is None:
            return None
        if table == TITLES:
            is_current = record == self._get_titles_record(EXTRACTION_VERSION)
        else:
            is_current = (
                record.code == _hash_source()
                and record.settings == self.settings.get_values(record.settings)
                and all(self._get_fingerprint(name) == old for name, old in record.inputs.items())
                and (table != REPORT.name or is_report_intact(self.home))
            )
        return record.fingerprint if is_current else None


def is_report_intact(home: Home) -> bool:
    """Return whether the home's report page has the checksum in its `report` table."""
    page, expected = home.root / REPORT_FILE, read_table(home, REPORT.name)["sha256"].item()
    return page.is_file() and hashlib.sha256(page.read_bytes()).hexdigest() == expected


def _make_outdated_error(table: str, shards: list[str]) -> PlainlyError:
    names = f" for {', '.join(shards[:_MAX_NAMED_SHARDS])}" if shards else ""
    if len(shards) > _MAX_NAMED_SHARDS:
        names += f" and {len(shards) - _MAX_NAMED_SHARDS} more shards"
    return PlainlyError(
        f"{table} is missing or out of date{names}. Materialize it first, or run `plainly mine`."
    )
