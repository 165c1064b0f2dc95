"""The settings that a home keeps in settings.json, with their defaults."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from plainly.errors import PlainlyError
from plainly.models import DEFAULT_MODEL

from .home import Home
from .json_files import get_adapter, read_json, write_json

# DuckDB's largest integer type holds every number of this length.
MAX_DIGITS = 38
# The default limit on the sentences that are taken from a user's corpus.
MAX_CORPUS_SENTENCES = 30_000

# For the command line's help and Dagster's Launchpad.
RANKING_DESCRIPTIONS = {
    "alpha": "The simple wiki's fix rate over the complex wiki's, from 0 to 1.",
    "count_reverts": "Count reverted and reverting edits, as the paper did.",
    "min_editing_topics": "Simple topics that must edit a source, for the edit model.",
    "min_containing_topics": "Topics per side that must contain it. Unset: 1 in 400, up to 100.",
    "seed_pattern": "A case-insensitive regular expression for trusted comments.",
    "min_pair_count": "Trusted edits that a pair needs, for Simpl.",
    "random_seed": "The seed of the Random baseline.",
    "reset_settings": "Return the ranking settings that are not given to their defaults.",
}


@dataclass(frozen=True)
class RankingSettings:
    """See `RANKING_DESCRIPTIONS`. An invalid value raises `PlainlyError`."""

    alpha: float = 1.0
    count_reverts: bool = False
    min_editing_topics: int = 2
    min_containing_topics: int | None = None
    seed_pattern: str = "simpl"
    min_pair_count: int = 2
    random_seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.alpha <= 1:
            raise PlainlyError(f"alpha must be between 0 and 1, not {self.alpha}")
        for name, value in vars(self).items():
            if name.startswith("min_") and value is not None and value < 1:
                raise PlainlyError(f"{name} must be 1 or more, not {value}")
            if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
                raise PlainlyError(f"{name} must have at most {MAX_DIGITS} digits, not {value}")
        if self.seed_pattern != RankingSettings.seed_pattern:
            _validate_pattern(self.seed_pattern)

    def apply_options(self, options: Mapping[str, Any]) -> RankingSettings:
        """Return these settings, or with `reset_settings` the defaults, updated from `options`."""
        base = RankingSettings() if options.get("reset_settings") else self
        return replace(base, **select_given_fields(base, options))


def select_given_fields(settings: object, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `options` that are fields of `settings` and are not None."""
    return {name: options[name] for name in vars(settings) if options.get(name) is not None}


def _validate_pattern(pattern: str) -> None:
    import duckdb

    try:
        duckdb.connect().execute("SELECT regexp_matches('', ?)", [pattern])
    except duckdb.Error as error:
        raise PlainlyError(
            f"the seed pattern {pattern!r} is not a regular expression ({error}). "
            "It is searched for anywhere in a comment, so the paper's *simpl* is: simpl"
        ) from None


@dataclass(frozen=True)
class ArticleSettings:
    # The name of the home's copy of the user's corpus. None selects the mined wikis.
    corpus: str | None = None
    # The limit on the sentences that are taken from the mined wikis.
    max_sentences: int = 3_000
    # The share of documents that is held out for `article_evaluation`.
    held_out_share: float = 0.1
    # Whether "some" and "any" may also be inserted in unmarked text.
    some_any: bool = False
    # The language model for `correction_evaluation`: a name or a directory.
    model: str = DEFAULT_MODEL

    def __post_init__(self) -> None:
        if self.max_sentences < 0:
            raise PlainlyError(f"max_sentences must be 0 or more, not {self.max_sentences}")
        if not 0 <= self.held_out_share <= 0.5:
            raise PlainlyError(f"held_out_share must be from 0 to 0.5, not {self.held_out_share}")


@dataclass(frozen=True)
class Settings:
    ranking: RankingSettings = field(default_factory=RankingSettings)
    articles: ArticleSettings = field(default_factory=ArticleSettings)
    # The names of the home's copies of the user's reference lists and judged pairs.
    reference_lists: str | None = None
    judgments: str | None = None
    # Above this, DuckDB spills to the home's scratch directory.
    memory_limit_mb: int = 1000
    # For a whole run. It sets `memory_limit_mb`, and limits the workers.
    memory_budget_mb: int | None = None

    def get_values(self, names: Iterable[str]) -> dict[str, Any]:
        """Return the JSON values of settings that are named like `ranking.alpha`."""
        values = get_adapter(Settings).dump_python(self, mode="json")
        return {name: reduce(operator.getitem, name.split("."), values) for name in names}


def read_settings(home: Home) -> Settings:
    return read_json(home.settings_file, Settings)


def update_settings(home: Home, **changes: Any) -> None:
    """Store new values for the named fields of `Settings`."""
    write_json(home.settings_file, replace(read_settings(home), **changes))
