import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly.errors import PlainlyError
from plainly.sources.downloads.planning import plan_downloads, sample_shards
from plainly.storage.manifest import activate_manifest, read_manifest
from plainly.storage.sources import DownloadSettings
from tests.operations.mirror import CONTACT


def build_files(wiki, date, count=1, size=100, suffix="bz2"):
    return {
        f"{wiki}-{date}-p{10 * n + 1}p{10 * n + 10}.xml.{suffix}": f"{n}{suffix}".encode().ljust(
            size
        )
        for n in range(count)
    }


def create_plan(home, mirror, date=None, **settings):
    notices = []
    settings = DownloadSettings(CONTACT, mirror.url, **{"complex_budget": "0"} | settings)
    activate_manifest(home, plan_downloads(home, settings, notices.append, date))
    return read_manifest(home), notices


def test_the_newest_complete_snapshot_of_each_wiki_is_taken(home, mirror):
    for wiki in ("simplewiki", "enwiki"):
        for date in ("2026-10-01", "2026-11-01", "2026-12-01"):
            complete = (wiki, date) != ("enwiki", "2026-12-01")
            mirror.add_export(wiki, date, build_files(wiki, date, 4), complete=complete)
    manifest, notices = create_plan(home, mirror, complex_budget="250B")
    assert notices[:2] == [
        "simplewiki 2026-12-01 bz2: all 4 shards, 400 bytes",
        "enwiki 2026-11-01 bz2: a sample of 2 (200 bytes, 50.0% of the wiki) "
        "of its 4 shards, 400 bytes",
    ]
    assert notices[2].startswith("600 bytes to download, which takes 1 min at Wikimedia")
    assert [key for key, shard in manifest.shards.items() if shard.only_simple_titles] == [
        "complex/enwiki-2026-11-01-p1p10",
        "complex/enwiki-2026-11-01-p21p30",
    ]
    assert mirror.list_downloads() == []

    manifest, _ = create_plan(home, mirror, "2026-10-01", complex_budget="all", all_topics=True)
    assert len(manifest.shards) == 8
    assert all(
        "2026-10-01" in k and not shard.only_simple_titles for k, shard in manifest.shards.items()
    )
    with pytest.raises(PlainlyError, match="no complete history dump of enwiki from 2026-12-01"):
        create_plan(home, mirror, "2026-12-01", complex_budget="all")
    with pytest.raises(PlainlyError, match="smallest shard of enwiki, which has 100 bytes"):
        create_plan(home, mirror, complex_budget="99")
    assert read_manifest(home) == manifest


def test_7z_is_preferred_unless_bz2_was_begun(home, mirror):
    date = "2026-12-01"
    mirror.add_export("simplewiki", date, build_files("simplewiki", date))
    begun, _ = create_plan(home, mirror)
    mirror.add_export("simplewiki", date, build_files("simplewiki", date, suffix="7z"), "7z")
    assert create_plan(home, mirror)[0] == begun
    home.manifest_file.unlink()
    assert create_plan(home, mirror)[0].snapshots["simple"].format == "7z"


@pytest.mark.parametrize(
    ("date_of_7z", "budget", "expected"),
    [
        ("2026-11-01", "all", ("2026-11-01", "7z")),
        ("2024-08-01", "150B", ("2024-08-01", "7z")),
        ("2024-08-01", "all", ("2026-12-01", "bz2")),
    ],
)
def test_an_older_7z_is_preferred_for_a_sample_or_if_it_is_recent(
    home, mirror, date_of_7z, budget, expected
):
    for wiki in ("simplewiki", "enwiki"):
        mirror.add_export(wiki, "2026-12-01", build_files(wiki, "2026-12-01", 3))
    mirror.add_export("enwiki", date_of_7z, build_files("enwiki", date_of_7z, suffix="7z"), "7z")
    manifest, notices = create_plan(home, mirror, complex_budget=budget)
    assert (manifest.snapshots["complex"].date, manifest.snapshots["complex"].format) == expected
    assert ("add --date 2026-12-01" in notices[0]) == (expected[1] == "7z")


