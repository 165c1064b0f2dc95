"""One call of `plainly mine`, for both the command line and Python."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from plainly.errors import NoticeLogger, PlainlyError
from plainly.storage.home import DEFAULT_HOME, Home, create_home, open_home
from plainly.storage.lineage import read_notices
from plainly.storage.locks import lock_home
from plainly.storage.memory import compute_duckdb_limit, require_valid_budget
from plainly.storage.parquet import read_table
from plainly.storage.settings import (
    RANKING_DESCRIPTIONS,
    RankingSettings,
    read_settings,
    update_settings,
)

from .selection import InputSelection, restore_fallback

if TYPE_CHECKING:
    from .runner import RunSummary

type Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


def mine_sources(
    simple: Paths = (),
    complex: Paths = (),
    pairs: Paths = (),
    home: Path | str = DEFAULT_HOME,
    *,
    demo: bool = False,
    workers: int = 0,
    on_notice: NoticeLogger | None = None,
    **settings: Any,
) -> pl.DataFrame:
    """Do what `plainly mine` does with local files.

    Args:
        simple: The simple wiki's history dumps, or directories of them.
        complex: The same, for the complex wiki.
        pairs: Tables or directories of text pairs.
        home: The home's directory. With no inputs named, those of its last call are used.
        demo: Whether to mine the made-up demo instead.
        workers: The number of extraction processes. With any, the calling script needs the
            `if __name__ == "__main__"` guard of `multiprocessing`.
        on_notice: Receives warnings, such as why the lexicon is empty.
        settings: Ranking settings such as `alpha`, and `memory_mb`, which the home remembers.

    Returns:
        The `lexicon` table.

    Raises:
        PlainlyError: An input or a setting is invalid, or a table failed its checks.
    """
    if unknown := settings.keys() - {*RANKING_DESCRIPTIONS, "memory_mb"}:
        names = ", ".join(RANKING_DESCRIPTIONS)
        raise PlainlyError(f"{min(unknown)!r} is not a setting. Choose from {names}.")
    selection = InputSelection(_list_paths(simple), _list_paths(complex), _list_paths(pairs), demo)
    mine_selection(Path(home), selection, settings, workers, on_notice or (lambda _: None))
    return read_table(open_home(home), "lexicon")


def mine_selection(
    root: Path,
    selection: InputSelection,
    options: Mapping[str, Any],
    workers: int | None,
    log_notice: NoticeLogger,
) -> RunSummary:
    """Activate the inputs, store the settings among `options`, and bring all tables up to date."""
    defaults = RankingSettings()
    defaults.apply_options(options)  # Validates the options before a home is created.
    if (budget_mb := options.get("memory_mb")) is not None:
        require_valid_budget(budget_mb)
    selection.validate_options(Home(root))

    from .runner import materialize_tables  # Dagster is slow to import.

    with lock_home(home := create_home(root)):
        previous = read_settings(home)
        ranking = previous.ranking.apply_options(options)
        selection.activate_inputs(home, log_notice)
        update_settings(home, ranking=ranking)
        if budget_mb:
            limit_mb = compute_duckdb_limit(budget_mb)
            update_settings(home, memory_budget_mb=budget_mb, memory_limit_mb=limit_mb)
        if changed := [
            f"{name}={value!r}"
            for name, value in vars(ranking).items()
            if value != vars(defaults)[name]
        ]:
            log_notice(f"ranking with {', '.join(changed)}; --reset-settings restores the defaults")
        try:
            summary = materialize_tables(home, workers=workers)
        except PlainlyError as error:
            if not restore_fallback(home, error):
                raise
            update_settings(home, ranking=previous.ranking)
            raise PlainlyError(f"{error}\nThe home still uses its previous inputs.") from None
    for notice in read_notices(home, "lexicon"):
        log_notice(notice)
    return summary


def _list_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))
