"""The page in Chromium and Firefox, with 50,000 made-up pairs, some of which look like markup."""

import polars as pl
import pytest
from playwright.sync_api import expect

from plainly.lexicon.report import page as report_page
from plainly.lexicon.report.page import MethodSummary, ReportData, describe_report, render_report
from plainly.tables.lexicon import LEXICON
from tests.firefox import launch_firefox
from tests.helpers import launch_chromium
from tests.synthetic_lexicons import build_lexicon, build_pair

MARKUP = "</script><img src=x onerror=document.title='run'><!-- &amp;"


def build_results(pairs):
    lexicon = build_lexicon(pairs)
    rates = {"source": ["utilize", MARKUP, "tied", "the"], "target": ["use", MARKUP, None, None]}
    rates |= {"score": [0.99, 0.98, None, None], "is_plotted": True}
    rates |= {"f_s": [0.25, 1.0, 0.25, 0.05], "simple_editing": [5, 20, 5, 1]}
    rates |= {"f_c": [0.04, 0.0, 0.04, 0.4], "complex_editing": [1, 0, 1, 10]}
    return ReportData(
        wikis=pl.DataFrame({"role": "simple", "wiki": MARKUP}),
        lexicon=lexicon,
        methods=[
            MethodSummary(
                LEXICON, lexicon.height, lexicon.select("source", "target", "score").head(5)
            )
        ],
        attested=pl.DataFrame({"method": "lexicon", "k": 1000, "attested": 312}),
        rates=pl.DataFrame(rates | {"simple_containing": 20, "complex_containing": 25}),
        alpha=1.0,
        funnel=pl.DataFrame(
            {"unit": "Edits", "is_stage": True, "label": MARKUP, "simple": 12345, "complex": None}
        ),
        articles=pl.DataFrame(schema={"articles": pl.Int64}),
    )


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    pairs = [
        build_pair("We {utilize>use} 😀 it.", 0.99),
        build_pair(f"😀 {MARKUP} {{<b></script}}", 0.98, title=MARKUP, url="javascript:void(0)"),
        build_pair("A {word 77 more>plain} one.", 0.97, topics=900),
        *(build_pair(f"The {{word {n}>plain {n}}} is here.", 0.5 - n / 1e5) for n in range(49_997)),
    ]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_bytes(render_report(build_results(pairs)))
    return path.as_uri()


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, url):
    """The open page. It must raise no error and fetch nothing."""
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on(
        "request",
        lambda request: request.url.startswith((url, "data:")) or errors.append(request.url),
    )
    page.goto(url)
    yield page
    page.close()
    assert errors == []


def list_sources(page):
    return page.locator(".pair button").all_text_contents()


def test_it_draws_one_page_of_many_pairs(page):
    expect(page.get_by_role("status")).to_have_text("1–20 of 50,000")
    page.get_by_role("button", name="Next").click()
    assert list_sources(page) == [f"word {n}" for n in range(17, 37)]


def test_search_ranks_the_exact_phrase_first_and_confidence_filters_it(page):
    page.get_by_role("searchbox").fill(" WORD  77")
    assert list_sources(page)[:3] == ["word 77", "word 77 more", "word 770"]
    page.get_by_role("combobox").select_option("0.9")
    assert list_sources(page) == ["word 77 more"]
    page.get_by_role("searchbox").fill(".*")
    expect(page.get_by_role("status")).to_have_text("No pair matches.")


def test_columns_sort_both_ways(page):
    page.get_by_role("button", name="Topics").click()
    assert list_sources(page)[0] == "word 77 more"
    page.get_by_role("button", name="Confidence").click()
    page.get_by_role("button", name="Confidence").click()
    assert list_sources(page)[0].startswith("word 4999")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Confidence")


def test_the_keyboard_reaches_the_last_pairs_evidence(page):
    page.keyboard.type("/plain 49996")
    for _ in range(9):  # the confidence, seven headings, the pair
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".evidence p")).to_have_text(
        ["The word 49996 is here.", "The plain 49996 is here."]
    )
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_attribute("href", "https://simple.example/w?diff=7")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    expect(page.locator(".evidence")).to_have_count(0)


