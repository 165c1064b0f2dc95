"""The package as users install it, and the docs that follow from the code."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from plainly.tables.catalog import render_markdown

ROOT = Path(__file__).parents[1]
FEATURES = ["articles", "ranking", "suggestions"]
LAYERS = ["plainly", "sql", "resources", "assets", "pipelines"]


def list_source_files(directory):
    return [
        path for path in (ROOT / directory).rglob("*") if path.is_file() and path.suffix != ".pyc"
    ]


def test_the_wheel_holds_every_source_file_under_one_name(tmp_path):
    expected = set()
    for directory in LAYERS:
        shutil.copytree(ROOT / directory, tmp_path / directory)
        prefix = "" if directory == "plainly" else "plainly/"
        expected |= {
            prefix + path.relative_to(ROOT).as_posix() for path in list_source_files(directory)
        }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").iterdir()
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name
    } == expected


@pytest.mark.parametrize("directory", LAYERS)
def test_imports_run_one_way(directory):
    forbidden = {
        *LAYERS[LAYERS.index(directory) + 1 :],
        *(["dagster"] if directory == "plainly" else []),
    }
    for path in (path for path in list_source_files(directory) if path.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                # The public API names `mine_sources`, and imports it on first use.
                if path == ROOT / "plainly/__init__.py":
                    continue
                assert name.removeprefix("plainly.").partition(".")[0] not in forbidden, path


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, plainly.pipelines.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"dagster", "duckdb", "great_expectations", "numpy", "polars"} & set(loaded)


def test_the_docs_of_the_tables_are_current():
    assert (ROOT / "docs/tables.md").read_text(encoding="utf-8") == render_markdown(), (
        "run `make docs`"
    )


@pytest.mark.parametrize("feature", FEATURES)
def test_features_never_import_one_another(feature):
    others = "|".join(set(FEATURES) - {feature})
    for path in (ROOT / "plainly" / feature).glob("*.py"):
        assert not re.search(rf"(plainly\.|from \.\.)({others})\b", path.read_text("utf-8")), path
