"""Each way in which writing a field back can damage a document, most of them with status 200."""

import time

import pytest

from es_ake import AkeError, RefusedError, connect, enrich, reindex, strip
from es_ake.cluster.connection.transport import path
from es_ake.cluster.indices import Index, resolve
from es_ake.cluster.state import State
from es_ake.cluster.write.versions import obstacle_to_keeping
from tests.proxy import error
from tests.worker.support import documents, matches, refused, sentence, stored_bytes, wrong_documents

TEXT = ["text"]
NUMBERS = b'{"text": "Solar panels", "code": 1.10, "big": 12345678901234567.89, "raw": {"huge": 1e400}, "none": null}'
NUMBER_FIELDS = {"code": {"type": "keyword"}, "raw": {"type": "object", "enabled": False}}
BOTH_WAYS = pytest.mark.parametrize("versions", ["keep", "check"], ids=["whole", "update"])


@pytest.mark.parametrize("source", [{"excludes": ["n"]}, {"includes": ["text"]}, {"enabled": False}])
def test_an_index_with_fields_left_out_of_source_is_refused(cluster, indices, source):
    index = indices.create(documents(2), mappings={"_source": source})
    refused(cluster, indices, index, "load --field")
    assert matches(indices, index, {"term": {"n": 1}}) == ["1"]


@BOTH_WAYS
def test_numbers_keep_their_values_and_terms_through_enrich_and_strip(cluster, indices, versions):
    index = indices.create([NUMBERS], mappings={"properties": NUMBER_FIELDS})
    for run in (lambda: enrich(cluster, index, TEXT, versions=versions), lambda: strip(cluster, index)):
        assert run().written == 1
        stored = stored_bytes(cluster, index, "0")
        assert all(part in stored for part in (b"1.10", b"12345678901234567.89", b"1e400", b'"none":null'))
        assert matches(indices, index, {"term": {"code": "1.10"}}) == ["0"]
    assert b"ake_" not in stored


@pytest.mark.parametrize("kind", ["default", "final"])
def test_no_ingest_pipeline_runs_again(cluster, indices, counting_pipeline, kind):
    price = b'{"text": "Wind farms", "price": 1.10}'
    index = indices.create([NUMBERS, price], mappings={"properties": NUMBER_FIELDS})
    cluster.request("PUT", path(index, "_settings"), {f"index.{kind}_pipeline": counting_pipeline})
    report = enrich(cluster, index, TEXT)
    # A final pipeline cannot be skipped, so the document that an update would change is left as it is.
    assert (report.written, report.failed) == ((1, 1) if kind == "final" else (2, 0))
    assert b"12345678901234567.89" in stored_bytes(cluster, index, "0")
    assert matches(indices, index, {"exists": {"field": "runs"}}) == []


@BOTH_WAYS
def test_a_user_who_cannot_see_every_field_writes_no_whole_document(indices, proxy, versions):
    index = indices.create([NUMBERS], mappings={"properties": NUMBER_FIELDS})
    denial = {"items": [{"update": error(400, "security_exception", "field level security is enabled")[1]}]}
    proxy.intercept = lambda request: (200, denial) if request.probes_updates else None
    with pytest.raises(RefusedError, match="field level security"):
        enrich(proxy.url, index, TEXT, versions=versions)
    assert stored_bytes(indices.cluster, index, "0") == NUMBERS


@pytest.mark.parametrize("version", [0, 2, 5, 1_700_000_000_000])
def test_external_versions_are_refused_or_kept(cluster, indices, version):
    index = indices.create(shards=2)
    indices.put(index, documents(40), version=version, version_type="external")
    refused(cluster, indices, index, "--versions keep")
    assert enrich(cluster, index, TEXT, versions="keep").written == 40
    indices.put(index, documents(40), version=version + 1, version_type="external")
    assert enrich(cluster, index).written == 40
    assert not wrong_documents(indices, index)
    strip(cluster, index)
    assert {hit["_version"] for hit in indices.hits(index).values()} == {version + 1}


