import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.request import urlopen

import pytest

from es_ake import Searcher, connect
from es_ake.cluster.connection.errors import UnreachableError
from es_ake.errors import RefusedError
from es_ake.web.server import PageServer
from tests.proxy import RESET
from tests.web.conftest import serving


def fetch(site, target, method="GET", **headers):
    with closing(HTTPConnection(*site.server_address)) as connection:
        connection.request(method, target, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def test_the_page_allows_only_its_own_scripts(site):
    status, _, headers = fetch(site, "/")
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("search.example", 200), ("localhost.example", 403), ("", 403)],
)
def test_the_host_header_is_checked(site, host, status):
    assert fetch(site, "/", Host=host)[0] == fetch(site, "/api/search", Host=host)[0] == status


def test_it_only_answers_its_own_questions(site):
    assert {fetch(site, "/api/search", method)[0] for method in ("POST", "PUT", "DELETE")} == {501}
    assert {fetch(site, target)[0] for target in ("/_search", "/../server.py", "/static/page.js")} == {404}
    assert fetch(site, "/api/search", Sec_Fetch_Site="cross-site")[0] == 403


@pytest.mark.parametrize("parameters", ["page=0", "page=x", "page=1001", "page=" + "9" * 5000, "q=" + "x" * 1001])
def test_bad_parameters_get_a_message(site, parameters):
    status, body, _ = fetch(site, f"/api/search?{parameters}")
    assert (status, list(json.loads(body))) == (400, ["error"])


def test_only_the_operators_fields_can_be_read_or_filtered(site):
    assert json.loads(fetch(site, "/api/document?doc=0")[1])["fields"] == {}
    assert fetch(site, "/api/search?where.url=x")[0] == 400
    assert [fetch(site, f"/api/document?{which}")[0] for which in ("", "doc=none", "doc=0&in=other")] == [404] * 3


def test_the_clusters_errors_stay_out_of_the_browser(site, monkeypatch):
    def fail(*_):
        raise UnreachableError("Cannot reach the cluster as user ana")

    monkeypatch.setattr(site.searcher, "search", fail)
    status, body, _ = fetch(site, "/api/search")
    assert status == 502
    assert "ana" not in body


@pytest.mark.parametrize(
    ("answer", "message"), [(RESET, "does not answer"), ((200, b"<h1>Sign in</h1>"), "This search failed")]
)
def test_a_failing_cluster_is_outlasted(site, proxy, answer, message):
    with serving(Searcher(site.searcher.index, connect(proxy.url, patience=0.1))) as behind:
        proxy.intercept = lambda request: answer
        status, body, _ = fetch(behind, "/api/search")
        assert status == 502 and message in body
        proxy.intercept = lambda request: None
        assert fetch(behind, "/api/search")[0] == 200


def test_a_port_in_use_is_refused(site):
    with pytest.raises(RefusedError, match="--port"):
        PageServer(site.searcher, port=site.server_address[1])


def test_the_command_listens_on_loopback_until_interrupted(site, server_url):
    command = [sys.executable, "-m", "es_ake", "serve", site.searcher.index, "--port", "0", "--url", server_url]
    # A shell starts its background jobs with SIGINT ignored.
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **interruptible) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with urlopen(f"{url}api/search?q=rover") as response:
                assert json.load(response)["total"] == 2
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