def test_a_home_never_goes_back_to_an_older_7z(home, mirror):
    mirror.add_export("simplewiki", "2026-11-01", build_files("simplewiki", "2026-11-01"))
    create_plan(home, mirror)
    mirror.add_export("simplewiki", "2026-10-01", {"simplewiki-p1p9.xml.7z": b"old"}, "7z")
    assert create_plan(home, mirror)[0].snapshots["simple"].date == "2026-11-01"
    mirror.add_export("simplewiki", "2026-12-01", {"simplewiki-p1p9.xml.bz2": b"new"})
    assert create_plan(home, mirror)[0].snapshots["simple"].date == "2026-12-01"


@pytest.mark.parametrize("layout", ["export", "legacy"])
@pytest.mark.parametrize("state", ["absent", "absent, without an index", "empty"])
@pytest.mark.parametrize("index", [0, 2])
def test_a_snapshot_that_is_still_being_copied_is_incomplete(home, mirror, layout, state, index):
    for date in ("2026-11-01", "2026-12-01"):
        files = build_files("simplewiki", date, 3)
        if layout == "export":
            mirror.add_export("simplewiki", date, files)
        else:
            mirror.add_legacy_dump("simplewiki", date.replace("-", ""), files)
    path = next(path for path in mirror.files if path.endswith(list(files)[index]))
    del mirror.files[path]
    if state == "empty":
        mirror.files[path] = b""
    if "without" in state:
        build_index = mirror.build_index
        mirror.build_index = lambda url: build_index(url) if url.endswith("wiki/") else None
    assert create_plan(home, mirror)[0].snapshots["simple"].date == "2026-11-01"
    with pytest.raises(PlainlyError, match=f"lists {list(files)[index]}, but lacks it"):
        create_plan(home, mirror, "2026-12-01")


@pytest.mark.parametrize(("job", "hours"), [("7z", "4.8"), ("bz2", "30.6")])
def test_the_tables_need_the_same_disk_in_either_format(home, mirror, monkeypatch, job, hours):
    mirror.add_export("simplewiki", "2026-12-01", build_files("simplewiki", "2026-12-01"))
    size = {"7z": 261 * 10**6, "bz2": 1654 * 10**6}[job]
    names = build_files("enwiki", "20261201", 1000, suffix=job)
    files = {name: {"size": size, "sha1": "0"} for name in names}
    jobs = {f"metahistory{job}dump": {"status": "done", "files": files}}
    mirror.add_legacy_listing("enwiki", "20261201", jobs)
    usage = shutil.disk_usage(home.root)._replace(free=10**13)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    _, notices = create_plan(
        home, mirror, complex_budget="all", all_topics=True, drop_downloads=True
    )
    # 261 GB × 0.8 of tables, and 8 shards.
    assert f"about {208.8 + 8 * size / 1e9:.1f} GB of disk" in notices[-1]
    assert f"takes {hours} hours" in notices[-1]


def test_legacy_listings_serve_where_there_are_no_exports(home, mirror):
    name = "simplewiki-20240801-pages-meta-history1.xml-p1p9.bz2"
    mirror.add_legacy_dump("simplewiki", "20240801", {name: b"abc"})
    mirror.add_legacy_dump("simplewiki", "20240901", {name: b"abcd"}, status="in-progress")
    manifest, _ = create_plan(home, mirror)
    [download] = manifest.shards["simple/simplewiki-20240801-pages-meta-history1-p1p9"].downloads
    assert download.url == f"{mirror.url}/simplewiki/20240801/{name}"
    assert download.checksum == "sha1:a9993e364706816aba3e25717850c26c9cd0d89d"


def test_a_real_legacy_listing(home, mirror, reference_data):
    listing = (reference_data / "formats/enwiki-20240801-dumpstatus.json").read_bytes()
    mirror.add_legacy_listing("enwiki", "20240801", json.loads(listing)["jobs"])
    mirror.add_export("simplewiki", "2026-12-01", build_files("simplewiki", "2026-12-01"))
    taken = create_plan(home, mirror, complex_budget="1GB")[0].snapshots["complex"]
    listed = json.loads(listing)["jobs"]["metahistory7zdump"]["files"]
    assert (taken.shards, taken.bytes) == (870, sum(file["size"] for file in listed.values()))
    assert 0.95e9 < taken.bytes_taken <= 1e9


@pytest.mark.parametrize("index", ["without sizes", "forbidden"])
def test_sizes_are_requested_where_no_index_lists_them(home, mirror, index):
    mirror.add_export(
        "simplewiki", "2026-12-01", build_files("simplewiki", "2026-12-01", 2, size=123)
    )
    mirror.sizes_in_index = index == "forbidden"
    mirror.faults[""] = [(403, {})] * (index == "forbidden")
    assert create_plan(home, mirror, "2026-12-01")[0].snapshots["simple"].bytes == 246
    assert [request["method"] for request in mirror.requests].count("HEAD") == 2


