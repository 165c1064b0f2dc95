"""A small made-up pair of wikis, about a fictional island."""

from plainly.errors import PlainlyError
from plainly.files import write_text
from plainly.storage.home import Home
from plainly.storage.manifest import Manifest, build_local_manifest, read_manifest
from plainly.storage.sources import read_sources

from .histories import build_demo_dump


def write_demo(home: Home) -> Manifest:
    """Write the two dumps into `home`, and return their manifest.

    Raises:
        PlainlyError: The home follows a source, or has tables and other dumps.
    """
    directory, shards = home.root / "demo", read_manifest(home).shards.values()
    has_other_dumps = any(shard.get_paths(home)[0].parent != directory for shard in shards)
    has_tables = any(home.tables_directory.rglob("*.parquet"))
    if (has_other_dumps and has_tables) or read_sources(home).follow != "nothing":
        raise PlainlyError(
            f"{home.root} holds or follows other dumps, and the demo would replace their lexicon. "
            "Name another directory with --home."
        )
    directory.mkdir(exist_ok=True)
    simple, complex = directory / "simple-demo.xml", directory / "complex-demo.xml"
    for path, xml in ((simple, build_demo_dump("simple")), (complex, build_demo_dump("complex"))):
        # Rewriting identical text would change the file's stamp.
        if not path.exists() or path.read_text(encoding="utf-8") != xml:
            write_text(path, xml)
    return build_local_manifest(home, [simple], [complex])
