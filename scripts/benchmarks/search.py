"""What `facets` and the search page add to the server's own time, on generated documents with ready keywords.

    python -m scripts.benchmarks.search URL [--documents 1000000]

The server's time is the `took` of its replies. Its request cache is off, and every run asks something new.
The index is deleted afterwards.
"""

import argparse
import re
import shutil
import statistics
import sys
import threading
import time
import uuid
from collections import Counter
from itertools import chain
from urllib.parse import urlencode
from urllib.request import urlopen

import msgspec
import numpy as np
from playwright.sync_api import sync_playwright

from es_ake import Query, Searcher
from es_ake.cluster.connection.settings import ClusterSettings
from es_ake.cluster.connection.transport import Cluster, path
from es_ake.cluster.mappings import marked_properties
from es_ake.web.server import PageServer
from scripts.benchmarks.report import print_table

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aeou"]
WORDS = [a + b + c for c in SYLLABLES[:20] for b in SYLLABLES for a in SYLLABLES]
VALUES = 1_000_000
CONTEXTS = ["agriculture", "health", "computer_science", "economics"]
BATCH = 5000
RUNS = 15

# Follows a link as a click does, and answers in milliseconds once the new results and facets are laid out.
CLICK = """(state) => new Promise((done) => {
  const start = performance.now();
  const watcher = new MutationObserver(() => {
    if (document.body.ariaBusy !== "false") return;
    watcher.disconnect();
    document.body.getBoundingClientRect();
    done(performance.now() - start);
  });
  watcher.observe(document.body, { attributes: true });
  const link = document.querySelector(".facet a");
  link.setAttribute("href", `?${state}`);
  link.click();
})"""


class TimedCluster(Cluster):
    """Adds up the server's own milliseconds, for each thread, as the page's two requests overlap."""

    def __init__(self, url):
        super().__init__(ClusterSettings().updated({"url": url}))
        self.took = Counter()

    def send(self, method, target, body=None, **params):
        if "filter_path" in params:
            params["filter_path"] += ",took"
        reply = super().send(method, target, body, **params)
        if found := re.match(rb'\{"took":(\d+)', reply):
            self.took[threading.get_ident()] += int(found[1])
        return reply


def keyword(rank):
    return f"{WORDS[rank % len(WORDS)]} {WORDS[rank // len(WORDS)]}"


def long_tailed(generator, distinct, shape):
    """Ranks that follow Zipf's law."""
    return (10 * (distinct / 10) ** generator.random(shape) - 10).astype(int).tolist()


def fill(cluster, index, documents, shards):
    names = {"keywords": "ake_keywords", "labels": "ake_labels", "context": "ake_context", "hash": "ake_hash"}
    properties = marked_properties(names) | {"title": {"type": "text"}, "text": {"type": "text"}}
    settings = {"number_of_shards": shards, "number_of_replicas": 0, "refresh_interval": -1}
    settings["requests.cache.enable"] = False
    cluster.request("PUT", path(index), {"settings": settings, "mappings": {"properties": properties}})
    generator = np.random.default_rng(0)
    for start in range(0, documents, BATCH):
        size, lines = min(BATCH, documents - start), []
        texts, lists = long_tailed(generator, len(WORDS), (size, 66)), long_tailed(generator, VALUES, (size, 10))
        for text, ranks in zip(texts, lists, strict=True):
            words, values = [WORDS[rank] for rank in text], [keyword(rank) for rank in dict.fromkeys(ranks)]
            source = {"title": " ".join(words[:6]), "text": " ".join(words[6:]), "ake_context": CONTEXTS[text[0] % 4]}
            source["ake_hash"] = f"1:{generator.bytes(10).hex()}"
            lines += {"index": {}}, {**source, "ake_keywords": values, "ake_labels": values}
        body = msgspec.json.Encoder().encode_lines(lines)
        if cluster.request("POST", path(index, "_bulk"), body, filter_path="errors")["errors"]:
            sys.exit("The server refused some documents.")
    cluster.request("POST", path(index, "_refresh"))


def timed(name, cluster, action):
    """A row of medians. An action that times itself returns its milliseconds."""
    rows = []
    for run in range(-3, RUNS):
        cluster.took.clear()
        start, cpu = time.perf_counter(), time.process_time()
        own = action(run + 3)
        whole = own if isinstance(own, int | float) else 1000 * (time.perf_counter() - start)
        server = max(cluster.took.values(), default=0)
        rows.append((whole, server, whole - server, 1000 * (time.process_time() - cpu)))
    medians = (round(statistics.median(column)) for column in zip(*rows[3:], strict=True))
    return name, *medians, round(max(row[2] for row in rows[3:]))


def measure_api(cluster, index):
    searcher = Searcher(index, cluster)
    plain = {"size": 0, "aggs": {"values": {"terms": {"field": "ake_keywords", "size": 20}}}}
    yield timed("A bare `terms` aggregation, whole index", cluster, lambda _: cluster.search(index, plain))
    yield timed("`facets`, whole index, new `Searcher`", cluster, lambda _: Searcher(index, cluster).facets())
    yield timed("`facets`, a word", cluster, lambda run: searcher.facets(WORDS[100 + run]))
    yield timed(
        "`facets`, a word, new `Searcher`", cluster, lambda run: Searcher(index, cluster).facets(WORDS[150 + run])
    )
    yield timed("`facets`, a keyword filter", cluster, lambda run: searcher.facets(Query(keywords=[keyword(50 + run)])))
    yield timed("`facets --typical`, a word", cluster, lambda run: searcher.typical(WORDS[2000 + run]))
    yield timed("`facets --prefix`, two letters", cluster, lambda run: searcher.suggest(SYLLABLES[run]))
    yield timed("`search`, a word", cluster, lambda run: searcher.search(WORDS[200 + run]))
    yield timed("`search`, no query", cluster, lambda run: searcher.search(page=1 + run))
    yield timed("`facets --prefix`, four letters", cluster, lambda run: searcher.suggest(WORDS[run][:4]))
    ids = [hit.id for hit in searcher.search(size=2 * RUNS).hits]
    yield timed("`similar`", cluster, lambda run: searcher.similar(ids[run]))


def measure_page(cluster, index):
    with PageServer(Searcher(index, cluster)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("search", "facets"):
            url = f"{server.url}api/{name}?q="
            yield timed(f"Page, /api/{name}", cluster, lambda run, url=url: urlopen(url + WORDS[300 + run]).read())
        if chromium := shutil.which("chromium"):
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
                page.goto(server.url)
                page.wait_for_selector(".facet a")
                states = [urlencode({"keyword": keyword(rank)}) for rank in range(100, 200)]
                yield timed("Page in Chromium, click to layout", cluster, lambda run: page.evaluate(CLICK, states[run]))
        server.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--shards", type=int, default=3)
    options = parser.parse_args()
    cluster = TimedCluster(options.url)
    index = f"search-benchmark-{uuid.uuid4().hex[:8]}"
    try:
        fill(cluster, index, options.documents, options.shards)
        print(f"{options.documents:,} documents, {options.shards} shards; medians of {RUNS} runs, in ms.\n")
        header = ["Request", "Whole", "Server", "Added", "Python's CPU", "Added, at worst"]
        print_table(header, chain(measure_api(cluster, index), measure_page(cluster, index)))
    finally:
        cluster.request("DELETE", path(index), ignore_unavailable=True)


if __name__ == "__main__":
    main()
