"""Plain JSON requests, which Elasticsearch and OpenSearch both take, and the policy for resending them."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from elastic_transport import TlsError, TransportError
from msgspec.structs import replace

from es_ake.cluster.connection.errors import (
    INDEX_UNAVAILABLE,
    NeverReachedError,
    PartialResultError,
    RejectedError,
    ResponseError,
    UnreachableError,
    response_error,
)
from es_ake.cluster.connection.nodes import ClientNodes, exchange_from_client, exchange_from_settings, nodes_of
from es_ake.cluster.connection.settings import ClusterSettings, environment_settings
from es_ake.cluster.connection.surrogates import decode_leniently
from es_ake.errors import RefusedError

T = TypeVar("T")

TRANSIENT = frozenset({429, 502, 503, 504})
FIRST_CONTACT_SECONDS = 1.5
"""A mistyped address should not take the whole patience to report."""


class Cluster:
    """A connection, safe to share between threads. Pickling it sends its settings, credentials included."""

    def __init__(self, settings: ClusterSettings, client: Any = None, reached: bool = False) -> None:
        self.settings = settings
        self.client = client
        self._reached = reached
        self._withheld: set[str] = set()
        self._exchange = (
            exchange_from_settings(settings) if client is None else exchange_from_client(client, settings.timeout)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _reconnect, (self.settings, None if self.client is None else nodes_of(self.client))

    @property
    def is_portable(self) -> bool:
        """Whether it can be pickled, for another process to use."""
        return self.client is None or nodes_of(self.client) is not None

    @cached_property
    def is_opensearch(self) -> bool:
        """Whether the server says that it is OpenSearch. Amazon's serverless one has no root page to ask."""
        if self.settings.aws_service == "aoss":
            return True
        root = self.if_offered("root page", self.request, "GET", "/") or {}
        return bool(root.get("version", {}).get("distribution") == "opensearch")

    def request(self, method: str, target: str, body: Any = None, **params: Any) -> Any:
        """Send a request that is safe to repeat, and decode its reply. Build `target` with `path`."""
        return decode(self.send(method, target, body, **params))

    def find(self, target: str, **params: Any) -> Any:
        """GET something, or None where it does not exist."""
        try:
            return self.request("GET", target, **params)
        except ResponseError as error:
            if error.status != 404:
                raise
            return None

    def if_offered(self, feature: str, request: Callable[..., T], *arguments: Any, **params: Any) -> T | None:
        """Make a request, or give None where the cluster lacks a feature or denies it. It is then not asked again."""
        if feature not in self._withheld:
            try:
                return request(*arguments, **params)
            except RejectedError as error:
                if error.kind in INDEX_UNAVAILABLE:
                    raise
                self._withheld.add(feature)
        return None

    def with_patience(self, patience: float, timeout: float | None = None) -> "Cluster":
        """The same cluster, for requests that should be given up sooner or later than usual."""
        settings = replace(self.settings, patience=patience, timeout=timeout or self.settings.timeout)
        return Cluster(settings, self.client, reached=True)

    def search(self, index: str, body: Mapping[str, Any], **params: Any) -> dict[str, Any]:
        """A search reply to which every shard contributed."""
        target = path(index, "_search")
        for _ in self.attempts():
            reply: dict[str, Any] = self.request("POST", target, body, allow_partial_search_results=False, **params)
            if is_complete(reply):
                return reply
        raise PartialResultError(index)

    def send(
        self, method: str, target: str, body: Any = None, *, resend: frozenset[int] | None = TRANSIENT, **params: Any
    ) -> bytes:
        """The bytes of a reply. A body of bytes is NDJSON. With `resend=None` the request goes out only once."""
        headers = {"accept": "application/json"}
        if isinstance(body, bytes):
            headers["content-type"] = "application/x-ndjson"
        elif body is not None:
            headers["content-type"] = "application/json"
            body = msgspec.json.encode(body)
        if query := {name: _parameter(value) for name, value in params.items() if value is not None}:
            target += "?" + urlencode(query, quote_via=quote)
        failure: Exception
        for _ in self.attempts():
            try:
                status, reply = self._exchange(method, target, body, headers)
            except TransportError as error:
                failure = self._unreachable(error)
                if resend is None:
                    break
                continue
            if status < 300:
                self._reached = True
                return reply
            failure = response_error(status, reply)
            if resend is None or status not in resend:
                break
        raise failure

    def attempts(self) -> Iterator[None]:
        """Yield at once, and then after growing pauses until patience runs out."""
        yield
        started, pause = time.monotonic(), 0.05
        patience = self.settings.patience if self._reached else min(self.settings.patience, FIRST_CONTACT_SECONDS)
        while time.monotonic() - started < patience:
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, 3.0)
            yield

    def _unreachable(self, error: TransportError) -> UnreachableError:
        where = " at " + error.__notes__[0] if hasattr(error, "__notes__") else ""
        remedy = (
            "Check http against https, --ca-cert, and --client-cert if the cluster asks for one."
            if isinstance(error, TlsError)
            else "Check that it runs, and --url or ES_AKE_URL."
        )
        cause = error.errors[0] if error.errors else error
        kind = UnreachableError if self._reached else NeverReachedError
        return kind(f"Cannot reach the cluster{where} ({cause.__cause__ or cause}). {remedy}")


@lru_cache(maxsize=8)
def _reconnect(settings: ClusterSettings, nodes: ClientNodes | None) -> Cluster:
    """Every unit of work brings its connection along, and a worker process should open it only once."""
    return Cluster(settings, nodes, reached=True)


def connect(target: Any = None, **settings: Any) -> Cluster:
    """A connection from a URL, a Cluster, or an `elasticsearch` or `opensearch-py` client; else from ES_AKE_URL."""
    if isinstance(target, Cluster):
        return target
    if isinstance(target, str | list | tuple):
        return Cluster(ClusterSettings().updated({**settings, "url": target}))
    if target is None and not settings.keys() & {"url", "cloud_id"}:
        settings = environment_settings() | settings
    return Cluster(ClusterSettings().updated(settings), client=target)


def path(*parts: str) -> str:
    """A request target in which each part, such as an index name, stays one segment."""
    if any(part in ("", ".", "..") for part in parts):
        raise RefusedError("An index name or an id is empty, or only dots.")
    return "/" + "/".join(quote(part, safe=",*") for part in parts)


def name_lists(names: Iterable[str]) -> Iterator[str]:
    """Index names joined by commas, in lists short enough for a request line."""
    joined = ""
    for name in names:
        if joined and len(quote(joined + name)) > 2000:
            yield joined
            joined = ""
        joined += f",{name}" if joined else name
    if joined:
        yield joined


def decode(reply: bytes, shape: Any = Any) -> Any:
    """Parse a reply."""
    try:
        return decode_leniently(reply, shape)
    except ValueError as error:
        raise RefusedError(f"The reply is not that of Elasticsearch or OpenSearch ({error}). Check the URL.") from error


def is_complete(reply: Mapping[str, Any]) -> bool:
    """Whether every shard answered. An unassigned one is not reported as failed, only as not successful."""
    shards = reply.get("_shards", {})
    return not reply.get("timed_out") and not shards.get("failed") and shards.get("successful") == shards.get("total")


def _parameter(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
