"""Fetching the built-in vocabularies from their publishers."""

import datetime
import http.client
import os
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from es_ake.errors import AkeError, RefusedError
from es_ake.vocabulary.catalog import BUILT_IN_CONTEXTS, ENGLISH_ONLY

MAX_DOWNLOAD_BYTES = 2_000_000_000
TIMEOUT_SECONDS = 60


def addresses(name: str, language: str, mirror: str | None = None) -> list[str]:
    """Where a vocabulary may be, likeliest first. A mirror holds the publishers' files under their own names."""
    if name not in BUILT_IN_CONTEXTS:
        raise RefusedError(f"There is no built-in vocabulary {name!r}. There are: {', '.join(BUILT_IN_CONTEXTS)}.")
    if name in ENGLISH_ONLY and language != "en":
        raise RefusedError(f"{name} is published in English only.")
    # NLM keeps one year under this address, and moves on to the next around December.
    year = datetime.date.today().year
    found = {
        "wikipedia": [f"https://dumps.wikimedia.org/{language}wiki/latest/{language}wiki-latest-all-titles-in-ns0.gz"],
        "agrovoc": ["https://agrovoc.fao.org/latestAgrovoc/agrovoc_core.nt.zip"],
        "mesh": [
            f"https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh/desc{edition}.gz"
            for edition in (year, year + 1, year - 1)
        ],
        "cso": ["https://cso.kmi.open.ac.uk/download/version-3.5/CSO.3.5.csv.zip"],
        "stw": ["https://zbw.eu/stw/version/latest/download/stw.ttl.zip"],
    }[name]
    if mirror and not mirror.startswith(("http://", "https://")):
        raise RefusedError("A mirror's address starts with http:// or https://. For a local file, use `vocab build`.")
    return [f"{mirror.rstrip('/')}/{_file_name(url)}" for url in found] if mirror else found


@contextmanager
def downloaded(urls: list[str], folder: Path, on_progress: Callable[[int, int | None], None]) -> Iterator[Path]:
    """The first of `urls` that can be had, as a file under `folder` that lasts for the block.

    `on_progress` is told the bytes so far and, if known, in all.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".download-") as scratch:
        failures = []
        for url in urls:
            path = Path(scratch, _file_name(url))
            try:
                _fetch(url, path, on_progress)
            except (OSError, ValueError, http.client.HTTPException) as error:
                failures.append(f"Cannot download {url}: {error}.")
            else:
                yield path
                return
    raise AkeError(f"{failures[0]} Try again, or get the file another way and run `es-ake vocab build NAME FILE`.")


def _fetch(url: str, path: Path, on_progress: Callable[[int, int | None], None]) -> None:
    # Wikimedia turns away clients that do not name themselves, and asks for a way to reach whoever runs them.
    contact = f" ({quote(address, safe='@:/+')})" if (address := os.environ.get("ES_AKE_CONTACT")) else ""
    request = urllib.request.Request(url, headers={"User-Agent": f"es-ake/{version('es-ake')}{contact}"})
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        if response.headers.get_content_type() == "text/html":
            raise ValueError("the server sent a web page in place of the file")
        total = response.length
        while block := response.read(1 << 18):
            if max(file.tell(), total or 0) > MAX_DOWNLOAD_BYTES:
                raise ValueError(f"it is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
            file.write(block)
            on_progress(file.tell(), total)
        if total and file.tell() != total:
            raise ValueError(f"the connection ended after {file.tell():,} of {total:,} bytes")


def _file_name(url: str) -> str:
    return url.rpartition("/")[2]
