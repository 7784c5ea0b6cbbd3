"""Documents for the worker's tests, and the check that every test of it ends with."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager

from es_ake import Extractor
from es_ake.cluster.transport import path
from es_ake.files import field_parts
from es_ake.worker.profiles import index_profile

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