def test_external_versions_that_arrive_later_stop_the_run(cluster, indices):
    index = indices.create(documents(5))
    enrich(cluster, index, TEXT)
    indices.put(index, documents(1, start=5), version=900, version_type="external")
    refused(cluster, indices, index, "--versions keep")
    assert enrich(cluster, index, versions="ignore").written == 1


def test_many_ordinary_updates_do_not_look_like_external_versions(cluster, indices):
    index = indices.create()
    for _ in range(6):
        indices.put(index, documents(3))
    assert enrich(cluster, index, TEXT).written == 3


def test_versions_are_not_kept_where_a_deletion_is_soon_forgotten(cluster, indices):
    index = indices.create(documents(1), settings={"gc_deletes": "5s"})
    refused(cluster, indices, index, "gc_deletes", versions="keep")


def test_versions_too_small_to_detect_are_kept_when_asked(cluster, indices):
    index = indices.create()
    for version in (1, 2, 3):
        indices.put(index, documents(5), version=version, version_type="external")
        assert enrich(cluster, index, TEXT, versions="keep").written == 5
    strip(cluster, index)
    indices.put(index, documents(5), version=4, version_type="external")


def test_by_default_only_a_document_that_an_update_would_change_is_sent_back(indices, proxy):
    index = indices.create(documents(3) | {"exact": NUMBERS}, mappings={"properties": NUMBER_FIELDS})
    assert enrich(proxy.url, index, TEXT).written == 4
    (sent,) = [each.body for each in proxy.requests if each.writes_documents]
    assert (sent.count(b"if_seq_no"), sent.count(b"if_primary_term"), sent.count(b'"text"')) == (4, 4, 1)


def test_a_field_mapped_during_the_run_keeps_its_term(cluster, indices, proxy):
    index, mapping = indices.create(documents(1)), {"properties": {"code": {"type": "keyword"}}}

    def add_field(request):
        cluster.request("PUT", path(index, "_mapping"), mapping)
        indices.put(index, {"late": b'{"text": "Wind farms", "code": 1.10}'})

    proxy.once(lambda request: request.reads_documents, add_field)
    assert enrich(proxy.url, index, TEXT).written == 2
    assert matches(indices, index, {"term": {"code": "1.10"}}) == ["late"]


@pytest.mark.parametrize("was_enriched", [False, True])
@pytest.mark.parametrize("options", [{}, {"normalizer": "lowercase"}, {"index": False}])
def test_terms_that_a_lowered_ignore_above_would_drop_are_kept(cluster, indices, options, was_enriched):
    def mapping(limit):
        raw = {"type": "keyword", "ignore_above": limit, **options}
        return {"properties": {"text": {"type": "text", "fields": {"raw": raw}}}}

    index = indices.create([{"text": "Wind"}], mappings=mapping(256))
    if was_enriched:
        enrich(cluster, index, TEXT)
    indices.put(index, {"long": {"text": "tidal energy"}})
    cluster.request("PUT", path(index, "_mapping"), mapping(11))
    refused(cluster, indices, index, "'text.raw'.*ignore_above")
    with pytest.raises(RefusedError, match="ignore_above"):
        reindex(cluster, index, indices.name(), TEXT)
    cluster.request("PUT", path(index, "_mapping"), mapping(12))
    assert enrich(cluster, index, TEXT).written
    assert matches(indices, index, {"term": {"text.raw": "tidal energy"}}) == ["long"]


def test_a_document_that_comes_to_match_a_filter_with_the_clock_is_enriched(cluster, indices):
    alias, soon = indices.name(), time.time() + 3
    mappings, aliases = {"properties": {"at": {"type": "date"}}}, {alias: {"filter": {"range": {"at": {"lte": "now"}}}}}
    sources = [{"text": "Wind farms", "at": 1}, {"text": "Heat pumps", "at": int(soon * 1000)}]
    index = indices.create(sources, mappings=mappings, aliases=aliases)
    enrich(cluster, alias, TEXT)
    time.sleep(max(0, soon + 0.5 - time.time()))
    enrich(cluster, alias)
    assert not wrong_documents(indices, index)
    with pytest.raises(RefusedError, match="has a filter"):
        strip(cluster, alias)


