"""A read-only HTTP server for the page. The cluster's address and credentials stay on this side of it."""

import ipaddress
import logging
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs

import msgspec

from es_ake.cluster.connection.errors import ResponseError, UnreachableError
from es_ake.errors import AkeError, RefusedError
from es_ake.search.errors import NoSuchDocumentError, NotReadyError, QueryError
from es_ake.search.searcher import Searcher
from es_ake.web.api import QUESTIONS

log = logging.getLogger(__name__)

_SCRIPTS = ("page", "links", "results", "facets", "suggestions")
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in _SCRIPTS},
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?")


class PageServer(ThreadingTCPServer):
    """Serves the page of one index."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, searcher: Searcher, host: str = "127.0.0.1", port: int = 0, names: Iterable[str] = ()) -> None:
        self.searcher = searcher
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            raise RefusedError(f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.") from error
        address, port = self.socket.getsockname()[:2]
        self.is_private = ipaddress.ip_address(address).is_loopback
        self.url = f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
        self._names = {"localhost", "127.0.0.1", "::1", *(_host_name(name) or name for name in (host, *names))}

    def answers_to(self, host_header: str) -> bool:
        """Whether a browser meant us. Another site can point its own name at this address, but not a bare address."""
        name = _host_name(host_header)
        with suppress(ValueError):
            if not self.is_private and ipaddress.ip_address(name):
                return True
        return bool(name) and name in self._names


def _host_name(host: str) -> str:
    match = _HOST.fullmatch(host.lower())
    return match[1] or match[2] if match else ""


def _public_reason(error: AkeError, index: str) -> str:
    kind = error.kind if isinstance(error, ResponseError) else None
    if kind == "index_not_found_exception":
        return f"The index {index} does not exist any more."
    if kind == "index_closed_exception":
        return f"The index {index} is closed."
    if isinstance(error, UnreachableError):
        return "The cluster does not answer. The server's log says more."
    return "This search failed. The server's log says why."


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    protocol_version = "HTTP/1.1"
    # With Nagle's algorithm, the body would wait 40 ms behind the headers.
    disable_nagle_algorithm = True
    timeout = 60

    def handle(self) -> None:
        # The page drops a request as soon as the next key is pressed.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        path, _, parameters = self.path.partition("?")
        if not self.server.answers_to(self.headers.get("Host", "")):
            self._refuse(HTTPStatus.FORBIDDEN, "Unknown host name. Start `es-ake serve` with --allow-host NAME.")
        elif path in _FILES:
            name, content_type = _FILES[path]
            self._send(HTTPStatus.OK, files("es_ake.web").joinpath("static", name).read_bytes(), content_type)
        elif path not in QUESTIONS:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            self._refuse(HTTPStatus.FORBIDDEN, "Other sites may not search through this one.")
        else:
            self._answer(path, parameters)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _answer(self, path: str, parameters: str) -> None:
        try:
            answer = QUESTIONS[path](self.server.searcher, parse_qs(parameters))
        except NoSuchDocumentError:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such document. It may have been deleted.")
        except QueryError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except NotReadyError as error:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        except AkeError as error:
            # This message can name the cluster's address or its user.
            log.error("Error: %s", error)
            self._refuse(HTTPStatus.BAD_GATEWAY, _public_reason(error, self.server.searcher.index))
        else:
            self._send(HTTPStatus.OK, msgspec.json.encode(answer), "application/json")

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, msgspec.json.encode({"error": message}), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, content_type: str) -> None:
        self.send_response_only(status)
        headers = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Length": str(len(body)), **_HEADERS}
        if "Content-Length" in self.headers or "Transfer-Encoding" in self.headers:
            headers["Connection"] = "close"  # The unread body would pass for the next request.
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        log.debug(format, *args)
