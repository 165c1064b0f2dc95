import pytest

from plainly.errors import PlainlyError
from plainly.sources.dumps.shards import find_shards, group_names


def create_files(directory, *names):
    for name in names:
        (directory / name).touch()


def test_continuation_files_group_in_revision_order():
    names = ["w-p1p9.xml.bz2", "w-p5r100r200.xml.bz2", "w-p6r1r5.xml.bz2", "w-p5r9r99.xml.bz2"]
    assert group_names(names) == [(names[0],), (names[3], names[1]), (names[2],)]


def test_other_dates_and_containers_stay_apart():
    names = ["w-2026-01-01-p5r1r9.xml.7z", "w-2026-02-01-p5r1r9.xml.7z", "w-2026-01-01-p5r1r9.xml"]
    assert group_names(names) == [(name,) for name in names]


def test_a_directory_gives_its_dumps_only(tmp_path):
    create_files(
        tmp_path, "a.XML.GZ", "b-history1.xml-p1p9.7z", "c-p5r1r2.xml", "c-p5r3r4.xml", "d.bz2"
    )
    create_files(tmp_path, "SHA256SUMS", "e.xml.bz2.part", "f.sql.gz", "._a.xml", "dumpstatus.json")
    shards = find_shards([tmp_path])
    assert [(shard.name, len(shard.files)) for shard in shards] == [
        ("a", 1),
        ("b-history1-p1p9", 1),
        ("c-p5", 2),
        ("d", 1),
    ]


def test_a_file_named_twice_counts_once(tmp_path):
    create_files(tmp_path, "a.xml")
    (tmp_path / "link.xml").symlink_to(tmp_path / "a.xml")
    assert len(find_shards([tmp_path / "a.xml", tmp_path])) == 1


def test_a_missing_path_and_an_empty_directory_are_errors(tmp_path):
    with pytest.raises(PlainlyError, match=r"gone\.xml: no such file"):
        find_shards([tmp_path / "gone.xml"])
    with pytest.raises(PlainlyError, match="holds no dump files"):
        find_shards([tmp_path])
