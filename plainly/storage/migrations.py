"""Upgrades of a home to the current format.

A migration writes its files under `Home.staging_directory`. Replacing the format marker commits
them, and they are then moved into the home. After an interruption, staged files are discarded if
the marker is older than they are, and are otherwise moved.
"""

import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

import polars as pl
from filelock import FileLock

from plainly.errors import PlainlyError
from plainly.extraction.comments import extract_editor_comment
from plainly.extraction.privacy import CommentAnonymizer, hash_contributor, key_contributor
from plainly.files import write_atomically, write_text

from .home import FORMAT_VERSION, Home
from .locks import lock_home
from .parquet import is_intact, open_parquet_writer, read_footer
from .secret import create_secret
from .settings import RankingSettings

_MAX_NAME_WORDS = 3
_PERSONAL_CELL = re.compile(r'("(?:contributor|comment|editor_comment)": )"(?:[^"\\]|\\.)*"')
_EVENT_COLUMNS = {"event_logs": "event", "asset_keys": "last_materialization"}


def migrate_home(home: Home) -> None:
    """Apply every migration that `home` lacks, and finish an interrupted one.

    Raises:
        HomeBusyError: An earlier release is running in the home.
    """
    marker = home.format_file
    with FileLock(home.scratch_directory / "migration.lock"):
        while True:
            version = int(marker.read_bytes())
            committed = home.staging_directory / str(version)
            for path in [path for path in committed.rglob("*") if path.is_file()]:
                # Unlike a rename, this also works if `tables` is on another file system.
                path.move(home.root / path.relative_to(committed))
            shutil.rmtree(home.staging_directory, ignore_errors=True)
            if version == FORMAT_VERSION:
                return
            with lock_home(home):
                staging = home.staging_directory / str(version + 1)
                staging.mkdir(parents=True)
                _MIGRATIONS[version + 1](home, staging)
                write_text(marker, f"{version + 1}\n")


def _migrate_to_format_2(home: Home, staging: Path) -> None:
    """Key `contributor` with a new secret, and redact names and addresses from comments."""
    secret = create_secret(staging / home.secret_file.name)
    editor_comments: dict[tuple[str, int], str | None] = {}
    derived = [home.get_table_path("counted_edits"), home.get_table_path("edit_fates")]
    for path in [*home.tables_directory.glob("revisions/*/*.parquet"), *derived]:
        if not is_intact(home, path):
            continue
        rows = pl.read_parquet(path, glob=False, hive_partitioning=False)
        if "comment" in rows.columns:
            comments = dict(_redact_comments(rows))
            rows = _replace_cells(rows, "comment", comments)
            editor_comments |= {key: extract_editor_comment(text) for key, text in comments.items()}
        rows = _replace_cells(rows, "editor_comment", editor_comments)
        hashes = rows["contributor"].drop_nulls().unique()
        keys = {digest: key_contributor(digest, secret) for digest in hashes}
        table = rows.with_columns(pl.col("contributor").replace(keys)).to_arrow()
        target = staging / path.relative_to(home.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(target) as temp_path:
            with open_parquet_writer(temp_path, table.schema, read_footer(home, path)) as writer:
                writer.write_table(table)
            shutil.copymode(path, temp_path)
    _drop_invalid_ranking_settings(home, staging)
    _redact_event_previews(home)


def _redact_comments(revisions: pl.DataFrame) -> Iterator[tuple[tuple[str, int], str]]:
    """Yield the (wiki, revision_id) and new text of each comment that changes.

    The dump may be gone, so names are recovered by testing phrases against the unkeyed hashes.
    """
    hashes = set(revisions["contributor"])
    names = {
        digest: name
        for wiki, comment in revisions.select("wiki", "comment").drop_nulls().unique().iter_rows()
        for name in _list_possible_names(comment)
        if (digest := hash_contributor(wiki, name)) in hashes
    }
    pages = revisions.group_by("wiki", "page_id").agg("contributor", "revision_id", "comment")
    for wiki, _, contributors, revision_ids, comments in pages.iter_rows():
        anonymizer = CommentAnonymizer(names[digest] for digest in names.keys() & contributors)
        for revision_id, comment in zip(revision_ids, comments, strict=True):
            if comment and (redacted := anonymizer.redact_comment(comment)) != comment:
                yield (wiki, revision_id), redacted


def _list_possible_names(comment: str) -> set[str]:
    """Return each short phrase of `comment`, in the letter cases that user names usually have."""
    words = list(re.finditer(r"[^\W_]+", comment))
    phrases = {
        comment[first.start() : last.end()].replace("_", " ")
        for index, first in enumerate(words)
        for last in words[index : index + _MAX_NAME_WORDS]
    }
    return {
        name
        for text in phrases
        for name in (text[0].upper() + text[1:], text.capitalize(), text.title(), text.upper())
    }


def _replace_cells(
    rows: pl.DataFrame,
    column: str,
    values: Mapping[tuple[str, int], str | None],
) -> pl.DataFrame:
    schema = {"wiki": pl.String, "revision_id": pl.Int64, column: pl.String}
    changes = pl.DataFrame([(*key, value) for key, value in values.items()], schema, orient="row")
    return rows.update(changes, on=["wiki", "revision_id"], include_nulls=True)


def _drop_invalid_ranking_settings(home: Home, staging: Path) -> None:
    """Format 1 stored out-of-range integers, and discarded them on the next `plainly mine`."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        settings = json.loads(home.settings_file.read_bytes())
        try:
            RankingSettings(**settings["ranking"])
        except PlainlyError:
            write_text(staging / home.settings_file.name, json.dumps(settings | {"ranking": {}}))


def _redact_event_previews(home: Home) -> None:
    """Blank the personal columns of the row previews in Dagster's SQLite files. Idempotent."""
    for path in home.dagster_directory.glob("history/runs/*.db"):
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as database:
            database.create_function("redact", 1, lambda text: _PERSONAL_CELL.sub(r'\1""', text))
            database.execute("PRAGMA secure_delete = ON")
            for table, column in _EVENT_COLUMNS.items():
                database.execute(
                    f"UPDATE {table} SET {column} = redact({column}) "
                    f"WHERE {column} LIKE '%\"contributor\": %'"
                )
            database.commit()
            database.execute("VACUUM")


# By the format that each one produces.
_MIGRATIONS: dict[int, Callable[[Home, Path], None]] = {2: _migrate_to_format_2}
