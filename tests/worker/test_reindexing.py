import time

import pytest
from msgspec.structs import replace

from es_ake import AkeError, RefusedError, connect, enrich, reindex
from es_ake.cluster.connection.errors import ResponseError
from es_ake.cluster.connection.transport import path
from es_ake.cluster.state import Copy, State
from tests.proxy import RESET, error
from tests.worker.support import (
    command,
    documents,
    eventually,
    owners_part,
    owners_parts,
    settings_of,
    slow_deletion,
    stored_bytes,
    wrong_documents,
)

TEXT = ["text"]


def holders(cluster, alias):
    return list(cluster.request("GET", path(alias, "_settings")))


def is_blocking(request):
    return request.path.endswith("/_block/write")


@pytest.mark.parametrize("workers", [1, 2])
def test_the_copy_has_the_sources_settings_and_takes_over_the_alias(cluster, indices, request, modules, workers):
    counting_pipeline = request.getfixturevalue("counting_pipeline") if "ingest-common" in modules else "_none"
    alias, dest = indices.name(), indices.name()
    settings = {
        "final_pipeline": counting_pipeline,
        "analysis": {"analyzer": {"mine": {"type": "standard", "max_token_length": 99}}},
    }
    mappings = {"_meta": {"owner": "us"}, "properties": {"text": {"type": "text", "analyzer": "mine"}}}
    options = {alias: {"filter": {"exists": {"field": "n"}}, "is_write_index": True}}
    source = indices.create(documents(120), shards=2, settings=settings, mappings=mappings, aliases=options)
    before = indices.hits(source)
    assert reindex(cluster, alias, dest, TEXT, alias=alias, workers=workers).written == 120
    assert indices.hits(source) == before
    assert {key: owners_part(each) for key, each in indices.sources(dest).items()} == indices.sources(source)
    assert not wrong_documents(indices, dest)
    copy = cluster.request("GET", path(alias))
    assert (list(copy), copy[dest]["aliases"], copy[dest]["mappings"]["_meta"]) == ([dest], options, {"owner": "us"})
    differing = dict(settings_of(cluster, source).items() ^ settings_of(cluster, dest).items())
    assert differing.keys() <= {
        "index.uuid",
        "index.creation_date",
        "index.provided_name",
        "index.blocks.write",
        "index.verified_read_only",
    }
    assert enrich(cluster, dest).written == 0
    assert reindex(cluster, alias, dest, TEXT, alias=alias).written == 0


def test_bytes_routing_and_external_versions_are_kept(cluster, indices):
    source, dest = indices.create(shards=3), indices.name()
    exact = b'{"text":"Solar panels","code":1.10,"big":12345678901234567.89'
    indices.put(source, [exact + b"}", {"n": 1}], routing="r", version=77, version_type="external")
    reindex(cluster, source, dest, TEXT)
    assert [(hit["_version"], hit["_routing"]) for hit in indices.hits(dest).values()] == [(77, "r")] * 2
    assert cluster.send("GET", path(dest, "_source", "0"), routing="r").startswith(exact)
    with pytest.raises(RefusedError, match="external versions"):
        enrich(cluster, dest, force=True)


def test_inherited_versions_do_not_pass_for_external_ones(cluster, indices):
    source, dest = indices.create(), indices.name()
    for _ in range(5):
        indices.put(source, documents(2))
    reindex(cluster, source, dest, TEXT)
    assert enrich(cluster, dest, force=True).written == 2


def test_writes_and_deletes_up_to_the_last_moment_are_carried_over(cluster, indices, proxy):
    source, dest = indices.create(documents(20), shards=2, settings={"gc_deletes": "0s"}), indices.name()
    for _ in range(3):
        indices.put(source, {"5": {"text": "Old words."}})

    def interfere(_):
        cluster.request("PUT", path(source, "_mapping"), {"properties": {"novel": {"type": "keyword"}}})
        indices.put(source, {"1": {"text": "Tidal energy.", "novel": 1}} | documents(1, start=20))
        cluster.request("DELETE", path(source, "_doc", "2"))
        cluster.request("DELETE", path(source, "_doc", "5"))
        time.sleep(0.6)  # Until the deletion is forgotten, so that the version starts over.
        indices.put(source, {"5": {"text": "Heat pumps."}})

    proxy.once(is_blocking, interfere)
    reindex(proxy.url, source, dest, TEXT)
    assert cluster.request("GET", path(dest))[dest]["mappings"]["properties"]["novel"] == {"type": "keyword"}
    assert indices.hits(dest)["5"]["_version"] == 1
    assert {key: owners_part(each) for key, each in indices.sources(dest).items()} == indices.sources(source)
    assert not wrong_documents(indices, dest)


