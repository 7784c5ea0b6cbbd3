"""What the page can ask: three fixed questions, with no way to send the cluster a request of its own."""

from collections.abc import Callable
from typing import Any, TypeAlias

from es_ake.search.query import Query, QueryError
from es_ake.search.searcher import DEEPEST_HIT, Searcher

Parameters: TypeAlias = dict[str, list[str]]

_PAGE_SIZE = 10
_KEYWORDS, _MORE_KEYWORDS, _OTHER_VALUES, _SUGGESTIONS = 15, 50, 10, 8
_TOPICS = 200
# The concepts above a chosen one hold all its documents, so they head the list and the page leaves them out.
_ANCESTORS = 20


def _search(searcher: Searcher, parameters: Parameters) -> dict[str, Any]:
    page = _first(parameters, "page") or "1"
    if not page.isdecimal() or len(page) > len(str(DEEPEST_HIT)):
        raise QueryError("There is no such page.")
    query = searcher.resolved(_query(parameters))
    found = searcher.search(query, _PAGE_SIZE, int(page))
    return {
        "index": searcher.index,
        "query": query,
        "labels": list(searcher.labels.of(query.keywords).values()),
        "total": found.total,
        "pages": -(-min(found.total, DEEPEST_HIT) // _PAGE_SIZE),
        "hits": found.hits,
    }


def _facets(searcher: Searcher, parameters: Parameters) -> dict[str, Any]:
    query = searcher.resolved(_query(parameters))
    size = _MORE_KEYWORDS if "more" in parameters else _KEYWORDS
    if "typical" in parameters and query != Query():
        keywords = searcher.typical(query, size)
    else:
        size += len(query.keywords)
        keywords = searcher.facets(query, size)
    others = {"topics": _TOPICS, "context": _OTHER_VALUES, "concepts": _OTHER_VALUES + _ANCESTORS}
    return {
        "keywords": keywords,
        "more": len(keywords.buckets) == size,
        **{role: searcher.facets(query, most, role) for role, most in others.items() if role in searcher.layout.own},
    }


def _suggest(searcher: Searcher, parameters: Parameters) -> object:
    return searcher.suggest(_first(parameters, "prefix"), _query(parameters), _SUGGESTIONS)


def _query(parameters: Parameters) -> Query:
    return Query(
        _first(parameters, "q"), *(parameters.get(name, ()) for name in ("keyword", "context", "concept", "topic"))
    )


def _first(parameters: Parameters, name: str) -> str:
    return parameters.get(name, [""])[0]


QUESTIONS: dict[str, Callable[[Searcher, Parameters], object]] = {
    "/api/search": _search,
    "/api/facets": _facets,
    "/api/suggest": _suggest,
}
