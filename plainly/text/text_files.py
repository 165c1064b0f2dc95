"""Discovery and reading of users' prose files. Other formats are refused by name."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from plainly.errors import PlainlyError

from .encoding import STANDARD_INPUT, read_text
from .markup import MARKDOWN_SUFFIXES, is_markdown

MAX_FILE_MB = 50
_TEXT_SUFFIXES = MARKDOWN_SUFFIXES | {".txt", ".text"}
# Formats that Pygments does not identify by name.
_OTHER_FORMATS = {
    ".mdx": "MDX",
    **dict.fromkeys([".adoc", ".asciidoc"], "AsciiDoc"),
    **dict.fromkeys([".tex", ".latex", ".ltx", ".sty", ".cls"], "LaTeX"),
    **dict.fromkeys([".csv", ".tsv"], "a table"),
    ".rtf": "RTF",
    ".svg": "XML",
    ".ipynb": "a notebook",
    ".wiki": "wikitext",
}
_FORMAT_SIGNATURES = {
    "a script": re.compile(r"\ufeff?#!"),
    "LaTeX": re.compile(r"(?:\s|\ufeff|%.*+)*+\\documentclass"),
    "HTML or XML": re.compile(r"(?i)[\s\ufeff]*+<(?:!doctype|html|\?xml)"),
}
_DATA_FILE = re.compile(r"(?i)(?:.*(?:requirements|constraints).*|robots|CMakeLists)\.txt")
_SKIPPED_DIRECTORIES = re.compile(r"\..*|node_modules|venv|site-packages|vendor|.*\.egg-info")


class TextFile(NamedTuple):
    path: Path
    text: str
    markdown: bool


def read_text_files(paths: Iterable[Path]) -> list[TextFile]:
    """Read files, "-" for standard input, and the text and Markdown files under directories.

    A file that is named twice is read once.

    Raises:
        PlainlyError: A file is too large or in another format, or a directory holds no text.
    """
    files = {file.resolve(): file for path in paths for file in _list_files(path)}
    return list(map(_read_text_file, files.values()))


def _list_files(path: Path) -> list[Path]:
    if path == STANDARD_INPUT or not path.is_dir():
        return [path]
    if not (files := sorted(_iter_directory(path))):
        raise PlainlyError(f"{path}: this directory holds no Markdown or .txt files")
    return files


def _iter_directory(root: Path) -> Iterator[Path]:
    for directory, subdirectories, names in root.walk():
        subdirectories[:] = (n for n in subdirectories if not _SKIPPED_DIRECTORIES.fullmatch(n))
        for file in (directory / name for name in names if not _DATA_FILE.fullmatch(name)):
            # A link may lead out of the directory, to a file that the user did not name.
            if file.suffix.lower() in _TEXT_SUFFIXES and file.is_file(follow_symlinks=False):
                yield file


def _read_text_file(path: Path) -> TextFile:
    if path.is_file() and path.stat().st_size > MAX_FILE_MB * 10**6:
        raise PlainlyError(f"{path}: larger than the limit of {MAX_FILE_MB} MB. Split it.")
    text = read_text(path)
    if format_name := identify_format(path, text):
        name = "standard input" if path == STANDARD_INPUT else path
        raise PlainlyError(f"{name}: this is {format_name}. Only plain text and Markdown are read.")
    return TextFile(path, text, is_markdown(text, path))


def identify_format(path: Path, text: str) -> str | None:
    """Return the name of the file's format, or None for plain text and Markdown."""
    suffix = path.suffix.lower()
    if _DATA_FILE.fullmatch(path.name):
        return "a configuration file"
    if suffix not in _TEXT_SUFFIXES and path != STANDARD_INPUT and not suffix[1:].isdigit():
        from pygments.lexers import find_lexer_class_for_filename

        lexer = find_lexer_class_for_filename(path.stem + suffix)
        if name := _OTHER_FORMATS.get(suffix) or (lexer and lexer.name):
            return name
    return next((name for name, start in _FORMAT_SIGNATURES.items() if start.match(text)), None)
