"""Checks of the mined wikis: whether they suit their roles, and why a lexicon is empty."""

import polars as pl

from plainly.drop_reasons import DropReason
from plainly.errors import RoleConflictError
from plainly.storage.database import Database
from plainly.text.language_data import load_tag_lexicon

# The tagger knows about 95% of the lower-case words of English, and under 45% of other languages'.
_MIN_ENGLISH_SHARE, _MIN_WORD_COUNT = 0.6, 8
# The excess in reading grade at which the roles look swapped even though there is a lexicon.
_MAX_GRADE_EXCESS = 1.0


def require_distinct_roles(database: Database) -> None:
    """Raise `RoleConflictError` if the registered shards hold one revision in both roles."""
    shared_wikis = "SELECT wiki FROM shards.dump GROUP BY wiki HAVING count(DISTINCT role) > 1"
    if not database.connection.sql(shared_wikis).fetchall():
        return
    if conflicts := database.run_query("role_conflicts").fetchall():
        wiki, title, simple_shard, complex_shard = conflicts[0]
        raise RoleConflictError(
            f"{simple_shard} and {complex_shard} both hold the history of {title!r} on {wiki}. "
            "--simple and --complex must name different wikis, or different pages."
        )


def list_corpus_notices(database: Database, is_lexicon_empty: bool) -> list[str]:
    """Return warnings about the wikis in each role, and for an empty lexicon, its likely cause."""
    rows = database.run_query("role_summaries").pl().iter_rows(named=True)
    roles = {row["role"]: row for row in rows}
    simple, complex = roles["simple"], roles["complex"]
    notices = [
        f"the {role} role holds {len(row['wikis'])} wikis: {', '.join(row['wikis'])}"
        for role, row in roles.items()
        if len(row["wikis"]) > 1
    ]
    if shared := sorted({*simple["wikis"]} & {*complex["wikis"]}):
        notices.append(f"both roles hold pages of {', '.join(shared)}")
    causes = [
        f"the {role} wiki ({', '.join(row['wikis']) or 'text pairs'}) does not look like English, "
        "which is the only language that plainly knows"
        for role, row in roles.items()
        if not _is_english(row["sample"])
    ]
    if not causes and simple["grade"] is not None and complex["grade"] is not None:
        max_excess = 0 if is_lexicon_empty else _MAX_GRADE_EXCESS
        if simple["grade"] > complex["grade"] + max_excess:
            causes.append(
                "--simple and --complex look swapped: the simple wiki's text is the harder, "
                f"at reading grade {simple['grade']:.1f} against {complex['grade']:.1f}"
            )
    if not is_lexicon_empty:
        return notices + causes
    causes = causes or [_describe_missing_evidence(database)]
    return notices + [f"the lexicon is empty: {cause}" for cause in causes]


def _is_english(sample: str) -> bool:
    words = pl.Series([sample]).str.extract_all(r"\b[\p{Ll}\p{Lo}]+\b")[0]
    known_count = sum(map(load_tag_lexicon().__contains__, words))
    return len(words) < _MIN_WORD_COUNT or known_count >= _MIN_ENGLISH_SHARE * len(words)


def _describe_missing_evidence(database: Database) -> str:
    query = """
        SELECT (SELECT count(*) FROM substitutions),
            coalesce(sum(revisions), 0), coalesce(sum(counts[?]), 0)
        FROM dump WHERE role = 'simple'"""
    [(edit_count, revision_count, imported_count)] = database.connection.execute(
        query, [DropReason.IMPORTED.value]
    ).fetchall()
    imported = f", of which {imported_count:,} were imported" if imported_count else ""
    return (
        f"too few edits. The simple side has {revision_count:,} revisions{imported}. "
        f"Lexical edits that stood: {edit_count:,}, and none is a likely simplification."
    )
