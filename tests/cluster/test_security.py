"""A cluster with users and roles. The privileges are those that docs/connections.md lists."""

import json
import re
import ssl
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from es_ake import AkeError, Query, RefusedError, Searcher, connect, enrich, index_status, reindex, strip
from es_ake.cluster.connection.transport import path
from es_ake.files import Record
from es_ake.worker.commands.create import create_index
from es_ake.worker.commands.load import load
from tests.worker.support import documents, eventually, owners_parts, stored_bytes, watching, wrong_documents

TEXT = ["text"]
EXACT = b'{"text": "Solar panels", "sum": 0.12345678901234567890}'
MANUAL = (Path(__file__).parents[2] / "docs/connections.md").read_text().partition("## Least privileges")[2]
ROWS = [line[2:-1].split("|") for line in MANUAL.splitlines() if line.count("|") == 5][2:]


def quoted(cell):
    return re.findall("`(.+?)`", cell)


def add_to_files(cluster, name, role):
    """A user of Elasticsearch's file realm, with the first user's password and a role of the same name."""
    (node,) = cluster.request("GET", "/_nodes/settings")["nodes"].values()
    config = Path(node["settings"]["path"]["home"], "config")
    hashed = (config / "users").read_text().split()[0].partition(":")[2]
    for file, line in {"roles.yml": f" {json.dumps(role)}", "users_roles": name, "users": hashed}.items():
        with (config / file).open("a") as lines:
            lines.write(f"{name}:{line}\n")


def has_role(connection):
    with suppress(AkeError):
        return connection.request("GET", "/_security/user/_privileges")["indices"]


@pytest.fixture
def user(cluster, server_url, indices):
    """Connects as a new user who has the privileges of some rows."""
    if not (address := urlsplit(server_url)).password:
        pytest.skip("The server runs without the module security.")
    is_opensearch = cluster.is_opensearch

    def connect_with(*jobs, without=(), limits=None, **names):
        name, on_cluster, on_indices = indices.name(), [], []
        for job, places, *by_engine in ROWS:
            granted = [each for each in quoted(by_engine[is_opensearch]) if each not in without]
            if job.strip() in (*jobs, "every job") and granted:
                if patterns := [re.sub("[A-Z]+", lambda found: names[found[0]], each) for each in quoted(places)]:
                    on_indices.append((patterns, granted, limits if limits and names["INDEX"] in patterns else {}))
                else:
                    on_cluster += granted
        if is_opensearch:
            entries = [{"index_patterns": on, "allowed_actions": granted, **more} for on, granted, more in on_indices]
            role = {"cluster_permissions": on_cluster, "index_permissions": entries}
            cluster.request("PUT", f"/_plugins/_security/api/roles/{name}", role)
            account = {"password": address.password, "opendistro_security_roles": [name]}
            cluster.request("PUT", f"/_plugins/_security/api/internalusers/{name}", account)
        else:
            entries = [{"names": on, "privileges": granted, **more} for on, granted, more in on_indices]
            add_to_files(cluster, name, {"cluster": on_cluster, "indices": entries})
        connection = connect(f"http://127.0.0.1:{address.port}", user=name, password=address.password, patience=5)
        eventually(lambda: is_opensearch or has_role(connection))
        return connection

    return connect_with


def test_searching(cluster, indices, user):
    index = indices.create(documents(5))
    enrich(cluster, index, TEXT)
    searcher = Searcher(index, user("search", INDEX=index))
    assert searcher.search("site").total == 5
    assert searcher.facets().buckets
    assert searcher.search(Query("siet", closest=True)).corrected == "site"
    assert searcher.document("0").texts and searcher.similar("0").total


def test_a_reader_is_shown_only_what_it_may_read(cluster, indices, user):
    index = indices.create([{"text": "Solar panels", "n": 1, "pay": 9}, {"text": "Solar zeppelins", "n": 2, "pay": 9}])
    enrich(cluster, index, TEXT)
    query = {"term": {"n": 1}}
    limits = {"fls": ["~pay"], "dls": json.dumps(query)}
    if not cluster.is_opensearch:
        limits = {"field_security": {"grant": ["*"], "except": ["pay"]}, "query": query}
    searcher = Searcher(index, user("search", limits=limits, INDEX=index), shown=["*"])
    assert (searcher.document("0").fields, searcher.similar("0").total) == ({"n": ["1"]}, 0)
    assert searcher.search(Query("zepelins", closest=True)).corrected is None
    with pytest.raises(RefusedError, match="no document"):
        searcher.document("1")


def test_enriching_watching_and_stripping(indices, user, caplog):
    index = indices.create(documents(5), shards=2)
    with caplog.at_level("INFO", "es_ake"):
        assert enrich(user("enrich", "state", "mapping", INDEX=index), index, TEXT).written == 5
        later = user("enrich", "state", INDEX=index)
        with watching(later, index) as monitor:
            indices.put(index, documents(1, start=5))
            eventually(lambda: monitor.report.written)
    assert "each pass reads everything" not in caplog.text
    assert (index_status(later, index).done, strip(later, index).written) == (6, 6)