def test_an_incomplete_copy_moves_no_alias_and_can_be_resumed(cluster, indices, proxy):
    alias, dest = indices.name(), indices.name()
    source = indices.create(documents(20), aliases={alias: {}})
    proxy.intercept = lambda each: (413, b"") if each.writes_documents and b'"_id":"7"' in each.body else None
    with pytest.raises(AkeError, match="19 of 20"):
        reindex(proxy.url, source, dest, TEXT, alias=alias)
    assert holders(cluster, alias) == [source]
    assert "index.blocks.write" not in settings_of(cluster, source)
    assert reindex(cluster, source, dest, alias=alias).written < 20
    assert holders(cluster, alias) == [dest]


def test_the_block_is_lifted_when_the_process_is_killed(cluster, indices, proxy):
    source, dest = indices.create(documents(5)), indices.name()

    def block_then_kill(request):
        request.forward()
        blocked.append(settings_of(cluster, source)["index.blocks.write"])
        process.kill()
        return error(502, "gone")

    blocked = []
    proxy.once(is_blocking, block_then_kill)
    with command(proxy.url, "reindex", source, dest, "--field", "text", "--workers", 1) as process:
        process.wait(60)
        assert blocked == ["true"]
        eventually(lambda: not State(cluster).get(Copy, dest).blocked)
    assert "index.blocks.write" not in settings_of(cluster, source)
    # As if the whole machine had gone down, so that only the next run can lift it.
    cluster.request("PUT", path(source, "_block", "write"))
    State(cluster).put({dest: replace(State(cluster).get(Copy, dest), blocked=True)})
    reindex(cluster, source, dest)
    assert "index.blocks.write" not in settings_of(cluster, source)


def test_every_alias_moves_and_a_write_that_would_miss_the_copy_fails(cluster, indices, caplog):
    live, reading, dest = indices.name(), indices.name(), indices.name()
    aliases = {live: {"is_write_index": True}, reading: {"filter": {"term": {"n": 1}}}}
    source = indices.create(documents(3), aliases=aliases)
    reindex(cluster, source, dest, TEXT, alias=live)
    found = cluster.request("GET", path(f"{source},{dest}", "_alias"))
    assert (found[source]["aliases"], found[dest]["aliases"]) == ({}, aliases)
    with pytest.raises(ResponseError, match="blocked"):
        cluster.request("PUT", path(source, "_doc", "late"), {"text": "Tidal energy."})
    assert f'PUT /{source}/_settings {{"index.blocks.write": null}}' in caplog.text


def test_a_source_that_keeps_its_aliases_takes_writes_again_and_they_are_named(cluster, indices, caplog):
    old, new, dest = indices.name(), indices.name(), indices.name()
    source = indices.create(documents(3), aliases={old: {}})
    reindex(cluster, source, dest, TEXT, alias=new)
    assert (holders(cluster, old), holders(cluster, new)) == ([source], [dest])
    assert old in caplog.text
    indices.put(old, documents(1, start=3))


def test_the_cut_over_waits_for_a_by_query_task(cluster, server_url, indices, needs):
    needs("reindex")
    alias, dest = indices.name(), indices.name()
    source = indices.create(documents(10), aliases={alias: {}})
    with slow_deletion(cluster, alias, {"range": {"n": {"lt": 6}}}) as finish:
        with pytest.raises(AkeError, match=r"delete-by-query task .* no alias was moved"):
            reindex(connect(server_url, patience=0.3), source, dest, TEXT, alias=alias)
        assert finish()["deleted"] == 6
    reindex(cluster, source, dest, alias=alias)
    assert (holders(cluster, alias), owners_parts(indices, alias)) == ([dest], documents(4, start=6))


def test_a_by_query_task_that_cannot_be_seen_fails_where_its_sender_sees_it(cluster, indices, proxy, needs):
    needs("reindex")
    alias, dest = indices.name(), indices.name()
    source = indices.create(documents(10), aliases={alias: {}})
    proxy.intercept = lambda request: error(403, "security_exception") if request.path == "/_tasks" else None
    with slow_deletion(cluster, alias, {"range": {"n": {"lt": 6}}}) as finish:
        reindex(proxy.url, source, dest, TEXT, alias=alias)
        outcome = finish()
    assert outcome["failures"]
    assert len(indices.hits(alias)) == 10 - outcome["deleted"]