def test_checksum_lists_are_read_however_they_were_saved(home, mirror):
    names = [f"simplewiki-p7r{first}r{first + 9}.xml.bz2" for first in (100, 20)]
    directory = mirror.add_export("simplewiki", "2026-12-01", dict.fromkeys(names, b"x"))
    lines = [f"{'AB' * 32} *{names[0]}", "", f"{'cd' * 32}  ./{names[1]}", f"{'0' * 64}  _SUCCESS"]
    mirror.files[directory + "SHA256SUMS"] = "\r\n".join(lines).encode("utf-8-sig")
    [shard] = create_plan(home, mirror)[0].shards.values()
    assert list(shard.get_versions().items()) == [
        (names[1], "sha256:" + "cd" * 32),
        (names[0], "sha256:" + "ab" * 32),
    ]


@pytest.mark.parametrize("name", ["../../../../a.xml", "/tmp/a.xml", r"..\a.xml", "C:a.xml", ".."])
@pytest.mark.parametrize("layout", ["export", "legacy"])
def test_a_listed_name_cannot_leave_the_home(home, mirror, name, layout):
    date = "2026-12-01" if layout == "export" else "20261201"
    add_snapshot = mirror.add_export if layout == "export" else mirror.add_legacy_dump
    add_snapshot("simplewiki", date, {name: b"x", "good.xml": b"y"})
    with pytest.raises(PlainlyError, match="not a plain file name"):
        create_plan(home, mirror, "2026-12-01")
    assert not home.manifest_file.exists()


def test_an_html_page_instead_of_a_listing_is_refused(home, mirror):
    directory = mirror.add_export(
        "simplewiki", "2026-12-01", build_files("simplewiki", "2026-12-01")
    )
    mirror.files[directory + "SHA256SUMS"] = b"<html>Sign in to this network</html>"
    with pytest.raises(PlainlyError, match=r"SHA256SUMS: .* is not a checksum and a name"):
        create_plan(home, mirror)


def test_too_little_disk_is_found_before_anything_is_fetched(home, mirror):
    free = shutil.disk_usage(home.root).free
    mirror.add_export("simplewiki", "2026-12-01", build_files("simplewiki", "2026-12-01"))
    listed = {
        name: {"size": free // 50, "sha1": "0"} for name in build_files("enwiki", "20261201", 60)
    }
    jobs = {"metahistory7zdump": {"status": "done", "files": listed}}
    mirror.add_legacy_listing("enwiki", "20261201", jobs)
    with pytest.raises(PlainlyError, match=r"of disk is needed, and .* is free"):
        create_plan(home, mirror, complex_budget="all")
    assert not home.manifest_file.exists()
    assert len(create_plan(home, mirror, complex_budget="all", drop_downloads=True)[0].shards) == 61


@pytest.mark.parametrize(
    "setting",
    [
        {"contact": "me"},
        {"contact": "me@example.org\r\nCookie: 1"},
        {"mirror": "mirror.example"},
        {"simple_wiki": "../simplewiki"},
        {"complex_budget": "lots"},
        {"complex_budget": "-1"},
    ],
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(PlainlyError, match=", not '"):
        DownloadSettings(**setting)


def test_the_sample_is_spread_over_the_page_ids():
    sizes = {f"w-p{page}p{page}.xml": 1 for page in range(100)}
    # The fractions of 0.618, 1.236, 1.854, 2.472 and 3.090.
    assert sample_shards(sizes, 5) == [
        (f"w-p{page_id}p{page_id}.xml",) for page_id in (9, 23, 47, 61, 85)
    ]


@given(st.lists(st.integers(1, 50), max_size=40), st.integers(0, 2500), st.randoms())
def test_the_sample_fills_its_budget_whatever_the_listings_order(sizes, budget, random):
    listed = [(f"w-p{page}p{page}.xml", size) for page, size in enumerate(sizes)]
    taken = sample_shards(dict(listed), budget)
    remaining = budget - sum(size for name, size in listed if (name,) in taken)
    assert remaining >= 0
    assert all(size > remaining for name, size in listed if (name,) not in taken)
    random.shuffle(listed)
    assert sample_shards(dict(listed), budget) == taken
