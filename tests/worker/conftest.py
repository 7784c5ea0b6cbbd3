import pytest

from es_ake.cluster.transport import path


@pytest.fixture
def counting_pipeline(cluster, indices):
    """An ingest pipeline that adds an item to `runs` each time that it sees a document."""
    name = indices.name()
    processors = [{"append": {"field": "runs", "value": "once"}}]
    cluster.request("PUT", path("_ingest", "pipeline", name), {"processors": processors})
    yield name
    indices.remove_all()
    cluster.request("DELETE", path("_ingest", "pipeline", name))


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