@pytest.mark.parametrize("moves", [False, True], ids=["while copying", "while moving the alias"])
def test_a_cut_over_that_an_outage_interrupts_is_ended_afterwards(cluster, indices, proxy, moves):
    alias, dest, down = indices.name(), indices.name(), []
    source = indices.create(documents(5), aliases={alias: {}})

    def go_down(request):
        if down or (moves and alias.encode() in request.body and request.path == "/_aliases"):
            down.append(True)
            return RESET
        down.extend([True] * (is_blocking(request) and not moves))
        return None

    proxy.intercept = go_down
    with pytest.raises(AkeError, match=rf"block on {source} may still stand.*index.blocks.write"):
        reindex(connect(proxy.url, patience=0.2), source, dest, TEXT, alias=alias)
    proxy.intercept = lambda request: None
    eventually(lambda: not State(cluster).get(Copy, dest).blocked)
    assert holders(cluster, alias) == [dest if moves else source]
    indices.put(alias, documents(1, start=5))


def test_an_alias_that_may_not_be_moved_leaves_no_block(cluster, indices, proxy):
    alias, dest = indices.name(), indices.name()
    source = indices.create(documents(2), aliases={alias: {}})
    proxy.intercept = lambda request: error(403, "security_exception") if request.path == "/_aliases" else None
    with pytest.raises(AkeError, match="no alias was moved"):
        reindex(proxy.url, source, dest, TEXT, alias=alias)
    indices.put(alias, documents(1, start=2))


def test_a_late_request_does_not_reach_the_finished_copy(cluster, indices, proxy):
    source, dest = indices.create(documents(3)), indices.name()
    reindex(proxy.url, source, dest, TEXT)
    cluster.request("PUT", path(dest, "_settings"), {"gc_deletes": "0s"})
    cluster.request("DELETE", path(dest, "_doc", "1"))
    time.sleep(0.6)
    for request in [each for each in proxy.requests if each.writes_documents]:
        request.forward()
    assert sorted(indices.hits(dest)) == ["0", "2"]


def test_a_user_who_may_not_see_everything_makes_no_copy(cluster, indices, proxy):
    source, dest = indices.create(documents(2)), indices.name()
    denial = {"items": [{"update": error(400, "security_exception", "document level security is enabled")[1]}]}
    proxy.intercept = lambda request: (200, denial) if request.probes_updates else None
    with pytest.raises(RefusedError, match="document level security"):
        reindex(proxy.url, source, dest, TEXT)
    assert cluster.find(path(dest)) is None


def test_a_user_who_may_not_refresh_makes_no_copy(cluster, indices, proxy):
    source, dest = indices.create(documents(2)), indices.name()
    proxy.intercept = lambda request: error(403, "security_exception") if request.path.endswith("/_refresh") else None
    with pytest.raises(RefusedError, match="needs to refresh"):
        reindex(proxy.url, source, dest, TEXT)
    assert cluster.find(path(dest)) is None


def test_an_alias_that_a_template_gives_the_copy_moves_only_at_the_end(cluster, indices, proxy):
    alias, source, dest, seen = f"{indices.prefix}.live", indices.name("v1"), indices.name("v2"), []
    template = {"index_patterns": [indices.name("v*")], "template": {"aliases": {alias: {}}}}
    cluster.request("PUT", path("_index_template", alias), template)
    try:
        indices.create(documents(3), name=source)
        proxy.once(is_blocking, lambda _: seen.extend(holders(cluster, alias)))
        reindex(proxy.url, source, dest, TEXT, alias=alias)
    finally:
        cluster.request("DELETE", path("_index_template", alias))
    assert (seen, holders(cluster, alias)) == ([source], [dest])


def test_the_owners_block_stays(cluster, indices):
    source, dest = indices.create(documents(2)), indices.name()
    cluster.request("PUT", path(source, "_block", "write"))
    reindex(cluster, source, dest, TEXT)
    assert settings_of(cluster, source)["index.blocks.write"] == "true"
    indices.put(dest, documents(1, start=2))
    with pytest.raises(RefusedError, match="written to since"):
        reindex(cluster, source, dest, TEXT)
    assert stored_bytes(cluster, dest, "2")


def test_unsafe_copies_are_refused_before_anything_is_made(cluster, indices):
    source, other, dest = indices.create(documents(2)), indices.create(), indices.name()
    partial = indices.create(documents(2), mappings={"_source": {"excludes": ["n"]}})
    for arguments, alias, message in [
        ((source, other), None, "exists"),
        ((source, source), None, "exists"),
        ((source, dest), source, "name of an index"),
        ((f"{source},{other}", dest), None, "one ordinary index"),
        ((partial, dest), None, "_source"),
    ]:
        with pytest.raises(RefusedError, match=message):
            reindex(cluster, *arguments, TEXT, alias=alias)
    assert cluster.find(path(dest)) is None
