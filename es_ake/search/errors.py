"""Errors whose message says nothing of the cluster, so that anyone may see it."""

from es_ake.errors import RefusedError


class QueryError(RefusedError):
    """A request is past a limit, or asks for something that the index lacks."""


class NoSuchDocumentError(QueryError):
    """No document that the user may read has an id."""


class NotReadyError(RefusedError):
    """An index is missing or was never enriched."""
