"""Reading of any published table by its name, as `plainly sql` sees it."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from plainly.errors import PlainlyError
from plainly.tables.catalog import list_tables

from .home import DEFAULT_HOME, open_home
from .parquet import require_table

BATCH_ROWS = 100_000


def read_table(name: str, home: Path | str = DEFAULT_HOME) -> pl.DataFrame:
    """Read a table.

    Args:
        name: One of those in docs/tables.md, such as "sentence_pairs".
        home: The home's directory.

    Returns:
        Its rows. Those of an extraction table cover all shards, with each revision once.

    Raises:
        PlainlyError: There is no such table, or the home's is missing or damaged.
    """
    return pl.concat(iter_table_batches(name, home))


def iter_table_batches(name: str, home: Path | str) -> Iterator[pl.DataFrame]:
    """Yield the rows of `read_table` in frames of bounded size. The first frame has no rows."""
    from .database import connect_database
    from .lineage import SHARD_TABLE_NAMES
    from .manifest import read_manifest

    if name not in (names := sorted(table.name for table in list_tables())):
        raise PlainlyError(f"there is no table {name!r}. Choose from {', '.join(names)}.")
    opened = open_home(home)
    shards = read_manifest(opened).shards if name in SHARD_TABLE_NAMES else {}
    for key in shards:
        require_table(opened, name, key)
    with connect_database(opened) as database:
        database.register_tables([name], shards)
        rows = database.connection.view(name)
        yield rows.limit(0).pl()
        yield from map(pl.DataFrame, rows.to_arrow_reader(BATCH_ROWS))
