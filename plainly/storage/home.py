"""The layout and format version of a home."""

import os
from pathlib import Path

from plainly.errors import PlainlyError
from plainly.files import TEMP_FILE_PATTERN, write_text

HOME_VARIABLE = "PLAINLY_HOME"
DEFAULT_HOME = Path("plainly-home")
FORMAT_VERSION = 2
DEMO_NOTICE = "holds the made-up demo, so its lexicon is a toy"
FORMAT_FILE = "plainly-format"
_RESERVED_NAMES = (
    f"{FORMAT_FILE} manifest.json settings.json sources.json secret report.html "
    "tables lexicons copies downloads demo dagster scratch migration"
).split()
# A directory that holds only these counts as empty.
_IGNORED_PATTERNS = (TEMP_FILE_PATTERN, "lost+found", ".DS_Store")


class Home:
    """The paths in a home. The constructor checks nothing: use `open_home` or `create_home`."""

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).expanduser().absolute()
        self.format_file = self.root / FORMAT_FILE
        self.settings_file = self.root / "settings.json"
        self.manifest_file = self.root / "manifest.json"
        self.sources_file = self.root / "sources.json"
        self.secret_file = self.root / "secret"
        self.tables_directory = self.root / "tables"
        self.dagster_directory = self.root / "dagster"
        # Locks, caches, and the data that DuckDB spills.
        self.scratch_directory = self.root / "scratch"
        # The files of a migration, before they are committed.
        self.staging_directory = self.root / "migration"

    def get_table_path(self, table: str, shard: str | None = None) -> Path:
        """Return the Parquet file of `table`, or of one shard of it."""
        return self.tables_directory / (f"{table}/{shard}.parquet" if shard else f"{table}.parquet")

    def is_reserved_path(self, path: Path) -> bool:
        """Return whether `path` is, or is inside, a file that this or any other home manages."""
        path = path.resolve()
        roots = [self.root, *(parent for parent in path.parents if (parent / FORMAT_FILE).exists())]
        # Lower-cased, because some file systems ignore letter case.
        return any(
            Path(str(path).lower()).is_relative_to(str((root / name).resolve()).lower())
            for root in roots
            for name in _RESERVED_NAMES
        )


def is_demo_home(home: Home) -> bool:
    """Return whether the home's active dumps are the made-up demo's."""
    return (
        home.manifest_file.is_file() and b'"simple/simple-demo"' in home.manifest_file.read_bytes()
    )


def open_optional_home(root: Path | str | None) -> Home | None:
    """Return the result of `open_home`, or None if `root` is None, or the default and absent."""
    if root is None or (Path(root) == DEFAULT_HOME and not Home(root).root.exists()):
        return None
    return open_home(root)


def open_home(root: Path | str) -> Home:
    """Return the home at `root`, migrated to the current format unless it is read-only.

    Raises:
        PlainlyError: `root` is not a home, or a later release wrote it.
    """
    home = Home(root)
    if not home.format_file.is_file():
        raise PlainlyError(
            f"{root} is not a plainly home. Make one with `plainly mine --demo --home {root}`, "
            "or name another with --home."
        )
    version = home.format_file.read_text(encoding="utf-8").strip()
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise PlainlyError(
            f"{home.format_file}: this home has format {version!r}, and this release of plainly "
            f"reads formats up to {FORMAT_VERSION}. Upgrade plainly."
        )
    is_outdated = int(version) < FORMAT_VERSION or home.staging_directory.exists()
    if is_outdated and os.access(home.root, os.W_OK):
        from .migrations import migrate_home

        migrate_home(home)
    return home


def create_home(root: Path | str) -> Home:
    """Return the home at `root` as `open_home` does, but create it in a new or empty directory.

    Raises:
        PlainlyError: `root` holds other files.
    """
    home = Home(root)
    home.root.mkdir(parents=True, exist_ok=True)
    # Listed before the marker is tested, since another process may be creating the same home.
    entries = [path for path in home.root.iterdir() if not any(map(path.match, _IGNORED_PATTERNS))]
    if not home.format_file.exists():
        if entries:
            raise PlainlyError(
                f"{root} is not empty and is not a plainly home. "
                "Name a new or empty directory with --home."
            )
        write_text(home.format_file, f"{FORMAT_VERSION}\n")
    open_home(root)
    for directory in (home.tables_directory, home.scratch_directory, home.dagster_directory):
        directory.mkdir(exist_ok=True)
    return home