def test_a_pin_lets_a_document_be_written_whole(cluster, indices, user):
    index = indices.create([EXACT])
    assert enrich(user("enrich", "state", "mapping", INDEX=index), index, TEXT).failed == 1
    assert enrich(user("enrich", "state", "pin", INDEX=index), index).written == 1
    assert b"0.12345678901234567890" in stored_bytes(cluster, index, "0")
    assert cluster.request("GET", path(index))[index]["aliases"] == {}


def test_creating_and_loading(indices, user):
    index = indices.name()
    loader = user("enrich", "mapping", "create", "state", INDEX=index)
    create_index(loader, index, TEXT)
    assert load(loader, index, [Record("file", 1, each) for each in documents(3).values()], TEXT).written == 3
    assert not wrong_documents(indices, index)


def test_copying(indices, user):
    alias, copy = indices.name(), indices.name()
    index = indices.create(documents(5), aliases={alias: {}})
    reindex(user("reindex", "state", INDEX=index, ALIAS=alias, COPY=copy), index, copy, TEXT, alias=alias)
    assert owners_parts(indices, alias) == documents(5)
    assert not wrong_documents(indices, alias)


def test_monitoring_clears_the_state_of_a_deleted_index(cluster, indices, user):
    gone, index = indices.create(documents(1)), indices.create(documents(1))
    enrich(cluster, f"{gone},{index}", TEXT)
    record = path(
        "es-ake-state", "_doc", "job:" + cluster.request("GET", path(gone))[gone]["settings"]["index"]["uuid"]
    )
    cluster.request("DELETE", path(gone))
    enrich(user("enrich", "state", INDEX=index), index)
    assert cluster.find(record)
    enrich(user("enrich", "state", "monitor", INDEX=index), index)
    assert not cluster.find(record)


@pytest.mark.parametrize("named", ["{}", "{}*"])
@pytest.mark.parametrize("without", [("maintenance", "indices:admin/refresh*"), ("monitor", "indices_monitor")])
def test_a_user_who_may_not_refresh_or_see_statistics_skips_no_document(cluster, indices, user, without, named):
    index = indices.create(documents(3), settings={"refresh_interval": -1})
    enrich(cluster, index, TEXT)
    cluster.request("PUT", path(index, "_doc", "unseen"), {"text": "Tidal energy."})
    limited = user("enrich", "state", without=without, INDEX=f"{index}*")
    enrich(limited, named.format(index))
    cluster.request("POST", path(index, "_refresh"))
    assert index_status(limited, named.format(index)).skipped == 0
    enrich(limited, named.format(index))
    assert not wrong_documents(indices, index)


@pytest.mark.parametrize(
    ("elasticsearch", "opensearch"),
    [
        ({"field_security": {"grant": ["*"], "except": ["n"]}}, {"fls": ["~n"]}),
        ({"query": {"term": {"n": 1}}}, {"dls": '{"term": {"n": 1}}'}),
        ({"field_security": {"grant": ["text"]}}, {"masked_fields": ["note"]}),
    ],
    ids=["fields", "documents", "masks"],
)
def test_a_user_who_does_not_see_everything_changes_and_copies_nothing(
    cluster, indices, user, elasticsearch, opensearch
):
    alias, copy = indices.name(), indices.name()
    sources = {key: each | {"note": "secret"} for key, each in documents(3).items()}
    index = indices.create(sources | {"exact": EXACT[:-1] + b', "n": 1}'}, aliases={alias: {}})
    before, limits = indices.hits(index), opensearch if cluster.is_opensearch else elasticsearch
    jobs = ("enrich", "mapping", "pin", "reindex", "state")
    limited = user(*jobs, limits=limits, INDEX=index, ALIAS=alias, COPY=copy)
    with pytest.raises(RefusedError, match="may not see all"):
        reindex(limited, index, copy, TEXT, alias=alias)
    for versions in ("check", "keep"):
        with pytest.raises(RefusedError, match="may not see all"):
            enrich(limited, index, TEXT, versions=versions)
    assert (indices.hits(index), cluster.find(path(copy))) == (before, None)


def test_tls_and_passwords(user, own_servers, monkeypatch):
    (url,) = own_servers("start", "--secure", "--tls", "--heap=400m")
    (authority,), address = own_servers("certificate"), urlsplit(url)
    default_context = ssl.create_default_context

    def as_strict_as_python_3_13(*arguments, **options):
        context = default_context(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_strict_as_python_3_13)
    assert connect(url, ca_cert=authority).request("GET", "/_cluster/health")["status"]
    with pytest.raises(AkeError, match="--ca-cert"):
        connect(url).request("GET", "/_cluster/health")
    stranger = connect(f"https://127.0.0.1:{address.port}", ca_cert=authority, user="admin", password="wrong-one")
    with pytest.raises(AkeError, match="did not accept the credentials") as refusal:
        stranger.request("GET", "/_cluster/health")
    assert "wrong-one" not in str(refusal.value)
