"""The page in a real browser."""

from playwright.sync_api import expect

from es_ake import Searcher
from es_ake.cluster.mappings import marked_properties
from tests.search.enriched import document, enriched
from tests.search.thesauri import install_mesh
from tests.web.conftest import MARKUP, serving, shows, tab


def held(page, pattern):
    """Keeps the page's requests from their answers, until the function that this gives is called."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))

    def release():
        while not routes:
            page.wait_for_timeout(20)
        page.unroute(pattern)

    return release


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
    expect(page.locator("#filters a")).to_have_text(["Mars", "neural networks", "Clear all"])
    shows(page, "1 document")
    expect(page.get_by_role("link", name="Mars 1")).to_be_focused()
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
    page.locator("#hits h2 a").click()
    expect(page.locator("article .text")).to_have_text(f"😀 quartz {MARKUP}")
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
    expect(page.locator("#facets")).to_be_hidden()
    expect(page.locator("#hits h2").first).to_be_in_viewport()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 320
    page.locator("#hits h2 a").first.click()
    expect(page.locator("article")).to_be_in_viewport()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 320


def test_the_last_suggestion_is_within_reach_on_a_phone_held_sideways(cluster, indices, browser):
    index = enriched(indices, [document("t", "x", f"rye {letter * 3}") for letter in "bcdfghjk"])
    with serving(Searcher(index, cluster)) as site, tab(browser, site) as page:
        page.set_viewport_size({"width": 667, "height": 375})
        page.goto("/")
        page.get_by_role("combobox").fill("rye")
        expect(page.get_by_role("option")).to_have_count(8)
        page.keyboard.press("ArrowUp")
        expect(page.get_by_role("option").last).to_be_in_viewport(ratio=0.99)


def test_large_text_breaks_no_heading(page):
    page.goto("/?q=rover")
    shows(page, "2 documents")
    heading = page.get_by_role("heading", name="Keywords")
    lines = """(heading) => {
      for (const each of heading.parentNode.children) each.style.fontSize = "24px";
      const range = new Range();
      range.selectNodeContents(heading);
      return range.getClientRects().length;
    }"""
    assert heading.evaluate(lines) == 1


def test_reading_a_document_and_coming_back_to_the_same_place(page):
    page.set_viewport_size({"width": 1000, "height": 500})
    page.goto("/?q=harvest&page=2")
    shows(page, "20 documents")
    last = page.locator("#hits h2 a").last
    last.scroll_into_view_if_needed()
    top, title = page.evaluate("() => scrollY"), last.inner_text()
    assert top > 300
    for back in (page.go_back, page.get_by_role("link", name="Back to the results").click):
        last.click()
        expect(page.locator("article h2")).to_have_text(title)
        expect(page.locator("article .text mark")).to_have_text(["Wheat", "harvest"])
        if back != page.go_back:
            page.locator("#similar h2 a").first.click()
            expect(page.locator("article h2")).not_to_have_text(title)
        back()
        shows(page, "20 documents")
        expect(last).to_be_focused()
        assert page.evaluate("() => scrollY") == top
    page.reload()
    shows(page, "20 documents")
    assert page.evaluate("() => scrollY") == top
    page.get_by_role("link", name="Typical").click()
    expect(page.get_by_text("More frequent in these documents")).to_be_visible()
    assert "page=2" in page.url


def test_either_keyword(page):
    page.goto("/?keyword=nasa&keyword=rover")
    shows(page, "1 document")
    expect(page.locator("#filters")).to_contain_text("androver")
    page.get_by_role("link", name="Any chosen").click()
    shows(page, "4 documents")
    expect(page.locator("#filters")).to_contain_text("orrover")
    expect(page.get_by_role("link", name="Remove the filter rover (keyword)")).to_be_visible()
    page.get_by_role("link", name="wheat 21").click()
    shows(page, "24 documents")


def test_a_tree_the_language_and_a_field(cluster, indices, browser, tmp_path, monkeypatch):
    install_mesh(tmp_path, monkeypatch)
    sources = [
        document(name, "x", "k", ake_concepts=[f"mesh:{name} Neoplasms", "mesh:Neoplasms"], year=year, tongue=code)
        | {"ake_context": ["economics", "health"]}
        for name, year, code in [("Lung", 2023, "en"), ("Breast", 2024, "fr"), ("Breast", 2025, "fr")]
    ]
    index = enriched(indices, sources, properties=marked_properties({"language": "tongue"}))
    with serving(Searcher(index, cluster, facets=["year"], shown=["year"])) as site, tab(browser, site) as page:
        page.goto("/")
        expect(page.locator("#hits .about").first).to_have_text("economics, health")
        for name, count in [
            ("Neoplasms 3", "3 documents"),
            ("Lung Neoplasms 1", "1 document"),
            ("Neoplasms 3", "3 documents"),
            ("French 2", "2 documents"),
            ("2024 1", "1 document"),
            ("2025 1", "2 documents"),
        ]:
            page.get_by_role("link", name=name, exact=True).click()
            shows(page, count)
        page.locator("#hits h2 a").first.click()
        expect(page.locator("article dt")).to_have_text(["year"])


def test_typed_text_and_the_search_already_made_are_kept(page):
    box = page.get_by_role("combobox")
    page.goto("/?q=rover")
    shows(page, "2 documents")
    box.fill("rover nas")
    page.get_by_role("option", name="NASA").click()
    shows(page, "1 document")
    expect(box).to_have_value("rover")
    box.fill("")
    shows(page, "3 documents")
    box.fill("zz")
    page.get_by_role("link", name="budget 1").click()
    shows(page, "1 document")
    expect(box).to_have_value("zz")
    assert "q=" not in page.url


def test_down_is_never_lost(page):
    page.goto("/")
    shows(page, "26 documents")
    release = held(page, "**/api/suggest?*")
    page.keyboard.type("/neu")
    page.keyboard.press("ArrowDown")
    release()
    expect(page.get_by_role("option", selected=True)).to_have_text("neural networks2")
    page.keyboard.press("Escape")
    expect(page.get_by_role("option")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_have_text("neural networks2")


def test_a_second_enter_removes_no_other_filter(page):
    page.goto("/?keyword=rover&context=computer_science&typical=1")
    shows(page, "2 documents")
    section = page.get_by_role("region", name="Keywords")
    section.get_by_role("link", name="neural networks 2").press("Enter")
    expect(section).to_be_focused()
    expect(section).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#filters a[data-kind]")).to_have_count(3)


def test_the_closest_documents_are_said_to_be(page):
    page.goto("/?q=prunnig+trees")
    shows(page, "2 documents")
    expect(page.locator("#explanation")).to_contain_text("“pruning trees”. No document has every word.")


def test_a_slow_answer_hides_the_last_one(page):
    page.goto("/?q=rover")
    shows(page, "2 documents")
    release = held(page, "**/api/search?*")
    page.keyboard.type("/harvest\n")
    expect(page.get_by_role("status")).to_have_text("Searching…")
    expect(page.locator("#hits li, #facets a")).to_have_count(0)
    release()
    shows(page, "20 documents")


def test_a_proxys_own_page_is_named_and_outlasted(page):
    page.route("**/api/*", lambda route: route.fulfill(content_type="text/html", body="<h1>Sign in</h1>"))
    page.goto("/")
    expect(page.get_by_role("alert")).to_contain_text("such as a proxy")
    page.unroute("**/api/*")
    shows(page, "26 documents")


def test_the_page_follows_an_index_through_its_life(cluster, indices, browser):
    index = enriched(indices, [], shards=1)
    with serving(Searcher(index, cluster)) as site, tab(browser, site) as page:
        alert = page.get_by_role("alert")
        page.goto("/")
        expect(alert).to_contain_text("has no documents yet")
        indices.put(index, [{"text": "Rye"}])
        expect(page.locator("#explanation")).to_contain_text("no keywords yet")
        indices.put(index, [document("Old", "Rye", "rye")])
        expect(page.get_by_role("link", name="rye 1")).to_be_visible()
        cluster.request("DELETE", f"/{index}")
        page.get_by_role("link", name="rye 1").click()
        expect(alert).to_contain_text("does not exist any more")
        expect(page.locator("#facets a")).to_have_count(0)
        indices.create(
            [{"headline": "New", "tags": ["rye"]}],
            name=f"{index}-2",
            aliases={index: {}},
            shards=1,
            mappings={"properties": {"tags": {"type": "keyword"}}},
        )
        expect(alert).to_contain_text("es-ake enrich")
        cluster.request("PUT", f"/{index}/_mapping", {"properties": marked_properties({"keywords": "tags"})})
        expect(page.locator("#hits h2")).to_have_text(["New"])


def test_a_topic_includes_its_narrower_ones(page):
    page.goto("/?topic=space")
    shows(page, "2 documents")
    expect(page.get_by_role("link", name="Space 2")).to_have_attribute("aria-current", "true")
    page.get_by_role("list", name="Topics").get_by_role("link", name="Mars").click()
    shows(page, "1 document")
    page.get_by_role("link", name="Clear all").click()
    expect(page.get_by_role("link", name=f"{MARKUP} 1")).to_have_count(3)
