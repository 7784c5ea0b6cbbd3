"""The Python API for searching and faceting."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, structs

from es_ake.cluster.connection.transport import connect
from es_ake.files import field_parts, field_values
from es_ake.search.counts import Search, ValueCounts, commonest, most_typical
from es_ake.search.excerpts import Excerpt, Highlighter
from es_ake.search.labels import Labels, spellings
from es_ake.search.layout import Layout
from es_ake.search.query import Query, QueryError, as_dsl, label_pattern, prefix_pattern, sendable
from es_ake.search.spellings import Speller, key_pattern
from es_ake.settings import context_key

FACETS = ("keywords", "topics", "context", "concepts", "language")
DEEPEST_HIT = 10_000
"""How far servers page by default."""
_MOST_BUCKETS = 10_000
_MOST_SEEN = 1000
_LONGEST_PATTERN = 1000
_TITLE_LENGTH = 200
_EXCERPT_LENGTH = 190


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


class Hit(Struct):
    """A document that was found."""

    id: str
    index: str
    score: float
    title: Excerpt
    excerpt: Excerpt
    keywords: list[str]
    labels: list[str]
    """The document's wording of each keyword."""
    contexts: list[str]
    url: str | None
    """The document's `url` field, if that is a web address."""
    topics: list[str] = []


class Hits(Struct):
    """One page of the `total` documents that were found."""

    total: int
    hits: list[Hit]