def test_a_small_result_window_is_no_obstacle(cluster, indices):
    index = indices.create(documents(250), settings={"max_result_window": 100})
    assert enrich(cluster, index, TEXT).written == 250


def test_strip_needs_no_scripts(cluster, indices, proxy):
    index = indices.create(documents(2))
    enrich(cluster, index, TEXT)
    denial = {"items": [{"update": error(400, "illegal_argument_exception", "cannot execute scripts")[1]}] * 2}
    proxy.intercept = lambda each: (200, denial) if each.writes_documents and b'"script"' in each.body else None
    assert strip(proxy.url, index).written == 2
    assert indices.sources(index) == documents(2)


def test_a_hit_that_is_older_than_a_forgotten_deletion_is_not_written(cluster, indices, proxy):
    index = indices.create(documents(3))

    def read_then_start_over(request):
        reply = request.forward()
        cluster.request("PUT", path(index, "_settings"), {"gc_deletes": "0s"})
        for key in "12":
            cluster.request("DELETE", path(index, "_doc", key))
        time.sleep(0.6)
        indices.put(index, {"2": {"text": "Tidal energy."}})
        cluster.request("POST", path(index, "_flush"))
        cluster.request("PUT", path(index, "_settings"), {"gc_deletes": None})
        return reply

    proxy.once(lambda request: request.reads_documents and b'"_id":"2"' in request.forward()[1], read_then_start_over)
    assert enrich(proxy.url, index, TEXT, versions="keep").conflicts == 2
    assert {key: hit["_version"] for key, hit in indices.hits(index).items()} == {"0": 1, "2": 1}
    assert indices.sources(index)["2"]["text"] == "Tidal energy."
    assert not any(b'"_id":"1"' in each.body for each in proxy.requests if each.writes_documents)


@BOTH_WAYS
def test_a_document_deleted_at_its_own_version_stays_deleted(cluster, indices, proxy, versions):
    index = indices.create(documents(2))

    def delete(_):
        cluster.request("DELETE", path(index, "_doc", "1"), version=1, version_type="external_gte")

    proxy.once(lambda request: request.writes_documents, delete)
    assert enrich(proxy.url, index, TEXT, versions=versions).conflicts == 1
    assert list(indices.hits(index)) == ["0"]


@BOTH_WAYS
def test_a_rejected_write_does_not_pass_once_its_document_has_changed(indices, proxy, versions):
    index = indices.create(documents(1))

    def change_and_reject(_):
        indices.put(index, [{"text": "Tidal energy."}], version=1, version_type="external_gte")
        return error(503, "unavailable_shards_exception")

    proxy.once(lambda request: request.writes_documents, change_and_reject)
    enrich(proxy.url, index, TEXT, versions=versions)
    assert indices.sources(index)["0"]["text"] == "Tidal energy."


def test_a_final_pipeline_added_during_the_run_never_runs(cluster, indices, proxy, counting_pipeline):
    index, setting = indices.create(documents(3)), {"final_pipeline": counting_pipeline}
    proxy.once(
        lambda each: each.reads_documents, lambda _: cluster.send("PUT", path(index, "_settings"), setting) and None
    )
    with pytest.raises(RefusedError, match="changed during the run"):
        enrich(proxy.url, index, TEXT, versions="keep")
    assert enrich(cluster, index, versions="check").written == 3
    assert matches(indices, index, {"exists": {"field": "runs"}}) == []


@pytest.mark.parametrize(("created", "hidden"), [("8536000", False), ("9039000", True), (None, True)])
def test_vectors_are_taken_for_hidden_unless_the_version_returns_them(created, hidden):
    index = Index("a", {"index.version.created": created}, {"properties": {"v": {"type": "dense_vector"}}})
    assert bool(obstacle_to_keeping(index)) == hidden


