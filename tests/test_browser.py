"""The server's page and the HTML report, in headless Chromium."""

import csv
import shutil
from urllib.parse import quote

import pytest
from serving import serving
from starlette.applications import Starlette
from starlette.routing import Mount

from cznlg.evaluation import html_report
from cznlg.serving.app import create_app

MARKUP = '<img src=x onerror=alert(1)>"></textarea><script>alert(2)</script>{{7*7}}'
LONG = "inform(name='Modrá Hvězda',area='Karlovy Vary',price_range=cheap,parking=no,near=nádraží)"


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that may open no dialog, break no policy, and load nothing from elsewhere."""
    page, faults = browser.new_page(), []
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    own = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def url(generator):
    """Under a path, as behind a proxy, so that an absolute link would fail."""
    with serving(Starlette(routes=[Mount("/nlg", create_app(generator))])) as client:
        yield f"{client.url}/nlg/"


def submit(page, url, mr):
    page.goto(url)
    page.wait_for_selector("#mr:focus")
    page.keyboard.insert_text(mr)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_the_page_shows_texts_mentions_forms_and_flags_by_keyboard_alone(page, url, generator):
    mr = "inform(name=Aurora,area='Karlovy Vary')"
    submit(page, url, mr)
    texts = page.locator(".result .text").all_inner_texts()
    assert texts[0] == generator.generate(mr).text and len({*texts}) == len(texts) > 1
    best = page.locator(".result").first
    mark = best.locator("mark[data-label=area]")
    assert mark.inner_text() == "Karlových Varech"
    colour = "each => getComputedStyle(each).backgroundColor"
    assert mark.evaluate(colour) != best.locator("mark[data-label=name]").evaluate(colour)
    form = best.locator(".forms div", has_text="Karlovy Vary").inner_text()
    assert "locative" in form and "“v”" in form
    flags = best.locator("tbody tr", has_text="area=").locator("td")
    assert (flags.first.inner_text(), flags.last.inner_text()) == ("1", "2")
    assert flags.first.evaluate(colour) != flags.last.evaluate(colour)

    page.wait_for_selector("#mr:focus")
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    assert page.locator(".result").nth(1).locator(".matrix").is_visible()


def test_every_example_on_the_page_gives_a_good_text(page, url):
    page.goto(url)
    links = page.locator(".help a").evaluate_all("links => links.map(link => link.href)")
    assert len(links) == 3
    for link in links:
        page.goto(link)
        assert page.locator("h2").first.inner_text() == "Best text"


def test_markup_in_a_value_or_an_error_stays_text_on_the_page(page, url):
    mr = f"inform(name='{MARKUP}',area=Zlín)"
    submit(page, url, mr)
    assert MARKUP in page.locator(".text").first.inner_text()
    assert page.input_value("#mr") == mr and page.locator("img, script").count() == 0
    submit(page, url, MARKUP)
    assert MARKUP in page.get_by_role("alert").inner_text()
    assert page.locator("img, script").count() == 0


def test_names_with_opposite_facts_are_each_explained(page, url):
    submit(page, url, "inform(name=Duha,parking=yes,name=Orion,parking=no)")
    assert page.locator("[open] mark[data-label=name]").all_inner_texts() == ["Duha", "Orion"]


def test_the_page_fits_a_narrow_screen(page, url):
    page.set_viewport_size({"width": 320, "height": 640})
    for mr in (LONG, f"inform(name={'W' * 80},area=Zlín)"):
        page.goto(f"{url}?mr={quote(mr)}")
        assert page.locator(".matrix").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_api_documentation_works_with_no_outside_assets(page, url):
    page.goto(url)
    page.click("text=API")
    page.click("text=/generate")
    page.click("text=Execute")
    assert "Zlíně" in page.locator(".live-responses-table").inner_text()


@pytest.fixture
def corpus(tmp_path):
    rows = [
        ("mr", "text"),
        ("inform(name=Ananta,area=Karlín)", "Ananta je v Karlíně."),
        (f"inform(name='{MARKUP}',area=Karlín)", f"{MARKUP} má 30 míst."),
        ("inform(name=Ananta)", "Zkuste Anantu."),
    ]
    with (path := tmp_path / "texts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_the_report_marks_mentions_and_faults_and_keeps_markup_as_text(page, run, corpus):
    report = corpus.with_name("report.html")
    plain = run("check-slots", corpus, "--lang", "cs")
    assert run("check-slots", corpus, "--lang", "cs", "--html", report) == plain
    page.goto(report.as_uri())
    row = page.locator("#faulty #row-2")
    assert row.locator("mark.said").inner_text() == MARKUP
    assert row.locator("mark.added").inner_text() == "30"
    assert "missing area=Karlín" in row.locator(".findings").inner_text()
    assert page.locator("img, script").count() == 0
    page.click("#clean summary")
    assert page.locator("#row-1 mark").all_text_contents() == ["Ananta", "Karlíně"]


def test_the_report_says_when_it_leaves_out_clean_rows(run, corpus, monkeypatch):
    monkeypatch.setattr(html_report, "MAX_CLEAN_ROWS", 1)
    run("check-slots", corpus, "--lang", "cs", "--html", report := corpus.with_name("r.html"))
    assert "the first 1 of 2" in report.read_text("utf-8")


def test_the_report_never_overwrites_a_corpus(run, corpus):
    before = corpus.read_bytes()
    status, _, error = run("check-slots", corpus, "--lang", "cs", "--html", corpus)
    assert status == 2 and "would overwrite" in error and corpus.read_bytes() == before
