import threading

import pytest

from es_ake import Searcher
from es_ake.web.server import PageServer
from tests.search.enriched import SCIENCE, enriched
from tests.server import Indices

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(cluster):
    """A running page, with one document whose every field is markup."""
    indices = Indices(cluster)
    escaped = "😀 quartz &lt;img src=x onerror=alert(1)&gt;"
    awkward = {"title": escaped, "text": escaped, "ake_keywords": [MARKUP], "ake_context": [MARKUP]}
    awkward |= {"ake_topics": [MARKUP], "ake_all_topics": [MARKUP]}
    with PageServer(Searcher(enriched(indices, [*SCIENCE, awkward]), cluster), names=["Search.example"]) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
    indices.remove_all()