def test_wiki_text_stays_text(page):
    page.locator(".pair").nth(1).click()
    expect(page.locator(".evidence del")).to_have_text("<b")
    expect(page.locator(".evidence")).to_contain_text(MARKUP)
    for location in ("header", "svg", "#funnel"):
        expect(page.locator(location)).to_contain_text(MARKUP)
    expect(page.locator("img, .evidence a")).to_have_count(0)
    assert page.title() == "plainly: 50,000 simplifications"


def test_a_point_is_plotted_at_its_rates_and_searches_for_its_phrase(page):
    dot = page.locator("circle[data-source=utilize]")
    assert (dot.get_attribute("cx"), dot.get_attribute("cy")) == ("20.0", "50.0")
    dot.click()
    assert list_sources(page) == ["utilize"]


@pytest.mark.parametrize("query", ['"plain"', "“plain”,", "plain, zzz"])
def test_quotes_and_commas_are_ignored_and_an_exact_target_is_first(page, query):
    page.get_by_role("searchbox").fill(query.replace("plain", "plain 7"))
    assert list_sources(page)[:2] == ["word 7", "word 70"]


def test_the_address_keeps_the_search_the_filter_and_the_page(page, url):
    page.get_by_role("button", name="Last").click()
    page.reload()
    expect(page.get_by_role("status")).to_have_text("49,981–50,000 of 50,000")
    page.get_by_role("searchbox").fill("word 77")
    page.get_by_role("combobox").select_option("0.9")
    assert page.evaluate("location.search") == "?q=word+77&min=0.9"
    page.goto(f"{url}?q=utilize")
    page.evaluate("history.back()")
    expect(page.get_by_role("combobox")).to_have_value("0.9")
    assert list_sources(page) == ["word 77 more"]


def test_a_searched_phrase_is_marked_and_its_row_has_both_rates(page):
    rates = "f_S = 0.250 (5 of 20 topics) and f_C = 0.040 (1 of 25 topics)"
    page.get_by_role("searchbox").fill("Utilize")
    expect(page.locator("#marker")).to_have_attribute("transform", "translate(20.00 50.00)")
    expect(page.locator("#readout")).to_contain_text(rates)
    page.locator(".pair").click()
    expect(page.locator(".evidence")).to_contain_text(f"{rates}. A sample of 1:")


def test_the_plot_needs_no_mouse_and_never_leads_to_an_empty_table(page):
    page.locator("circle[data-source=the]").click()
    expect(page.locator("#readout")).to_contain_text("nothing simpler")
    expect(page.get_by_role("status")).to_have_text("1–20 of 50,000")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"):
        page.locator("#plot").press(key)
    assert list_sources(page) == ["utilize"]


def test_it_works_in_firefox(url, tmp_path):
    with launch_firefox(tmp_path) as firefox:
        firefox.open_page(f"{url}?q=%22utilize%22")
        assert firefox.read_text("#status") == "1–1 of 1"
        assert "f_S = 0.250" in firefox.read_text("#readout")
        firefox.click_element(".pair button")
        assert firefox.read_text(".evidence ins") == "use"
        firefox.click_element("circle[data-source=the]")
        assert "nothing simpler" in firefox.read_text("#readout")
        firefox.open_page(url)
        firefox.click_element("#last")
        assert firefox.evaluate("location.search") == "?page=2500"


def test_a_method_shows_how_it_did_against_the_lists(page):
    expect(page.locator(".methods article")).to_contain_text("312 of the top 1,000 are in your")


def test_nothing_overflows_a_phone(page):
    page.locator(".pair").nth(1).click()
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator(".evidence td")).to_have_attribute("colspan", "3")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_lexicon_past_the_limit_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(report_page, "MAX_REPORT_PAIRS", 2)
    html = render_report(build_results([build_pair(f"A {{word {n}>w}}.") for n in range(3)]))
    assert describe_report(html).select("pairs", "examples").rows() == [(2, 2)]
    assert b"This page holds the best 2;" in html
