import hashlib
from dataclasses import replace

import dagster as dg
import polars as pl
import pytest
from playwright.sync_api import expect

from plainly.assets import evaluation
from plainly.lexicon.report.page import render_report
from plainly.pipelines.definitions import build_definitions
from plainly.storage.database import connect_database
from plainly.storage.home import open_home
from plainly.storage.lineage import is_report_intact
from plainly.tables.evaluation import METHODS
from tests.helpers import launch_chromium, query_rows


def get_count(home, label):
    return query_rows(home, f"SELECT count(*) FROM {label}")[0][0]


def test_the_record_describes_the_page(demo_home):
    page = (demo_home / "report.html").read_bytes()
    pairs, examples = query_rows(demo_home, "SELECT count(*), sum(len(examples)) FROM lexicon")[0]
    assert query_rows(demo_home, "FROM report") == [
        ("report.html", len(page), hashlib.sha256(page).hexdigest(), pairs, examples)
    ]


def test_the_demos_page_shows_every_result(demo_home):
    with launch_chromium() as browser:
        page = browser.new_page()
        page.goto((demo_home / "report.html").as_uri())
        page.get_by_role("searchbox").fill("utilize")
        page.locator(".pair").first.click()
        expect(page.locator(".evidence ins").first).to_have_text("use")
        expect(page.locator(".methods article")).to_have_count(len(METHODS))
        expect(page.locator("circle.likely[data-source=utilize]")).to_have_count(1)
        for line, label in {
            "Revisions of articles": "revisions WHERE role = 'simple'",
            "Edits that stood": "edit_fates WHERE role = 'simple' AND fate = 'stood'",
            "Pairs in the lexicon": "lexicon",
        }.items():
            cell = page.locator("#funnel tr", has_text=line).locator("td").first
            expect(cell).to_have_text(f"{get_count(demo_home, label):,}")
        for table in page.locator("#funnel tbody").all():
            for column in (2, 3):
                cells = table.locator(f"td:nth-child({column})").all_text_contents()
                total, *numbers = [int(c.replace(",", "").replace("−", "-") or 0) for c in cells]
                for number in filter(None, numbers):
                    assert number < 0 or number == total
                    total += min(number, 0)
        query = "SELECT accuracy FROM article_evaluation WHERE method = 'always the'"
        fixed_query = page.locator("#articles tr", has_text="always the")
        expect(fixed_query).to_contain_text(f"{query_rows(demo_home, query)[0][0]:.1%}")


def test_a_page_that_lacks_pairs_is_not_published(demo_copy, monkeypatch):
    home = open_home(demo_copy)
    home.get_table_path("report").unlink()
    (home.root / "report.html").unlink()
    before = set(home.root.iterdir())
    monkeypatch.setattr(
        evaluation,
        "render_report",
        lambda data: render_report(replace(data, lexicon=data.lexicon[1:])),
    )
    with pytest.raises(dg.Failure, match="the page holds the lexicon's pairs"):
        dg.materialize([evaluation.build_report], resources=build_definitions(home).resources)
    assert set(home.root.iterdir()) == before
    assert not home.get_table_path("report").exists()


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        ("https://simple.wikipedia.org/wiki/Main_Page", "https://simple.wikipedia.org/w/index.php"),
        (
            "http://fur.wikipedia.org/wiki/Pagjine_princip%C3%A2l",
            "http://fur.wikipedia.org/w/index.php",
        ),
        ("http://localhost/elwv/index.php/Start", "http://localhost/elwv/index.php"),
        ("https://a.example/m/index.php?title=Start", "https://a.example/m/index.php"),
        ("https://a.fandom.example/pl/wiki/Start", "https://a.fandom.example/pl/index.php"),
        ("https://a.example/Start", "https://a.example/index.php"),
        ("http:///broken.example/wiki/Start", None),
        ("javascript:void(0)", None),
        (None, None),
    ],
)
def test_diff_links_follow_the_dumps_base(demo_home, base, expected):
    dump = pl.DataFrame({"wiki": ["w"], "base_url": pl.Series([base], dtype=pl.String)})
    with connect_database(open_home(demo_home)) as database:
        assert dict(database.run_query("index_pages", dump=dump).fetchall()).get("w") == expected


def test_a_changed_or_deleted_page_is_noticed(demo_copy):
    home, page = open_home(demo_copy), demo_copy / "report.html"
    assert is_report_intact(home)
    page.write_text("An older page.")
    assert not is_report_intact(home)
    page.unlink()
    assert not is_report_intact(home)
