import base64
import pickle
import socket
import ssl
import time

import pytest
import trustme
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from elasticsearch import Elasticsearch
from opensearchpy import OpenSearch

from es_ake import AkeError, RefusedError, connect, enrich
from es_ake.cluster.connection.nodes import _addresses
from es_ake.cluster.connection.settings import ClusterSettings
from es_ake.cluster.connection.transport import name_lists, path
from tests.proxy import Proxy, error

SECRET = "s3cret-value"


@pytest.fixture
def dead_url():
    """A port of our own on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def stand_in(dead_url):
    """A server that answers every request with an empty object."""
    with Proxy(dead_url) as proxy:
        proxy.intercept = lambda _: (200, {})
        yield proxy


def test_a_missing_index_is_named(cluster, indices):
    with pytest.raises(RefusedError, match=f"no such index.*{indices.prefix}"):
        cluster.search(indices.name(), {})


def test_names_stay_within_their_segment():
    assert path("a/../b?c#d", "_search") == "/a%2F..%2Fb%3Fc%23d/_search"
    with pytest.raises(RefusedError):
        path("", "_search")
    lists = list(name_lists(f"index-{number}" for number in range(900)))
    assert (len(",".join(lists).split(",")), max(map(len, lists)) < 2100) == (900, True)


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"api_key": "abc="}, "ApiKey abc="),
        ({"api_key": "id:key"}, "ApiKey aWQ6a2V5"),
        ({"user": "me", "password": "pw"}, "Basic bWU6cHc="),
    ],
)
def test_credentials_and_a_path_prefix_are_sent(stand_in, settings, header):
    connect(f"{stand_in.url}/behind/proxy/", **settings).request("GET", "/x")
    assert (stand_in.requests[0].path, stand_in.requests[0].headers["authorization"]) == ("/behind/proxy/x", header)


def test_the_environment_names_the_cluster(stand_in, monkeypatch):
    monkeypatch.setenv("ES_AKE_URL", stand_in.url.replace("//", "//me:p%40w@"))
    connect().request("GET", "/")
    assert stand_in.requests[0].headers["authorization"] == "Basic bWU6cEB3"


def test_a_cloud_id_names_a_host():
    (node,) = _addresses(ClusterSettings(cloud_id="name:" + base64.b64encode(b"example.test$abc$kb").decode()))
    assert (node.scheme, node.host, node.port) == ("https", "abc.example.test", 443)


def test_a_dead_host_among_several_is_passed_over(stand_in, dead_url):
    cluster = connect(f"{dead_url},{stand_in.url}")
    assert [cluster.request("GET", "/") for _ in range(4)] == [{}] * 4


def test_no_message_holds_a_secret(stand_in, dead_url):
    stand_in.intercept = lambda request: error(401, "security_exception", f"bad key {SECRET}")
    for url, settings, remedy in [
        (dead_url.replace("//", f"//me:{SECRET}@"), {"patience": 0}, "Cannot reach"),
        (f"me:{SECRET}@127.0.0.1", {}, "malformed"),
        (stand_in.url, {"api_key": SECRET}, "ES_AKE_API_KEY"),
        (stand_in.url, {"api_key": f"{SECRET}\nx"}, "unusual character"),
        (stand_in.url, {"password": SECRET}, "needs a password"),
    ]:
        with pytest.raises(RefusedError, match=remedy) as raised:
            connect(url, **settings).request("GET", "/")
        assert SECRET not in str(raised.value) + repr(ClusterSettings(url=url))


def test_no_secret_is_stored(indices, proxy):
    enrich(connect(proxy.url, user="me", password=SECRET), indices.create([{"text": "Solar panels"}]), ["text"])
    assert any("es-ake-state/_bulk" in each.path for each in proxy.requests)
    assert not any(SECRET.encode() in each.body for each in proxy.requests)


def test_another_process_reaches_the_cluster_as_the_callers_client_does(stand_in):
    with Elasticsearch(f"{stand_in.url}/prefix", api_key=SECRET) as client:
        pickle.loads(pickle.dumps(connect(client))).request("GET", "/x")
    assert (stand_in.requests[0].path, stand_in.requests[0].headers["authorization"]) == (
        "/prefix/x",
        f"ApiKey {SECRET}",
    )


def test_several_workers_need_a_client_that_can_be_passed_on(server_url, indices):
    index = indices.create([{"text": "Solar panels"}] * 30)
    with Elasticsearch(server_url) as client:
        assert enrich(client, index, ["text"], workers=2).written == 30
    with OpenSearch(server_url) as client, pytest.raises(RefusedError, match="one worker"):
        enrich(client, index, workers=2)
    with Elasticsearch(server_url.replace("http:", "https:"), ssl_context=ssl.create_default_context()) as client:
        assert not connect(client).is_portable


def test_a_clients_requests_get_our_timeout(stand_in):
    stand_in.intercept = lambda _: time.sleep(0.3) or (200, {})
    for client in (Elasticsearch(stand_in.url), OpenSearch(stand_in.url)):
        with client, pytest.raises(AkeError, match="Cannot reach"):
            connect(client, timeout=0.05, patience=0).request("GET", "/")


def test_something_that_is_no_cluster_is_said_to_be_none(stand_in):
    stand_in.intercept = lambda _: (200, b"<html>Kibana</html>")
    with pytest.raises(RefusedError, match="Check the URL"):
        connect(stand_in.url).request("GET", "/")


def test_a_search_that_misses_a_shard_is_an_error(stand_in):
    stand_in.intercept = lambda _: (200, {"_shards": {"total": 2, "successful": 1, "failed": 0}})
    with pytest.raises(AkeError, match="shards"):
        connect(stand_in.url, patience=0).search("index", {})


def test_tls_is_verified_and_a_client_certificate_is_shown(dead_url, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    ours, files = authority.issue_cert("worker.test"), {}
    pems = {"ca_cert": authority.cert_pem, "client_cert": ours.cert_chain_pems[0], "client_key": ours.private_key_pem}
    for name, pem in pems.items():
        files[name] = str(tmp_path / name)
        pem.write_to_path(files[name])
    identity = {name: files[name] for name in ("client_cert", "client_key")}
    with Proxy(dead_url, context) as server:
        server.intercept = lambda _: (200, {})
        assert connect(server.url, **files).request("GET", "/") == {}
        with pytest.raises(RefusedError, match="--ca-cert"):
            connect(server.url, patience=0, **identity).request("GET", "/")
        with pytest.raises(RefusedError):
            connect(server.url, patience=0, ca_cert=files["ca_cert"]).request("GET", "/")
        context.verify_mode = ssl.CERT_NONE
        assert connect(server.url, insecure=True).request("GET", "/") == {}
        with pytest.raises(RefusedError, match="missing"):
            connect(server.url, ca_cert=str(tmp_path / "missing.pem"))


def test_an_aws_signature_fits_the_request_as_it_arrives(stand_in, monkeypatch):
    for name, value in {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    connect(stand_in.url, aws_region="eu-west-1").request(
        "POST", path("a*,b", "_search"), {"é": 1}, preference="_shards:0|x y"
    )
    (sent,) = stand_in.requests
    authorization = sent.headers["authorization"]
    signed = {name: sent.headers[name] for name in authorization.split("SignedHeaders=")[1].split(",")[0].split(";")}
    arrived = AWSRequest(sent.method, stand_in.url + sent.target, signed, sent.body)
    arrived.context["timestamp"] = signed["x-amz-date"]
    signer = SigV4Auth(Credentials("test", "test"), "es", "eu-west-1")
    assert authorization.endswith(
        signer.signature(signer.string_to_sign(arrived, signer.canonical_request(arrived)), arrived)
    )
    assert "eu-west-1/es/aws4_request" in authorization
