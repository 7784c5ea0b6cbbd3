import pytest

from es_ake.cluster.connection.errors import ResponseError
from es_ake.cluster.connection.transport import path


@pytest.fixture
def counting_pipeline(cluster, indices, needs):
    """An ingest pipeline that adds an item to `runs` each time that it sees a document."""
    needs("ingest-common")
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


@pytest.fixture
def data_stream(cluster, indices, needs):
    """Makes a data stream, with the given mappings in its template."""
    needs("data-streams")
    name = indices.name()

    def make(**mappings):
        template = {"settings": {"number_of_replicas": 0}, "mappings": mappings}
        body = {"index_patterns": [name], "data_stream": {}, "template": template}
        cluster.request("PUT", path("_index_template", name), body)
        return name

    yield make
    indices.remove_all()
    cluster.request("DELETE", path("_index_template", name))