@BOTH_WAYS
def test_writes_between_our_read_and_our_write_win(cluster, indices, proxy, versions):
    index = indices.create(documents(4))

    def interfere(_):
        indices.put(index, {"1": {"text": "Tidal energy."}})
        cluster.request("DELETE", path(index, "_doc", "2"))

    proxy.once(lambda request: request.writes_documents, interfere)
    assert enrich(proxy.url, index, TEXT, versions=versions).conflicts == 2
    sources = indices.sources(index)
    assert (sorted(sources), sources["1"]["text"]) == (["0", "1", "3"], "Tidal energy.")
    assert not wrong_documents(indices, index)


@pytest.mark.parametrize("recreated", [False, True])
def test_an_index_deleted_during_the_run_gets_no_write(cluster, indices, proxy, recreated):
    index = indices.create(documents(3))

    def read_then_delete(request):
        reply = request.forward()
        cluster.request("DELETE", path(index))
        if recreated:
            indices.create(documents(3, start=10), name=index)
        return reply

    proxy.once(lambda request: request.reads_documents, read_then_delete)
    with pytest.raises(AkeError, match="was deleted"):
        enrich(proxy.url, index, TEXT)
    assert not any(each.writes_documents for each in proxy.requests)


def test_routed_documents_are_found_even_with_one_id_on_several_shards(cluster, indices):
    index = indices.create(shards=4, mappings={"_routing": {"required": True}})
    for number, routing in enumerate("abcdefgh"):
        indices.put(index, {"same": {"text": sentence(number)}}, routing=routing)
    total = cluster.search(index, {})["hits"]["total"]["value"]
    assert enrich(cluster, index, TEXT).written == total > 1
    assert all(hit["_source"]["ake_keywords"] for hit in cluster.search(index, {})["hits"]["hits"])


def test_join_children_and_nested_objects_survive(cluster, indices, needs):
    needs("parent-join")
    properties = {"tie": {"type": "join", "relations": {"post": "reply"}}, "parts": {"type": "nested"}}
    index = indices.create({"p": {"text": sentence(0), "tie": "post"}}, shards=3, mappings={"properties": properties})
    child = {"text": sentence(1), "tie": {"name": "reply", "parent": "p"}, "parts": [{"a": 1}, {"a": 2}]}
    indices.put(index, {"c": child}, routing="p")
    assert enrich(cluster, index, TEXT).written == 2
    nested = {"nested": {"path": "parts", "query": {"term": {"parts.a": 2}}}}
    assert matches(indices, index, {"has_child": {"type": "reply", "query": nested}}) == ["p"]


def test_an_alias_over_several_indices_is_written_index_by_index(cluster, indices):
    alias = indices.name()
    for start in (0, 5):
        indices.create(documents(5, start), aliases={alias: {"is_write_index": bool(start)}})
    assert enrich(cluster, alias, TEXT).written == 10
    assert not wrong_documents(indices, alias)


@pytest.mark.parametrize("dynamic", ["strict", False, True])
def test_the_mapping_comes_first_and_the_owners_meta_stays(cluster, indices, dynamic):
    mappings = {"dynamic": dynamic, "_meta": {"owner": "us"}, "properties": {"text": {"type": "text"}}}
    index = indices.create([{"text": "Tidal energy"}], mappings=mappings)
    enrich(cluster, index, TEXT)
    assert matches(indices, index, {"term": {"ake_keywords": "tidal energy"}}) == ["0"]
    assert cluster.request("GET", path(index, "_mapping"))[index]["mappings"]["_meta"] == {"owner": "us"}


@pytest.mark.parametrize("mappings", [{"properties": {"ake_keywords": {"type": "keyword"}}}, {"dynamic": False}])
def test_the_owners_field_of_our_name_is_left_alone(cluster, indices, mappings):
    index = indices.create([{"text": sentence(0), "ake_keywords": ["featured"]}], mappings=mappings)
    refused(cluster, indices, index, "did not make")
    with pytest.raises(RefusedError):
        strip(cluster, index)
    enrich(cluster, index, TEXT, output={"keywords": "topics"})
    enrich(cluster, index, force=True)
    strip(cluster, index)
    assert indices.sources(index)["0"] == {"text": sentence(0), "ake_keywords": ["featured"]}


