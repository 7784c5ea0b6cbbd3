"""What the page can ask: a few fixed questions, with no way to send the cluster a request of its own."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import structs

from es_ake.search.errors import QueryError
from es_ake.search.query import Query
from es_ake.search.searcher import DEEPEST_HIT, Facet, Searcher
from es_ake.search.view import Selection

Parameters: TypeAlias = dict[str, list[str]]

_PAGE_SIZE = 10
_SIMILAR = 5
_SUGGESTIONS = 8
_KEYWORDS = 15
_OTHER_VALUES = 8
_MORE_VALUES = 50
_MORE_BRANCHES = 200
_WHERE = "where."


def _search(searcher: Searcher, parameters: Parameters) -> dict[str, Any]:
    page = _first(parameters, "page") or "1"
    if not page.isdecimal() or len(page) > len(str(DEEPEST_HIT)):
        raise QueryError("There is no such page.")
    selection = _selection(searcher, parameters)
    found, query = searcher.search(selection, _PAGE_SIZE, int(page)), selection.query
    return {
        "index": searcher.index,
        "query": query,
        "labels": searcher.labels.of([*query.keywords, *query.any_keywords]),
        "total": found.total,
        "pages": -(-min(found.total, DEEPEST_HIT) // _PAGE_SIZE),
        "hits": found.hits,
        "explanation": selection.match.explanation,
        "empty": not (found.total or searcher.search("", 1).total),
    }


def _document(searcher: Searcher, parameters: Parameters) -> dict[str, Any]:
    wanted, index = _first(parameters, "doc"), _first(parameters, "in") or None
    document = searcher.document(wanted, _selection(searcher, parameters), index)
    similar = searcher.similar(wanted, size=_SIMILAR, index=index).hits
    return {"index": searcher.index, **structs.asdict(document), "similar": similar}


def _facets(searcher: Searcher, parameters: Parameters) -> dict[str, Any]:
    selection, layout = _selection(searcher, parameters), searcher.layout
    query, expanded = selection.query, parameters.get("more", ())

    def listed(name: str, count: Callable[[int], Facet], few: int, many: int = _MORE_VALUES) -> dict[str, Any]:
        size = many if name in expanded else few
        facet = count(size + 1)
        return {**structs.asdict(facet), "buckets": facet.buckets[:size], "more": len(facet.buckets) > size}

    def keywords(size: int) -> Facet:
        if "typical" in parameters and query.narrows:
            return searcher.typical(selection, size)
        # Where any value will do, each is counted without the others, since to choose it adds documents.
        return searcher.facets(selection.without(any_keywords=()), size)

    def where(name: str) -> dict[str, Any]:
        others = selection.without(where={other: values for other, values in query.where.items() if other != name})
        return listed(_WHERE + name, lambda size: searcher.facets(others, size, name), _OTHER_VALUES)

    def tree(name: str, by: str) -> dict[str, Any]:
        return listed(name, lambda size: searcher.tree(selection, size, by), _OTHER_VALUES, _MORE_BRANCHES)

    answer = {"keywords": listed("keyword", keywords, _KEYWORDS + len(query.keywords))}
    answer |= {by: tree(name, by) for name, by in (("topic", "topics"), ("concept", "concepts")) if by in layout.own}
    if "context" in layout.own:
        answer["context"] = listed("context", lambda size: searcher.facets(selection, size, "context"), _OTHER_VALUES)
    answer["where"] = {name: where(name) for name in [*({"language"} & layout.own.keys()), *layout.facets]}
    return answer


def _suggest(searcher: Searcher, parameters: Parameters) -> object:
    selection = _selection(searcher, parameters).without(any_keywords=())
    return searcher.suggest(_first(parameters, "prefix"), selection, _SUGGESTIONS)


def _selection(searcher: Searcher, parameters: Parameters) -> Selection:
    keywords, *others = (parameters.get(name, ()) for name in ("keyword", "context", "concept", "topic"))
    every, either = ((), keywords) if "any" in parameters else (keywords, ())
    where = {name.removeprefix(_WHERE): values for name, values in parameters.items() if name.startswith(_WHERE)}
    contexts, concepts, topics = others
    return searcher.select(Query(_first(parameters, "q"), every, contexts, concepts, topics, either, where, True))


def _first(parameters: Parameters, name: str) -> str:
    return parameters.get(name, [""])[0]


QUESTIONS: dict[str, Callable[[Searcher, Parameters], object]] = {
    "/api/search": _search,
    "/api/document": _document,
    "/api/facets": _facets,
    "/api/suggest": _suggest,
}
