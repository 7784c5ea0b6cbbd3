"""Fixtures for tests against a real server, named by ES_AKE_TEST_URL. `scripts/test` starts one."""

import os
import re
import subprocess
import uuid
from pathlib import Path

import msgspec
import pytest

from es_ake.cluster.connection.transport import connect, path
from tests.proxy import Proxy


def pytest_collection_modifyitems(items):
    for item in items:
        if "server_url" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.server)


@pytest.fixture(scope="session")
def server_url():
    if url := os.environ.get("ES_AKE_TEST_URL"):
        return url
    message = "No server to test against: run scripts/test, or set ES_AKE_TEST_URL."
    return pytest.fail(message, pytrace=False) if os.environ.get("CI") else pytest.skip(message)


@pytest.fixture(scope="session")
def cluster(server_url):
    return connect(server_url)


class Indices:
    """Makes indices under a name of their own, so that a shared server's other indices are safe."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.prefix = f"aketest-{uuid.uuid4().hex[:10]}"

    def name(self, suffix=None):
        return f"{self.prefix}-{suffix or uuid.uuid4().hex[:6]}"

    def create(self, documents=(), *, name=None, shards=1, settings=None, **body):
        """A refreshed index of `documents`: a list, whose ids are "0", "1" and so on, or a dict by id."""
        name = name or self.name()
        settings = {"number_of_shards": shards, "number_of_replicas": 0, **(settings or {})}
        self.cluster.request("PUT", path(name), {"settings": settings, **body})
        self.put(name, documents)
        return name

    def put(self, index, documents, action="index", **metadata):
        """Write documents, each a dict or the exact bytes of one."""
        pairs = documents.items() if isinstance(documents, dict) else enumerate(documents)
        lines = []
        for key, source in pairs:
            lines += [{action: {"_id": str(key), **metadata}}, msgspec.Raw(source) if type(source) is bytes else source]
        if lines:
            body = msgspec.json.Encoder().encode_lines(lines)
            reply = self.cluster.request("POST", path(index, "_bulk"), body, refresh=True)
            assert not reply["errors"], reply

    def hits(self, index, **body):
        """Every hit by id, after a refresh."""
        self.cluster.request("POST", path(index, "_refresh"))
        reply = self.cluster.search(index, {"size": 10_000, "version": True, "seq_no_primary_term": True, **body})
        return {hit["_id"]: hit for hit in reply["hits"]["hits"]}

    def sources(self, index, **body):
        return {key: hit["_source"] for key, hit in self.hits(index, **body).items()}

    def remove_all(self):
        found = self.cluster.request("GET", path("_resolve", "index", f"{self.prefix}*"), expand_wildcards="all")
        for stream in found["data_streams"]:
            self.cluster.request("DELETE", path("_data_stream", stream["name"]))
        for index in found["indices"]:
            self.cluster.request("DELETE", path(index["name"]), ignore_unavailable=True)


@pytest.fixture
def indices(cluster):
    made = Indices(cluster)
    yield made
    made.remove_all()


@pytest.fixture(scope="module")
def own_servers(server_url):
    """Runs scripts/server for nodes of a module's own, since the shared one must stay up."""
    script, name, started = Path(__file__).parents[1] / "scripts/server", f"test-{uuid.uuid4().hex[:8]}", set()

    def run(action, *options, nodes=1, node=None):
        chosen = (f"--name={name}-{node}",) if node else (f"--name={name}", f"--nodes={nodes}")
        started.add(chosen)
        same_kind = re.findall(r"--(?:engine|version)[= ]\S+", os.environ.get("ES_AKE_TEST_SERVER", ""))
        options = (*" ".join(same_kind).split(), *options)
        command = [script, action, *chosen, "--java-options=-XX:TieredStopAtLevel=1", *options]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode == 3:
            pytest.skip("No such server can be started here.")
        done.check_returncode()
        return done.stdout.split()

    yield run
    for chosen in started:
        subprocess.run([script, "stop", *chosen], check=True)


@pytest.fixture
def proxy(server_url):
    with Proxy(server_url) as running:
        yield running


@pytest.fixture(scope="session")
def modules(cluster):
    """The names of the server's modules and plugins."""
    node = next(iter(cluster.request("GET", "/_nodes/plugins")["nodes"].values()))
    names = {each["name"].removeprefix("opensearch-") for each in node["modules"] + node["plugins"]}
    return names | {"data-streams"} if cluster.is_opensearch else names


@pytest.fixture(scope="session")
def needs(modules):
    """Skips a test on a distribution that lacks a module."""
    return lambda name: name in modules or pytest.skip(f"This distribution lacks the module {name}.")


@pytest.fixture
def opensearch_only(cluster):
    if not cluster.is_opensearch:
        pytest.skip("This feature is OpenSearch's.")