class Searcher:
    """Searches an enriched index, alias or pattern. It only reads, and is safe to share between threads.

    `cluster` is a URL or a client, and defaults to ES_AKE_URL. `fields` are the text fields to search,
    and default to those that were enriched.
    """

    def __init__(self, index: str, cluster: Any = None, fields: Sequence[str] = ()) -> None:
        self.index = index
        self._cluster = connect(cluster)
        self.layout = Layout.read(self._cluster, index, fields)
        self.labels = Labels(self._cluster, index, self.layout)
        self.speller = Speller(self._cluster, index, self.layout)
        self._seen: set[tuple[str, str]] = set()

    def search(self, query: str | Query = "", size: int = 10, page: int = 1) -> Hits:
        """The best documents. Pages count from 1."""
        if size < 1 or page < 1 or size * page > DEEPEST_HIT:
            raise QueryError(f"Size and page start at 1, and reach the first {DEEPEST_HIT:,} hits. Narrow the search.")
        query, layout = self.resolved(query), self.layout
        own = [layout.own.get(role) for role in ("keywords", "labels", "context", "topics")]
        source = [name for name in (*layout.texts, *own, "url") if name]
        body = {"from": size * (page - 1), "size": size, "track_total_hits": True, "_source": source}
        found = self._within(self._dsl(query))(body)["hits"]
        text_values = self._text_values(query)
        return Hits(found["total"]["value"], [self._hit(hit, query, text_values) for hit in found["hits"]])

    def facets(self, query: str | Query = "", size: int = 20, by: str = "keywords") -> Facet:
        """The commonest values among the documents of a query. `by` is one of FACETS."""
        if by not in FACETS:
            raise QueryError(f"There is no facet {by}. The facets are: {', '.join(FACETS)}.")
        search = self._within(self._dsl(self.resolved(query)))
        return self._facet(commonest(search, self.layout.field(by), _checked(size)), by)

    def typical(self, query: str | Query, size: int = 20) -> Facet:
        """The keywords that set the documents of a query apart from the rest of the index, most typical first."""
        query = self.resolved(query)
        if query == Query():
            raise QueryError("Typical keywords need a query or a filter, to compare with the whole index.")
        search = self._within(self._dsl(query))
        return self._facet(most_typical(search, self.layout.field("keywords"), _checked(size), query.keywords))

    def related(self, keyword: str, size: int = 20) -> Facet:
        """The keywords that go with this one more often than chance would have it."""
        return self.typical(Query(keywords=[keyword]), size)

    def suggest(self, prefix: str, query: str | Query = "", size: int = 10) -> Facet:
        """The commonest keywords in the documents of a query that start with `prefix`, or have an alias that does."""
        field, documents = self.layout.field("keywords"), self._dsl(self.resolved(query))
        prefix, tried = sendable(prefix).lstrip(), set()
        for pattern in map(prefix_pattern, self.speller.values(prefix)):
            if pattern in tried:
                continue
            tried.add(pattern)
            search = self._within({"bool": {"filter": [documents, {"regexp": {field: pattern}}]}})
            if (counts := commonest(search, field, _checked(size), include=pattern)).by_value:
                break
        if aliased := [value for value in self.speller.aliased_values(prefix) if value not in counts.by_value]:
            search = self._within({"bool": {"filter": [documents, {"terms": {field: aliased}}]}})
            more = commonest(search, field, size, include=aliased)
            best = sorted((counts.by_value | more.by_value).items(), key=lambda each: -each[1])[:size]
            either = [{"regexp": {field: pattern}}, {"terms": {field: aliased}}]
            search = self._within({"bool": {"filter": [documents, {"bool": {"should": either}}]}})
            total = search({"size": 0, "track_total_hits": True})["hits"]["total"]["value"]
            counts = ValueCounts(dict(best), total, counts.exact and more.exact)
        return self._facet(counts)

    def resolved(self, query: str | Query) -> Query:
        """The query with each filter as the index spells it: "Neural Networks" becomes "neural network"."""
        query = Query(query) if isinstance(query, str) else query
        return structs.replace(
            query,
            text=unicodedata.normalize("NFC", sendable(query.text).strip()),
            keywords=self._values("keywords", query.keywords, self._keyword_values),
            contexts=self._values("context", query.contexts, lambda typed: (typed, context_key(typed))),
            concepts=tuple(map(sendable, query.concepts)),
            topics=self._values("topics", query.topics, self._topic_values),
        )

    def value_of(self, phrase: str, language: str | None = None) -> str:
        """The value that a filter for a phrase uses or, if no document has one, the value that it would be given."""
        phrase = sendable(phrase)
        held = next((value for value in self._keyword_values(phrase) if self._exists("keywords", value)), None)
        return held or self.speller.valuer(language or self.speller.languages[0]).value(phrase)

    def _keyword_values(self, typed: str) -> Iterator[str]:
        yield from self.speller.filter_values(typed)
        if typed.isascii() and len(pattern := key_pattern(typed)) <= _LONGEST_PATTERN:
            field = self.layout.field("keywords")
            yield from commonest(self._within({"regexp": {field: pattern}}), field, 1, include=pattern).by_value

    def _topic_values(self, typed: str) -> Iterator[str]:
        yield typed
        if pattern := label_pattern(typed.strip()):
            field = self.layout.field("topics")
            yield from commonest(self._within({"regexp": {field: pattern}}), field, 1, include=pattern).by_value

    def _values(self, role: str, typed: Sequence[str], spell: Callable[[str], Iterable[str]]) -> tuple[str, ...]:
        """For each filter, the first spelling that some document has. So a value always stands for itself."""
        exists = partial(self._exists, role)
        return tuple(next(filter(exists, spell(text)), text) for text in map(sendable, typed))

    def _exists(self, role: str, value: str) -> bool:
        if (role, value) in self._seen:
            return True
        search = self._within({"term": {self.layout.field(role): value}})
        if found := bool(search({"size": 0, "track_total_hits": 1})["hits"]["total"]["value"]):
            self._seen = {(role, value), *(self._seen if len(self._seen) < _MOST_SEEN else ())}
        return found

    def _dsl(self, query: Query) -> dict[str, Any]:
        return as_dsl(query, self.layout, self._text_values(query))

    def _text_values(self, query: Query) -> list[str]:
        return list(dict.fromkeys(self.speller.values(query.text))) if query.text else []

    def _within(self, dsl: dict[str, Any]) -> Search:
        # Replicas order tied hits differently, so every page comes from the same copies.
        return lambda body: self._cluster.search(self.index, {**body, "query": dsl}, preference="es-ake")

    def _facet(self, counts: ValueCounts, by: str = "keywords") -> Facet:
        values = list(counts.by_value)
        labels = self.labels.of(values) if by == "keywords" else {value: value for value in values}
        buckets = [Bucket(value, labels[value], count) for value, count in counts.by_value.items()]
        return Facet(counts.total, buckets, counts.exact)

    def _hit(self, hit: dict[str, Any], query: Query, text_values: list[str]) -> Hit:
        source, layout = hit.get("_source", {}), self.layout
        keywords = spellings(source, layout)
        asked = [*query.keywords, *filter(keywords.__contains__, text_values)]
        highlighter = Highlighter(query.text, [keywords.get(value, value) for value in asked])
        return Hit(
            id=hit["_id"],
            index=hit["_index"],
            score=hit["_score"],
            title=highlighter.excerpt(field_parts(source, [layout.title] if layout.title else []), _TITLE_LENGTH),
            excerpt=highlighter.excerpt(field_parts(source, layout.body), _EXCERPT_LENGTH),
            keywords=list(keywords),
            labels=list(keywords.values()),
            contexts=field_values(source, layout.own["context"]) if "context" in layout.own else [],
            url=next((url for url in field_parts(source, ["url"]) if url.startswith(("http://", "https://"))), None),
            topics=field_values(source, layout.own["topics"]) if "topics" in layout.own else [],
        )


def _checked(size: int) -> int:
    if not 1 <= size <= _MOST_BUCKETS:
        raise QueryError(f"A facet has from 1 to {_MOST_BUCKETS:,} values.")
    return size
