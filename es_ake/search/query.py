"""What a user asks for, and the query DSL for its filters."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from es_ake.search.errors import QueryError
from es_ake.search.layout import Layout

LONGEST_TEXT = 1000
MOST_FILTERS = 30


class Query(Struct, frozen=True):
    """The documents that have every word of `text` and pass every filter."""

    text: str = ""
    keywords: Sequence[str] = ()
    contexts: Sequence[str] = ()
    concepts: Sequence[str] = ()
    topics: Sequence[str] = ()
    """A document passes with the topic itself, or with any narrower one."""
    any_keywords: Sequence[str] = ()
    """A document passes with at least one of these."""
    where: Mapping[str, Sequence[str]] = {}
    """Values by facet, for `language` and the index's own fields. A document passes with any value of each."""
    closest: bool = False
    """Whether to correct typos, and then to ask for fewer words, when no document has every word."""

    def __post_init__(self) -> None:
        if any(isinstance(values, str) for values in self.filters):
            raise QueryError('Filters are lists, as in keywords=["solar power"].')
        if len(self.text) > LONGEST_TEXT or sum(map(len, self.filters)) > MOST_FILTERS:
            raise QueryError(f"A search takes up to {LONGEST_TEXT:,} characters and {MOST_FILTERS} filters.")

    def __hash__(self) -> int:
        return hash((self.text, *map(frozenset, self.filters[:5])))

    @property
    def filters(self) -> list[Sequence[str]]:
        """The values of every kind of filter."""
        return [self.keywords, self.contexts, self.concepts, self.topics, self.any_keywords, *self.where.values()]

    @property
    def narrows(self) -> bool:
        """Whether it asks for anything."""
        return bool(self.text) or any(self.filters)


def sendable(text: str) -> str:
    """Text without the lone surrogates that a mistyped byte on a command line becomes."""
    return text.encode(errors="replace").decode()


def any_of(*clauses: dict[str, Any]) -> dict[str, Any]:
    """A query for the documents that match at least one clause."""
    return {"bool": {"should": clauses}} if clauses else {"match_none": {}}


def filter_dsl(query: Query, layout: Layout) -> list[dict[str, Any]]:
    """A clause for each filter of a query whose values are exact."""
    by_role = {
        "keywords": query.keywords,
        "context": query.contexts,
        "concepts": query.concepts,
        "topics": query.topics,
    }
    clauses: list[dict[str, Any]] = [
        {"term": {layout.field(role): value}} for role, values in by_role.items() for value in values
    ]
    if query.any_keywords:
        clauses.append({"terms": {layout.field("keywords"): query.any_keywords}})
    for name, values in query.where.items():
        clauses += [any_of(*(_has_value(layout, name, value) for value in values))] if values else []
    return clauses


def _has_value(layout: Layout, name: str, value: str) -> dict[str, Any]:
    field = layout.facet_field(name)
    if field not in layout.dates:
        # Unlike `term`, this finds nothing where a word is given for a number.
        return {"match": {field: {"query": value, "lenient": True}}}
    if not re.fullmatch("[0-9]{4}", value):
        raise QueryError(f"{name} is a date, and is filtered by its year, such as 2024.")
    return {"range": {field: {"gte": f"{value}||/y", "lte": f"{value}||/y", "format": "yyyy"}}}
