import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from es_ake import Searcher
from es_ake.web.server import PageServer
from tests.search.enriched import SCIENCE, enriched
from tests.server import Indices

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(cluster):
    """A running page, with one document whose every field is markup."""
    indices = Indices(cluster)
    escaped = "😀 quartz &lt;img src=x onerror=alert(1)&gt;"
    awkward = {"title": escaped, "text": escaped, "ake_keywords": [MARKUP], "ake_context": [MARKUP]}
    awkward |= {"ake_topics": [MARKUP], "ake_all_topics": [MARKUP]}
    with serving(Searcher(enriched(indices, [*SCIENCE, awkward]), cluster), names=["Search.example"]) as server:
        yield server
    indices.remove_all()


@contextmanager
def serving(searcher, **options):
    with PageServer(searcher, **options) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("No chromium on PATH.")
    # Long enough for the page to try again, on a busy machine.
    expect.set_options(timeout=15_000)
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@contextmanager
def tab(browser, site):
    """A tab in which any script error, policy violation or request to another site fails the test."""
    page = browser.new_page(base_url=site.url)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
    try:
        yield page
    finally:
        page.close()
    assert not faults


@pytest.fixture
def page(site, browser):
    with tab(browser, site) as opened:
        yield opened


def shows(page, count):
    expect(page.get_by_role("status")).to_have_text(count)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
