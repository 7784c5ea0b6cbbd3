import subprocess
import uuid
from pathlib import Path

import pytest

from es_ake.cluster.connection.errors import ResponseError
from es_ake.cluster.connection.transport import path


@pytest.fixture
def counting_pipeline(cluster, indices):
    """An ingest pipeline that adds an item to `runs` each time that it sees a document."""
    name = indices.name()
    processors = [{"append": {"field": "runs", "value": "once"}}]
    cluster.request("PUT", path("_ingest", "pipeline", name), {"processors": processors})
    yield name
    indices.remove_all()
    cluster.request("DELETE", path("_ingest", "pipeline", name))


class Snapshots:
    def __init__(self, cluster, repository):
        self._cluster, self._repository, self._taken = cluster, repository, 0

    def take(self, index):
        self._taken += 1
        body = {"indices": index, "include_global_state": False}
        self._cluster.request("PUT", self._last(), body, wait_for_completion=True)

    def restore(self, index):
        self._cluster.request("POST", path(index, "_close"))
        self._cluster.request("POST", self._last("_restore"), {"indices": index}, wait_for_completion=True)

    def _last(self, *more):
        return path("_snapshot", self._repository, f"s{self._taken}", *more)


@pytest.fixture
def snapshots(cluster, indices):
    name = indices.name()
    try:
        cluster.request("PUT", path("_snapshot", name), {"type": "fs", "settings": {"location": name}})
    except ResponseError:
        pytest.skip("The server has no path.repo.")
    yield Snapshots(cluster, name)
    cluster.request("DELETE", path("_snapshot", name))


@pytest.fixture(scope="module")
def own_servers(server_url):
    """Runs scripts/server for nodes of a module's own, since the shared one must stay up."""
    script, name, started = Path(__file__).parents[2] / "scripts/server", f"test-{uuid.uuid4().hex[:8]}", set()

    def run(action, *options, nodes=1, node=None):
        chosen = (f"--name={name}-{node}",) if node else (f"--name={name}", f"--nodes={nodes}")
        started.add(chosen)
        command = [script, action, *chosen, "--java-options=-XX:TieredStopAtLevel=1", *options]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode == 3:
            pytest.skip("No OpenSearch can be started here.")
        done.check_returncode()
        return done.stdout.split()

    yield run
    for chosen in started:
        subprocess.run([script, "stop", *chosen], check=True)


@pytest.fixture
def data_stream(cluster, indices):
    """Makes a data stream, with the given mappings in its template."""
    name = indices.name()

    def make(**mappings):
        template = {"settings": {"number_of_replicas": 0}, "mappings": mappings}
        body = {"index_patterns": [name], "data_stream": {}, "template": template}
        cluster.request("PUT", path("_index_template", name), body)
        return name

    yield make
    indices.remove_all()
    cluster.request("DELETE", path("_index_template", name))
