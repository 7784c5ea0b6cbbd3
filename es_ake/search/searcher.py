"""The Python API for searching and faceting."""

import time
from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from es_ake.cluster.connection.transport import connect
from es_ake.files import field_parts, field_values
from es_ake.search.counts import ValueCounts, by_year, commonest, most_typical, total_of
from es_ake.search.errors import NoSuchDocumentError, QueryError
from es_ake.search.excerpts import Highlighter
from es_ake.search.hierarchy import around, hierarchy_of, top_values
from es_ake.search.hits import Document, Hits, as_document, as_hit, source_fields
from es_ake.search.labels import Labels
from es_ake.search.layout import Choices, Layout
from es_ake.search.matching import Match, documents_dsl
from es_ake.search.query import Query, any_of, sendable
from es_ake.search.suggestions import suggestions
from es_ake.search.view import Selection, View

Asked: TypeAlias = str | Query | Selection

DEEPEST_HIT = 10_000
"""How far servers page by default."""
_MOST_BUCKETS = 10_000
_LAYOUT_SECONDS = 2
_VIEW_SECONDS = 300
_LIKENESS_CHARS = 3000
_MOST_SHARED_KEYWORDS = 50


class Bucket(Struct):
    """A value to filter by, its usual spelling, and how many documents have it."""

    value: str
    label: str
    count: int


class Facet(Struct):
    """Values among `total` documents. Counts are always right; unless `exact`, a commoner value may be missing."""

    total: int
    buckets: list[Bucket]
    exact: bool


class Branch(Facet):
    """The topics or concepts just below one, or else those at the top."""

    path: list[Bucket] = []
    """The broader ones from the top down, and last the one itself. Each is counted as if it were the filter."""


