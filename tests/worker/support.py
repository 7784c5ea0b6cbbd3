"""Documents for the worker's tests, and the check that every test of it ends with."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from es_ake import Extractor, RefusedError, enrich, watch
from es_ake.cluster.connection.transport import path
from es_ake.files import field_parts
from es_ake.worker.planning.profiles import index_profile
from es_ake.worker.report import Monitor

KINDS = "solar coastal neural fiscal marine urban thermal genetic digital rural acoustic medical".split()
THINGS = "panel erosion network policy habitat transport storage marker archive clinic sensor tariff".split()
VERBS = "affects replaces supports limits follows precedes improves delays".split()


def sentence(seed):
    pick = random.Random(seed).choice
    phrases = [f"{pick(KINDS)} {pick(THINGS)}" for _ in range(3)]
    return f"The {phrases[0]} {pick(VERBS)} the {phrases[1]} in site {seed}, and {pick(VERBS)} a {phrases[2]}."


def documents(count, start=0):
    return {str(n): {"text": sentence(n), "n": n} for n in range(start, start + count)}


def owners_part(source):
    return {name: value for name, value in source.items() if not name.startswith("ake_")}


def wrong_documents(indices, index, fields=("text",), **settings):
    """The documents whose keywords are not those of their text, each with what it has and what it should have."""
    sources = indices.sources(index)
    extractor = Extractor(profile=index_profile(indices.cluster, index), **settings)
    texts = [field_parts(source, fields) for source in sources.values()]
    compared = [
        (key, source.get("ake_keywords"), [keyword.value for keyword in result.keywords] if parts else None)
        for (key, source), parts, result in zip(sources.items(), texts, extractor.extract_many(texts), strict=True)
    ]
    return [(key, found, expected) for key, found, expected in compared if found != expected]


def owners_parts(indices, index):
    return {key: owners_part(source) for key, source in indices.sources(index).items()}


def settings_of(cluster, index):
    return cluster.request("GET", path(index, "_settings"), flat_settings=True)[index]["settings"]


def refused(cluster, indices, index, message, **settings):
    before = indices.hits(index), cluster.request("GET", path(index))
    with pytest.raises(RefusedError, match=message):
        enrich(cluster, index, ["text"], **settings)
    assert (indices.hits(index), cluster.request("GET", path(index))) == before


def pretend_engine(monkeypatch, version):
    for module in ("extractor", "worker.planning.jobs", "worker.commands.status"):
        monkeypatch.setattr(f"es_ake.{module}.RESULTS_VERSION", version)


def stored_bytes(cluster, index, key):
    return cluster.send("GET", path(index, "_source", key))


def matches(indices, index, query):
    return sorted(indices.hits(index, query=query))


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


@contextmanager
def watching(cluster, index, fields=(), **settings):
    stop, monitor = threading.Event(), Monitor()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(watch, cluster, index, fields, stop=stop, monitor=monitor, interval=0.05, **settings)
        try:
            eventually(lambda: monitor.caught_up_at or running.done())
            yield monitor
        finally:
            stop.set()
            running.result()


@contextmanager
def slow_deletion(cluster, target, query):
    """A delete-by-query that has done its first document and waits. Call what this yields to let it end."""
    options = {"scroll_size": 1, "requests_per_second": 0.001, "wait_for_completion": False, "conflicts": "proceed"}
    task = cluster.request("POST", path(target, "_delete_by_query"), {"query": query}, **options)["task"]

    def finish():
        if not cluster.request("GET", path("_tasks", task))["completed"]:
            cluster.request("POST", path("_delete_by_query", task, "_rethrottle"), requests_per_second=-1)
        return cluster.request("GET", path("_tasks", task), wait_for_completion=True)["response"]

    try:
        eventually(lambda: cluster.request("GET", path("_tasks", task))["task"]["status"]["deleted"])
        yield finish
    finally:
        finish()


@contextmanager
def command(url, *arguments, **variables):
    """`es-ake` in a process group of its own, killed on the way out if it still runs."""
    process = subprocess.Popen(
        [sys.executable, "-m", "es_ake", *map(str, arguments)],
        env={**os.environ, "ES_AKE_URL": url, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def last_line(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return json.loads(out.splitlines()[-1])
