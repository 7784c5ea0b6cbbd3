"""The page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.conftest import MARKUP

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="No chromium on PATH.")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(site, browser):
    """A tab in which any script error, policy violation or request to another site fails the test."""
    page = browser.new_page(base_url=site.url)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def shows(page, count):
    expect(page.get_by_role("status")).to_have_text(count)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def test_facets_narrow_and_the_url_holds_the_state(page):
    page.goto("/")
    page.get_by_role("link", name="NASA 3").click()
    shows(page, "3 documents")
    page.get_by_role("link", name="computer science 1").click()
    shows(page, "1 document")
    page.reload()
    shows(page, "1 document")
    expect(page.locator("mark")).to_have_text(["NASA"])
    page.go_back()
    shows(page, "3 documents")
    page.get_by_role("link", name="Remove the filter NASA").click()
    shows(page, "26 documents")


def test_paging(page):
    page.goto("/?q=harvest")
    shows(page, "20 documents")
    first = page.locator("#hits h2").all_inner_texts()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="Previous")).to_be_visible()
    assert page.url.endswith("?q=harvest&page=2")
    assert len({*first, *page.locator("#hits h2").all_inner_texts()}) == 20


def test_by_keyboard_alone(page):
    page.goto("/")
    shows(page, "26 documents")
    page.keyboard.type("/neu")
    expect(page.get_by_role("option")).to_have_text(["neural networks2"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    shows(page, "2 documents")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#filters a")).to_have_text(["neural networks", "computer science", "Clear all"])
    shows(page, "2 documents")
    expect(page.get_by_role("link", name="computer science 2")).to_be_focused()
    page.keyboard.type("/mars\n")
    shows(page, "1 document")


def test_typed_filters_typical_keywords_and_concepts(page):
    page.goto("/?keyword=Rovers")
    expect(page.locator("#facet-keyword [aria-current]")).to_have_text("rover 2")
    page.get_by_role("link", name="Typical").click()
    expect(page.locator("#facet-keyword a")).to_have_text(["neural networks 2"])
    page.goto("/?concept=cso:machine+learning")
    page.locator("#facet-concept").get_by_text("decision trees").click()
    expect(page.locator("#hits h2")).to_have_text(["Boosting"])


def test_markup_in_documents_and_queries_stays_text(page):
    page.goto(f"/?q=quartz&keyword={MARKUP}")
    shows(page, "1 document")
    expect(page.locator("#hits h2")).to_have_text(f"😀 quartz {MARKUP}")
    expect(page.locator("#hits h2 mark").first).to_have_text("quartz")
    expect(page.locator("#filters a")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(1)


def test_dead_ends_say_so(page):
    page.goto("/?q=zzz")
    expect(page.get_by_role("alert")).to_contain_text("Nothing found")
    page.goto("/?page=5000")
    expect(page.get_by_role("alert")).to_contain_text("Narrow the search")


def test_on_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/")
    shows(page, "26 documents")
    expect(page.locator("#facets")).to_be_hidden()
    page.get_by_text("Refine").click()
    page.get_by_role("link", name="wheat 21").click()
    shows(page, "21 documents")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 320


def test_a_topic_includes_its_narrower_ones(page):
    page.goto("/?topic=space")
    shows(page, "2 documents")
    expect(page.get_by_role("link", name="Space 2")).to_have_attribute("aria-current", "true")
    page.get_by_role("list", name="Topics").get_by_role("link", name="Mars").click()
    shows(page, "1 document")
    page.get_by_role("link", name="Clear all").click()
    expect(page.get_by_role("link", name=f"{MARKUP} 1")).to_have_count(3)
