"""A loopback proxy before the test server, which records requests and can answer in its place."""

import socket
import struct
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import msgspec
from elastic_transport import TransportError

from es_ake.cluster.connection.nodes import exchange_from_settings
from es_ake.cluster.connection.settings import ClusterSettings

RESET = object()
"""An answer that breaks the connection."""


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes
    exchange: object

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def probes_updates(self):
        return self.path.endswith("/_bulk") and b'{"doc":{},"detect_noop"' in self.body

    @property
    def writes_documents(self):
        return self.path.endswith("/_bulk") and "es-ake-state" not in self.path and not self.probes_updates

    @property
    def reads_documents(self):
        return self.path.endswith("/_search") and b'"_source":true' in self.body

    def forward(self, target=None):
        """The real server's status and body."""
        headers = {name: value for name, value in self.headers.items() if name in ("content-type", "accept")}
        try:
            return self.exchange(self.method, target or self.target, self.body or None, headers)
        except TransportError:
            return 502, b"<html>Bad Gateway</html>"


def error(status, kind, reason="made up by the test"):
    return status, {"error": {"type": kind, "reason": reason}, "status": status}


class Proxy(ThreadingHTTPServer):
    """`intercept(request)` gives a status and a body, or RESET, or None to let the request through."""

    def __init__(self, upstream, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.exchange = exchange_from_settings(ClusterSettings(url=upstream))
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.intercept = lambda request: None
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def once(self, matches, answer):
        """Intercept only the first request that matches."""
        unused = [answer]
        self.intercept = lambda request: unused.pop()(request) if unused and matches(request) else None

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body, self.server.exchange)
        self.server.requests.append(request)
        answer = self.server.intercept(request) or request.forward()
        if answer is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            self.connection.close()
            return
        status, reply = answer
        reply = reply if isinstance(reply, bytes) else msgspec.json.encode(reply)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST = do_DELETE = do_HEAD = respond  # noqa: N815

    def log_message(self, *_):
        pass
