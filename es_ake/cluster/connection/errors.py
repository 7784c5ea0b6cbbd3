"""What a cluster's failures mean to the user."""

from typing import Any

import msgspec

from es_ake.errors import AkeError, RefusedError

INDEX_UNAVAILABLE = ("cluster_block_exception", "index_closed_exception", "index_not_found_exception")


class UnreachableError(AkeError):
    """No node answered."""


class NeverReachedError(UnreachableError, RefusedError):
    """No node answered the very first request."""


class PartialResultError(AkeError):
    """Some shards did not take part in a request. Its argument is the index's name."""

    def __str__(self) -> str:
        return f"Some shards of {self.args[0]} do not answer. Check the cluster's health."


class BlockedError(RefusedError):
    """An index is closed or read-only."""


class FullDiskError(BlockedError):
    """An index is read-only until its disk has room again."""


class IndexStoppedError(AkeError):
    """One index cannot be worked on for now. Others can."""


class HeldError(IndexStoppedError):
    """An index's writes must wait for something that ends by itself."""


class ExternalVersionsError(IndexStoppedError):
    """An index's writers choose its documents' versions."""


class ResponseError(AkeError):
    """The cluster answered with an error."""

    def __init__(self, message: str, status: int, kind: str) -> None:
        super().__init__(message, status, kind)
        self.status = status
        self.kind = kind

    def __str__(self) -> str:
        return str(self.args[0])


class RejectedError(ResponseError, RefusedError):
    """The request itself is at fault, so sending it again cannot help."""


def kind_and_reason(error: Any) -> tuple[str, str]:
    """The type and the most telling reason in the `error` of a reply or of a bulk item."""
    if not isinstance(error, dict):
        return "", str(error or "")[:500]
    error = (error.get("root_cause") or [error])[0]
    reasons = [error.get("reason"), (error.get("caused_by") or {}).get("reason")]
    return str(error.get("type", "")), ": ".join(str(reason)[:500] for reason in reasons if reason)


def response_error(status: int, body: bytes) -> ResponseError:
    """The error for a reply, which a proxy may have written in anything but JSON."""
    try:
        reply = msgspec.json.decode(body, type=dict[str, Any])
        # Amazon's gateway has its own names for it.
        kind, reason = kind_and_reason(reply.get("error") or reply.get("Message") or reply.get("message"))
    except ValueError:
        kind = reason = ""
    if status == 401:
        # The server's own wording can quote the credentials.
        message = "The cluster did not accept the credentials. Set ES_AKE_API_KEY, or ES_AKE_USER and ES_AKE_PASSWORD."
    elif status == 403 and kind != "cluster_block_exception":
        message = f"The cluster denied a request: {reason or 'HTTP 403'}. docs/connections.md lists the privileges."
    elif kind == "index_not_found_exception":
        message = f"The cluster has {reason}. Check the name, or make the index with `es-ake load`."
    elif reason:
        message = f"The cluster answered HTTP {status}: {reason}"
    else:
        message = f"The cluster answered HTTP {status} with no explanation. Check its address and any proxy before it."
    return (RejectedError if status < 500 and status != 429 else ResponseError)(message, status, kind)
