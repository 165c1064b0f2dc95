"""A project's own settings: `plainly.toml`, or `[tool.plainly]` in `pyproject.toml`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from plainly.errors import PlainlyError

SETTINGS_FILE = "plainly.toml"


@dataclass(frozen=True)
class ProjectSettings:
    """Words and phrases to `keep`, and the project's own `pairs`: each source's targets."""

    keep: list[str] = field(default_factory=list)
    pairs: dict[str, list[str]] = field(default_factory=dict)


def find_settings_file(path: Path) -> Path | None:
    """Return the nearest settings file in the directories that contain `path`."""
    for directory in path.absolute().parents:
        if (file := directory / SETTINGS_FILE).is_file():
            return file
        if (
            file := directory / "pyproject.toml"
        ).is_file() and b"tool.plainly" in file.read_bytes():
            return file
    return None


def read_project_settings(path: Path) -> ProjectSettings:
    """Return the settings in `path`, or raise `PlainlyError`."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise PlainlyError(f"{path}: not valid TOML in UTF-8: {error}") from None
    if path.name == "pyproject.toml":
        table = table.get("tool", {}).get("plainly", {})
    if unknown := table.keys() - {"keep", "pairs"}:
        raise PlainlyError(f"{path}: {min(unknown)!r} is not a setting. Use `keep` and `pairs`.")
    if not isinstance(pairs := table.get("pairs", {}), dict):
        raise PlainlyError(f'{path}: `pairs` must be a table, such as {{ utilize = "use" }}')

    def parse_phrases(key: str, value: object) -> list[str]:
        phrases = value if isinstance(value, list) else [value]
        if not all(isinstance(phrase, str) and phrase.strip() for phrase in phrases):
            raise PlainlyError(f"{path}: `{key}` must be a phrase or a list of them, not {value!r}")
        return [" ".join(str(phrase).split()) for phrase in phrases]

    return ProjectSettings(
        parse_phrases("keep", table.get("keep", [])),
        {parse_phrases("pairs", key)[0]: parse_phrases(key, value) for key, value in pairs.items()},
    )
