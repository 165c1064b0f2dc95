"""The size of the tables for real histories, on which the disk check is based."""

import tempfile
from pathlib import Path

import polars as pl

from plainly.storage.home import open_home

from .inputs import PLAINLY, get_reference_directory
from .measure import measure_command

DUMPS = (
    "formats/chwiki-pages-meta-history.xml.7z",
    "histories/anarchism-0.4.xml.lzma",
    "replay/simple",
)


def main() -> None:
    print("| dump | tables, MB | bytes per article revision | per byte of dump |\n|" + "---|" * 4)
    for name in DUMPS:
        with tempfile.TemporaryDirectory() as temp_directory:
            dump, home = get_reference_directory() / name, Path(temp_directory)
            measure_command([*PLAINLY, "mine", "--simple", dump, "--home", home])
            tables = open_home(home).tables_directory
            size = sum(path.stat().st_size for path in tables.rglob("*.parquet"))
            revision_count = len(pl.read_parquet(tables / "revisions/*/*.parquet"))
            dump_size = pl.read_parquet(tables / "dump/*/*.parquet")["bytes"].sum()
            ratios = f"{size / revision_count:.0f} | {size / dump_size:.2f}"
            print(f"| {name} | {size / 1e6:.2f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