class Searcher:
    """Searches an enriched index, alias or pattern. It only reads, and is safe to share between threads.

    `cluster` is a URL or a client, and defaults to ES_AKE_URL. `fields` are the text fields to search,
    and default to those that were enriched. `facets` are fields of the index's own to count and filter by.
    `shown` are those that `document` gives, and default to the searched ones.
    """

    def __init__(
        self,
        index: str,
        cluster: Any = None,
        fields: Sequence[str] = (),
        *,
        facets: Sequence[str] = (),
        shown: Sequence[str] = (),
    ) -> None:
        self.index = index
        self._cluster = connect(cluster)
        self._choices = Choices(fields, facets, shown)
        self._last_view = View(self._cluster, index, Layout.read(self._cluster, index, self._choices))
        self._checked = time.monotonic()

    @property
    def layout(self) -> Layout:
        """What the index's fields are for."""
        return self._view().layout

    @property
    def labels(self) -> Labels:
        """The usual spellings of its keywords."""
        return self._view().labels

    def select(self, query: Asked) -> Selection:
        """A query, understood once. It can stand for the query in several calls."""
        return self._view().select(query)

    def search(self, query: Asked = "", size: int = 10, page: int = 1) -> Hits:
        """The best documents. Pages count from 1."""
        view = self._view()
        selection = view.select(query)
        return _page(view, view.dsl(selection), selection, size, page)

    def document(self, id: str, query: Asked = "", index: str | None = None) -> Document:
        """A document to read, with a query's words marked too. `index` tells apart those that share an id."""
        view = self._view()
        return as_document(self._found(view, id, index), view, view.select(query))

    def similar(self, id: str, query: Asked = "", size: int = 10, page: int = 1, index: str | None = None) -> Hits:
        """The documents of a query that share most of a document's rarer keywords and words."""
        view = self._view()
        found, layout, selection = self._found(view, id, index), view.layout, view.select(query)
        source, field = found.get("_source", {}), layout.field("keywords")
        keywords = list(map(str, field_values(source, field)))[:_MOST_SHARED_KEYWORDS]
        ways: list[dict[str, Any]] = [{"term": {field: {"value": value, "boost": 2}}} for value in keywords]
        text = Highlighter().excerpt(field_parts(source, layout.texts), _LIKENESS_CHARS).text
        if text and (fields := [name for name in layout.searchable.get("", ()) if name not in layout.unanalysed]):
            likeness = {"fields": fields, "like": text, "min_term_freq": 1, "min_doc_freq": 2, "boost": 0.3}
            ways.append({"more_like_this": likeness | {"fail_on_unsupported_field": False}})
        itself = documents_dsl(found["_index"], [found["_id"]])
        dsl = {"bool": {"must": any_of(*ways), "filter": view.dsl(selection), "must_not": itself}}
        return _page(view, dsl, Selection(selection.query, Match(values=keywords)), size, page)

    def facets(self, query: Asked = "", size: int = 20, by: str = "keywords") -> Facet:
        """The commonest values among the documents of a query. `by` is one of our facets, or of the index's own."""
        view = self._view()
        field = view.layout.facet_field(by)
        count = by_year if field in view.layout.dates else commonest
        return _facet(view, count(view.among(view.select(query)), field, _checked(size)), by)

    def tree(self, query: Asked = "", size: int = 20, by: str = "concepts") -> Branch:
        """The topics or concepts above and just below the query's last one. Without one, those at the top."""
        if by not in ("topics", "concepts"):
            raise QueryError("Only topics and concepts form a tree.")
        view = self._view()
        selection, field, topic_list = view.select(query), view.layout.field(by), view.layout.topic_list
        chosen = getattr(selection.query, by)
        if chosen and (hierarchy := hierarchy_of(chosen[-1], by, topic_list)):
            search = view.among(selection.without(**{by: chosen[:-1]}))
            path, counts = around(search, field, _checked(size), chosen[-1], hierarchy)
        else:
            path, counts = {}, top_values(view.among(selection), field, _checked(size), by, topic_list)
        steps = [Bucket(value, value, count) for value, count in path.items()]
        return Branch(counts.total, _facet(view, counts, by).buckets, counts.exact, steps)

    def typical(self, query: Asked, size: int = 20) -> Facet:
        """The keywords that set the documents of a query apart from the rest of the index, most typical first."""
        view = self._view()
        if not (selection := view.select(query)).query.narrows:
            raise QueryError("Typical keywords need a query or a filter, to compare with the whole index.")
        field, asked = view.layout.field("keywords"), [*selection.query.keywords, *selection.query.any_keywords]
        return _facet(view, most_typical(view.among(selection), field, _checked(size), asked))

    def related(self, keyword: str, size: int = 20) -> Facet:
        """The keywords that go with this one more often than chance would have it."""
        return self.typical(Query(keywords=[keyword]), size)

    def suggest(self, prefix: str, query: Asked = "", size: int = 10) -> Facet:
        """The commonest keywords in the documents of a query that have a word or an alias which starts so."""
        view = self._view()
        return _facet(view, suggestions(view, sendable(prefix).lstrip(), view.select(query), _checked(size)))

    def resolved(self, query: str | Query) -> Query:
        """The query with each filter as the index spells it: "Neural Networks" becomes "neural network"."""
        return self._view().resolved(query)

    def value_of(self, phrase: str, language: str | None = None) -> str:
        """The value that a filter for a phrase uses or, if no document has one, the value that it would be given."""
        view, phrase = self._view(), sendable(phrase)
        return view.held_value(phrase) or view.speller.valuer(language or view.speller.languages[0]).value(phrase)

    def _view(self) -> View:
        """An index can be enriched, rebuilt or replaced behind its alias while we search it."""
        view, now = self._last_view, time.monotonic()
        if now - self._checked > _LAYOUT_SECONDS:
            layout = Layout.read(self._cluster, self.index, self._choices)
            if layout != view.layout or now - view.since > _VIEW_SECONDS or view.speller.saw_nothing:
                view = self._last_view = View(self._cluster, self.index, layout)
            self._checked = now
        return view

    def _found(self, view: View, id: str, index: str | None) -> dict[str, Any]:
        # A search, unlike a GET, needs no routing, spans an alias or a data stream, and obeys an alias's filter.
        search = view.within(documents_dsl(index and sendable(index), [sendable(id)]))
        body = {"size": 1, "_source": [*source_fields(view.layout), *view.layout.shown]}
        if not (id and (hits := search(body)["hits"]["hits"])):
            raise NoSuchDocumentError(f"{self.index} has no document with the id {sendable(id)!r}.")
        found: dict[str, Any] = hits[0]
        return found


def _page(view: View, dsl: dict[str, Any], selection: Selection, size: int, page: int) -> Hits:
    if size < 1 or page < 1 or size * page > DEEPEST_HIT:
        raise QueryError(f"Size and page start at 1, and reach the first {DEEPEST_HIT:,} hits. Narrow the search.")
    body = {"from": size * (page - 1), "size": size, "track_total_hits": True, "_source": source_fields(view.layout)}
    if tie_breaker := view.layout.own.get("hash"):
        # A server leaves ties in the order of writing, so an update would move a document to another page.
        body["sort"] = ["_score", {tie_breaker: {"unmapped_type": "keyword"}}]
    reply, match = view.within(dsl)(body), selection.match
    hits = [as_hit(hit, view, selection) for hit in reply["hits"]["hits"]]
    return Hits(total_of(reply), hits, match.corrected, match.partial, match.complete)


def _facet(view: View, counts: ValueCounts, by: str = "keywords") -> Facet:
    values = list(counts.by_value)
    labels = view.labels.of(values) if by == "keywords" else {value: value for value in values}
    buckets = [Bucket(value, labels[value], count) for value, count in counts.by_value.items()]
    return Facet(counts.total, buckets, counts.exact)


def _checked(size: int) -> int:
    if not 1 <= size <= _MOST_BUCKETS:
        raise QueryError(f"A facet has from 1 to {_MOST_BUCKETS:,} values.")
    return size
