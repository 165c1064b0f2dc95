"""Learns plain English from the edit histories of Wikipedia.

These names are the public API. Each is imported when it is first used, so that every command
starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plainly.extraction.edits import Edit, iter_edits
    from plainly.lexicon.lookup import read_lexicon
    from plainly.pipelines.mining import mine_sources  # pyright: ignore[reportMissingImports]

    from .articles.corrector import ArticleCorrector, Correction, correct_articles
    from .articles.restorer import ArticleRestorer, restore_articles
    from .errors import PlainlyError
    from .lexicon.export import export_lexicon
    from .lexicon.lookup import Example, Simplification, lookup, near_matches
    from .storage.reading import read_table
    from .suggestions.lexicons import Evidence
    from .suggestions.suggester import Suggester, Suggestion, apply_suggestions

__all__ = [
    "ArticleCorrector",
    "ArticleRestorer",
    "Correction",
    "Edit",
    "Evidence",
    "Example",
    "PlainlyError",
    "Simplification",
    "Suggester",
    "Suggestion",
    "apply_suggestions",
    "correct_articles",
    "export_lexicon",
    "iter_edits",
    "lookup",
    "mine_sources",
    "near_matches",
    "read_lexicon",
    "read_table",
    "restore_articles",
]

_MODULES = {
    "articles.corrector": ("ArticleCorrector", "Correction", "correct_articles"),
    "articles.restorer": ("ArticleRestorer", "restore_articles"),
    "errors": ("PlainlyError",),
    "extraction.edits": ("Edit", "iter_edits"),
    "lexicon.export": ("export_lexicon",),
    "lexicon.lookup": ("Example", "Simplification", "lookup", "near_matches", "read_lexicon"),
    "pipelines.mining": ("mine_sources",),
    "storage.reading": ("read_table",),
    "suggestions.lexicons": ("Evidence",),
    "suggestions.suggester": ("Suggester", "Suggestion", "apply_suggestions"),
}

# Hidden from type checkers, which would otherwise accept any misspelled name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
