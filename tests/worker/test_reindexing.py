import time

import pytest

from es_ake import AkeError, RefusedError, enrich, reindex
from es_ake.cluster.state import Copy, State
from es_ake.cluster.transport import path
from tests.proxy import error
from tests.worker.support import command, documents, eventually, owners_part, stored_bytes, wrong_documents

TEXT = ["text"]


def settings_of(cluster, index):
    return cluster.request("GET", path(index, "_settings"), flat_settings=True)[index]["settings"]


def holders(cluster, alias):
    return list(cluster.request("GET", path(alias, "_settings")))


def is_blocking(request):
    return request.path.endswith("/_block/write")


@pytest.mark.parametrize("workers", [1, 2])
def test_the_copy_has_the_sources_settings_and_takes_over_the_alias(cluster, indices, counting_pipeline, workers):
    alias, dest = indices.name(), indices.name()
    settings = {"final_pipeline": counting_pipeline, "analysis": {"analyzer": {"mine": {"type": "whitespace"}}}}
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
    assert differing.keys() <= {"index.uuid", "index.creation_date", "index.provided_name"}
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
        eventually(lambda: "index.blocks.write" not in settings_of(cluster, source))
    # As if the whole machine had gone down, so that only the next run can lift it.
    cluster.request("PUT", path(source, "_block", "write"))
    assert State(cluster).get(Copy, dest).blocked
    reindex(cluster, source, dest)
    assert "index.blocks.write" not in settings_of(cluster, source)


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
