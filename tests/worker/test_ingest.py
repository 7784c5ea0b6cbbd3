import copy
import json
import uuid
from datetime import date

import numpy as np
import pytest
from opensearchpy import OpenSearch, helpers

from es_ake import RefusedError, enrich, enrich_actions
from es_ake.cluster.connection.transport import path
from es_ake.cluster.mappings import marked_properties
from es_ake.files import RecordReader
from es_ake.worker.commands.create import create_index
from es_ake.worker.commands.load import load
from es_ake.worker.planning.profiles import index_profile
from es_ake.worker.settings import OutputSettings
from tests.proxy import RESET
from tests.worker.support import documents, owners_part, sentence, stored_bytes, wrong_documents

TEXT = ["text"]


@pytest.fixture
def records(tmp_path):
    def read(lines):
        file = tmp_path / "documents.jsonl"
        file.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        return RecordReader([file])

    return read


@pytest.fixture
def client(server_url):
    with OpenSearch(server_url) as opened:
        yield opened


def test_load_keeps_numbers_as_spelt_and_names_bad_records(cluster, indices, records, caplog):
    index, exact = indices.name(), '{"id": "a/1", "price": 1.10}'
    report = load(cluster, index, records([exact, "{oops", {"id": 2, "price": "dear"}, {"price": 1}]), id_field="id")
    assert (report.read, report.written, report.failed) == (4, 1, 3)
    assert stored_bytes(cluster, index, "a/1") == exact.encode()
    assert all(f"line {number}" in caplog.text for number in (2, 3, 4))


@pytest.mark.parametrize("fields", [(), TEXT])
def test_a_record_with_nan_fails_alone(cluster, indices, records, fields):
    lines = ['{"_id": "a", "text": "Solar panels", "n": NaN}', '{"text": "Tides", "n": NaN}', {"text": "Wind farms"}]
    report = load(cluster, indices.name(), records(lines), fields)
    assert (report.written, report.failed) == (1, 2)


def test_a_lost_reply_loads_nothing_twice(indices, proxy, records):
    index = indices.name()
    proxy.once(lambda request: request.writes_documents, lambda request: request.forward() and RESET)
    load(proxy.url, index, records(documents(5).values()))
    assert len(indices.hits(index)) == 5


@pytest.mark.parametrize("settings", [{"id_field": "nope"}, {"fields": ["txet"]}, {"fields": TEXT, "method": "nope"}])
def test_a_refused_load_makes_no_index(cluster, indices, records, settings):
    index = indices.name()
    with pytest.raises(RefusedError):
        load(cluster, index, records(documents(2).values()), **settings)
    assert cluster.find(path(index)) is None


@pytest.mark.parametrize("lines", [[{"text": "Tides"}] * 2600, ['"Tides"']], ids=["many records", "bare text"])
def test_a_field_that_the_first_records_lack_is_refused_before_any_is_loaded(cluster, indices, records, lines):
    index = indices.name()
    with pytest.raises(RefusedError, match="Did you mean 'text'"):
        load(cluster, index, records(lines), ["texts"])
    assert cluster.find(path(index)) is None


@pytest.mark.parametrize(("first", "has_profile"), [(10, False), (100, True)])
def test_enrich_rewrites_nothing_after_loading_with_fields(cluster, indices, records, first, has_profile):
    index = indices.name()
    load(cluster, index, records(documents(first).values()), TEXT, id_field="n", top=4)
    load(cluster, index, records(documents(100, start=first).values()), TEXT, id_field="n")
    assert enrich(cluster, index).written == 0
    assert not wrong_documents(indices, index, top=4)
    assert (index_profile(cluster, index) is not None) == has_profile


def test_several_processes_load_the_same_keywords_and_the_last_record_of_an_id_wins(
    cluster, indices, records, monkeypatch
):
    monkeypatch.setattr("es_ake.worker.execution.ingest.BATCH_DOCUMENTS", 20)
    index, lines = indices.name(), [{"text": sentence(n), "n": n % 70} for n in range(210)]
    assert load(cluster, index, records(lines), TEXT, id_field="n", workers=2).written == 210
    assert [owners_part(indices.sources(index)[key]) for key in ("0", "69")] == [lines[140], lines[209]]
    assert not wrong_documents(indices, index)
    assert enrich(cluster, index).written == 0


def test_several_processes_serve_a_client_and_actions_for_several_indices(cluster, indices, client, monkeypatch):
    monkeypatch.setattr("es_ake.worker.execution.ingest.BATCH_DOCUMENTS", 20)
    names = indices.name(), indices.name()
    actions = [{"_index": names[n % 2], "_id": n, "text": sentence(n)} for n in range(150)]
    enriched = list(enrich_actions(client, actions, fields=TEXT, workers=2))
    assert list(map(owners_part, enriched)) == actions
    helpers.bulk(client, enriched)
    assert not any(wrong_documents(indices, name) for name in names)


def test_an_actions_text_is_what_the_client_will_send(cluster, indices, client):
    index = indices.name()
    plain = {"routing": "not text", "text": (sentence(0), date(2024, 5, 1)), "id": uuid.UUID(int=1)}
    actions = [plain, {**plain, "id": np.array(["Wind farms"]), "vector": np.ones(3)}]
    helpers.bulk(client, enrich_actions(client, actions, index, ["text", "id", "routing"]), index=index)
    assert enrich(cluster, index).unchanged == 2


def test_ingest_is_the_safe_route_for_a_partial_source(cluster, indices, records):
    index = indices.create(mappings={"_source": {"excludes": ["n"]}})
    load(cluster, index, records(documents(3).values()), TEXT)
    assert len(indices.hits(index, query={"term": {"n": 1}})) == 1
    assert not wrong_documents(indices, index)


def test_every_shape_of_action_is_enriched_and_the_callers_own_stay_as_they_were(cluster, indices, client):
    index = indices.name()
    create_index(cluster, index, TEXT, top=2)
    actions = [
        {"_index": index, "_id": "flat", "text": sentence(0)},
        {"_id": "wrapped", "_op_type": "create", "_source": {"text": sentence(1)}},
        {"_id": "encoded", "_source": json.dumps({"text": sentence(2)})},
        json.dumps({"text": sentence(3)}),
        {"_id": "emptied", "n": 1, "ake_keywords": ["stale"]},
        {"_op_type": "update", "_id": "flat", "doc": {"n": 5}},
    ]
    before = copy.deepcopy(actions)
    assert helpers.bulk(client, enrich_actions(client, actions, index), index=index) == (6, [])
    assert actions == before
    assert not wrong_documents(indices, index, top=2)
    assert enrich(client, index).written == 0


def test_an_elasticsearch_client_lends_its_connection(server_url, indices):
    from elasticsearch import Elasticsearch

    index = indices.name()
    with Elasticsearch(server_url) as client:
        (action,) = enrich_actions(client, [{"_index": index, "_source": {"text": sentence(0)}}], fields=TEXT)
    assert action["_source"]["ake_keywords"]
    assert owners_part(action["_source"]) == {"text": sentence(0)}


def test_a_data_stream_needs_our_fields_in_its_template(cluster, indices, data_stream, records):
    dated = [{**each, "@timestamp": 1} for each in documents(2).values()]
    with pytest.raises(RefusedError, match="index mapping"):
        load(cluster, data_stream(), records(dated), TEXT)
    stream = data_stream(properties=marked_properties(OutputSettings().names({})))
    assert load(cluster, stream, records(dated), TEXT).written == 2
    assert not wrong_documents(indices, stream)
