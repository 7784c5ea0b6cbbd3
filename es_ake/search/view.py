"""An index under one layout: what is remembered of it, and the documents that a query selects in it."""

import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, structs

from es_ake.cluster.connection.transport import Cluster
from es_ake.search.counts import Search, commonest, total_of
from es_ake.search.labels import Labels
from es_ake.search.layout import Layout
from es_ake.search.matching import Match, Matcher
from es_ake.search.patterns import LONGEST_PATTERN, label_pattern
from es_ake.search.query import Query, filter_dsl, sendable
from es_ake.search.spellings import Speller, key_pattern
from es_ake.settings import context_key

_MOST_SEEN = 1000


class Selection(Struct, frozen=True):
    """A query with its filters as the index spells them, and its text understood. It serves several questions."""

    query: Query
    match: Match

    def without(self, **filters: Any) -> "Selection":
        """The same with some filters replaced."""
        return Selection(structs.replace(self.query, **filters), self.match)


class View:
    """Safe to share between threads."""

    def __init__(self, cluster: Cluster, index: str, layout: Layout) -> None:
        self._cluster, self._index = cluster, index
        self.layout = layout
        self.labels = Labels(cluster, index, layout)
        self.speller = Speller(cluster, index, layout)
        self.since = time.monotonic()
        self._matcher = Matcher(layout, self.speller, self.within)
        self._seen: set[tuple[str, str]] = set()

    def select(self, query: str | Query | Selection) -> Selection:
        """The documents of a query."""
        if isinstance(query, Selection):
            return query
        query = self.resolved(query)
        return Selection(query, self._matcher.match(query.text, query.closest))

    def dsl(self, selection: Selection, *filters: dict[str, Any]) -> dict[str, Any]:
        """A query for the documents of a selection that also pass some other filters."""
        query = selection.query
        clauses = {"must": selection.match.dsl, "filter": [*filter_dsl(query, self.layout), *filters]}
        # A document that has several of these comes first.
        ranking = [{"term": {self.layout.field("keywords"): value}} for value in query.any_keywords]
        return {"bool": clauses | {"should": ranking}}

    def among(self, selection: Selection, *filters: dict[str, Any]) -> Search:
        """Searches of those documents."""
        return self.within(self.dsl(selection, *filters))

    def within(self, dsl: dict[str, Any]) -> Search:
        """Searches of the documents that a query finds."""
        # Replicas order tied hits differently, so every page comes from the same copies.
        return lambda body: self._cluster.search(self._index, {**body, "query": dsl}, preference="es-ake")

    def resolved(self, query: str | Query) -> Query:
        """The query with each filter as the index spells it."""
        query = Query(query) if isinstance(query, str) else query
        return structs.replace(
            query,
            text=unicodedata.normalize("NFC", sendable(query.text).strip()),
            keywords=self._values("keywords", query.keywords, self._keyword_values),
            any_keywords=self._values("keywords", query.any_keywords, self._keyword_values),
            contexts=self._values("context", query.contexts, lambda typed: (typed, context_key(typed))),
            concepts=tuple(map(sendable, query.concepts)),
            topics=self._values("topics", query.topics, self._topic_values),
            where={name: tuple(map(sendable, values)) for name, values in query.where.items()},
        )

    def held_value(self, phrase: str) -> str | None:
        """The keyword of some document that a phrase stands for."""
        return next(filter(partial(self._exists, "keywords"), self._keyword_values(phrase)), None)

    def _keyword_values(self, typed: str) -> Iterator[str]:
        yield from self.speller.filter_values(typed)
        if typed.isascii() and len(pattern := key_pattern(typed)) <= LONGEST_PATTERN:
            yield from self._commonest_like("keywords", pattern)

    def _topic_values(self, typed: str) -> Iterator[str]:
        yield typed
        if pattern := label_pattern(typed.strip()):
            yield from self._commonest_like("topics", pattern)

    def _commonest_like(self, role: str, pattern: str) -> Iterable[str]:
        field = self.layout.field(role)
        return commonest(self.within({"regexp": {field: pattern}}), field, 1, include=pattern).by_value

    def _values(self, role: str, typed: Sequence[str], spell: Callable[[str], Iterable[str]]) -> tuple[str, ...]:
        """For each filter, the first spelling that some document has. So a value always stands for itself."""
        exists = partial(self._exists, role)
        return tuple(next(filter(exists, spell(text)), text) for text in map(sendable, typed))

    def _exists(self, role: str, value: str) -> bool:
        if (role, value) in self._seen:
            return True
        search = self.within({"term": {self.layout.field(role): value}})
        if found := bool(total_of(search({"size": 0, "track_total_hits": 1}))):
            self._seen = {(role, value), *(self._seen if len(self._seen) < _MOST_SEEN else ())}
        return found
