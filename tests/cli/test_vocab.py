import datetime
import gzip
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

TRIPLE = '<http://example.org/{0}> <http://www.w3.org/2004/02/skos/core#prefLabel> "{0}"@en .\n'
MESH = "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Cough</String>"
TITLES = "enwiki-latest-all-titles-in-ns0.gz"


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("README.txt", "About this file")
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ES_AKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def published(monkeypatch):
    """The files of a loopback mirror, which `vocab install` is pointed at. A pair gives headers too."""
    files = {
        TITLES: gzip.compress(b"page_title\nWind_farm\n"),
        "agrovoc_core.nt.zip": zipped("agrovoc_core.nt", TRIPLE.format("maize")),
        f"desc{datetime.date.today().year - 1}.gz": gzip.compress(
            f"{MESH}</DescriptorName></DescriptorRecord></DescriptorRecordSet>".encode()
        ),
        "CSO.3.5.csv.zip": zipped("CSO.csv", '"<t:a>","<http://www.w3.org/2004/02/skos/core#prefLabel>","cache"@en .'),
        "stw.ttl.zip": zipped("stw.ttl", TRIPLE.format("tariff")),
    }

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            files["User-Agent"] = self.headers["User-Agent"]
            if (file := files.get(self.path[1:])) is None:
                self.send_error(404)
                return
            body, headers = file if isinstance(file, tuple) else (file, {})
            self.send_response(200)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ES_AKE_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        server.shutdown()


def test_a_download_says_how_to_reach_whoever_runs_it(es_ake, published, monkeypatch):
    monkeypatch.setenv("ES_AKE_CONTACT", "team@example.org\r\nX: y")
    assert es_ake("vocab", "install", "wikipedia").status == 0
    assert published["User-Agent"].endswith(" (team@example.org%0D%0AX:%20y)")


def test_install_gets_the_five_once(es_ake, published, home):
    run = es_ake("vocab", "install", "--json")
    assert run.status == 0
    assert {line["name"]: (line["terms"], line["contexts"]) for line in run.lines} == {
        "wikipedia": (1, []),
        "agrovoc": (1, ["agriculture"]),
        "mesh": (1, ["health"]),
        "cso": (1, ["computer_science"]),
        "stw": (1, ["economics"]),
    }
    assert [path.name for path in home.iterdir()] == ["vocabularies"]
    published.clear()
    assert es_ake("vocab", "install").status == 0


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "404"),
        ((b"Wind", {"Content-Length": 99}), "ended after 4 of 99 bytes"),
        ((b"Wind", {"Content-Length": 10**12}), "over the limit"),
        ((b"Sign in", {"Content-Type": "text/html"}), "a web page"),
        (gzip.compress(b"Wind\n")[:-5], "cut short"),
    ],
    ids=range(5),
)
def test_a_failed_download_keeps_the_old_one_and_the_others_go_on(es_ake, published, answer, message):
    old = es_ake("vocab", "install", "wikipedia", "--json").lines
    published[TITLES] = answer
    run = es_ake("vocab", "install", "wikipedia", "stw", "--update", "--json")
    assert run.status == 1
    assert message in run.err
    assert es_ake("vocab", "list", "--json").lines == run.lines + old


def test_an_unknown_name_is_refused_before_any_download(es_ake, published, home):
    run = es_ake("vocab", "install", "stw", "wordnet")
    assert (run.status, home.exists()) == (2, False)
    assert "wikipedia, agrovoc, mesh, cso, stw" in run.err


def test_build_look_up_and_remove(es_ake, tmp_path):
    (tmp_path / "terms.csv").write_text("label,broader\nWind farms,Energy\n")
    assert (
        "energy, news"
        in es_ake("vocab", "build", "Own", tmp_path / "terms.csv", "--context", "news", "--context", "energy").out
    )
    assert es_ake("vocab", "lookup", "wind-farm", "--json").lines == [
        {"vocabulary": "own", "key": "wind farm", "id": "Wind farms", "label": "Wind farms", "broader": ["Energy"]}
    ]
    assert "Energy" in es_ake("vocab", "lookup", "wind", "farm").out
    assert "No vocabulary holds" in es_ake("vocab", "lookup", "tide").err
    assert es_ake("vocab", "remove", "own").status == 0
    assert es_ake("vocab", "remove", "own").status == 2
    assert "vocab install" in es_ake("vocab", "list").err


def test_a_damaged_vocabulary_is_named_and_can_be_removed(es_ake, home):
    (home / "vocabularies").mkdir(parents=True)
    (home / "vocabularies" / "mesh.vocab").write_bytes(b"")
    assert "es-ake vocab remove mesh" in es_ake("vocab", "list").err
    assert es_ake("vocab", "remove", "mesh").status == 0