def test_a_read_only_or_closed_index_is_refused_alone_and_left_out_among_others(cluster, indices):
    blocked, closed, _ = (indices.create(documents(2, start)) for start in (0, 2, 4))
    cluster.request("PUT", path(blocked, "_block", "write"))
    cluster.request("POST", path(closed, "_close"))
    refused(cluster, indices, blocked, "index.blocks.write")
    with pytest.raises(RefusedError, match="closed"):
        enrich(cluster, closed, TEXT)
    report = enrich(cluster, f"{indices.prefix}*", TEXT)
    assert (report.written, list(report.left_out)) == (2, [blocked])


def test_a_block_during_the_run_keeps_the_cursor(cluster, indices, proxy):
    index = indices.create(documents(5))
    proxy.once(
        lambda each: each.writes_documents, lambda _: cluster.request("PUT", path(index, "_block", "write")) and None
    )
    with pytest.raises(AkeError, match="takes no writes"):
        enrich(proxy.url, index, TEXT)
    cluster.request("PUT", path(index, "_settings"), {"index.blocks.write": None})
    assert enrich(cluster, index).written == 5


def test_an_unassigned_shard_is_never_taken_for_done(server_url, indices):
    index = indices.name()
    settings = {"number_of_shards": 2, "number_of_replicas": 0, "routing.allocation.total_shards_per_node": 1}
    indices.cluster.request("PUT", path(index), {"settings": settings}, wait_for_active_shards=0)
    healthy, state = indices.create(), State(indices.cluster)
    enrich(server_url, healthy, TEXT)
    state.put({resolve(indices.cluster, index)[0].uuid: state.jobs(resolve(indices.cluster, healthy))[0]})
    with pytest.raises(AkeError, match=r"shards of .* are unavailable"):
        enrich(connect(server_url, patience=0.3), index, auto_profile=False)


def test_writes_are_found_before_a_refresh_or_a_translog_sync(cluster, indices):
    index = indices.create(
        settings={"refresh_interval": -1, "translog.durability": "async", "translog.sync_interval": "1h"}
    )
    cluster.request("PUT", path(index, "_doc", "0"), {"text": sentence(0)})
    assert enrich(cluster, index, TEXT).written == 1
    assert enrich(cluster, index).written == 0


def test_a_shrunken_index_repeats_sequence_numbers_and_loses_no_document(cluster, indices):
    wide, narrow = indices.create(documents(48), shards=4), indices.name()
    cluster.request("PUT", path(wide, "_block", "write"))
    settings = {"index.number_of_shards": 1, "index.blocks.write": None, "index.number_of_replicas": 0}
    cluster.request("PUT", path(wide, "_shrink", narrow), {"settings": settings}, wait_for_active_shards=1)
    assert enrich(cluster, narrow, TEXT, batch_size=3).written == 48


def test_a_restored_snapshot_rewinds_the_cursor(cluster, indices, snapshots):
    index = indices.create(documents(5))
    snapshots.take(index)
    enrich(cluster, index, TEXT)
    snapshots.restore(index)
    indices.put(index, documents(10, start=5))
    assert enrich(cluster, index).written == 15
    assert not wrong_documents(indices, index)


def test_a_search_pipeline_does_not_change_what_is_written_back(cluster, indices, proxy, opensearch_only):
    index, name = indices.create([NUMBERS], mappings={"properties": NUMBER_FIELDS}), indices.name()
    rename = {"rename_field": {"field": "code", "target_field": "renamed", "ignore_missing": True}}
    cluster.request("PUT", path("_search", "pipeline", name), {"response_processors": [rename]})

    def attach(_):
        cluster.request("PUT", path(index, "_settings"), {"index.search.default_pipeline": name})

    proxy.once(lambda request: request.reads_documents, attach)
    with pytest.raises(RefusedError, match="changed during the run"):
        enrich(proxy.url, index, TEXT)
    assert enrich(cluster, index, TEXT).written == 1
    cluster.request("DELETE", path("_search", "pipeline", name))
    assert b'"code":1.10' in stored_bytes(cluster, index, "0")
