"""What a user asks for, and the query DSL for it. No word of theirs is ever read as query syntax."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from es_ake.errors import RefusedError
from es_ake.search.layout import Layout
from es_ake.settings import context_key

LONGEST_TEXT = 1000
MOST_FILTERS = 30
LONGEST_PREFIX = 100
# These fold plurals. Each also folds spaces and letter forms as every other language does.
_FOLDING_LANGUAGES = ("fr", "es", "pt", "de")


class QueryError(RefusedError):
    """A request is past a limit. The message says nothing of the cluster, so anyone may see it."""


class Query(Struct, frozen=True):
    """The documents that have every word of `text` and pass every filter."""

    text: str = ""
    keywords: Sequence[str] = ()
    contexts: Sequence[str] = ()
    concepts: Sequence[str] = ()

    def __post_init__(self) -> None:
        filters = self.keywords, self.contexts, self.concepts
        if any(isinstance(values, str) for values in filters):
            raise QueryError('Filters are lists, as in keywords=["solar power"].')
        if len(self.text) > LONGEST_TEXT or sum(map(len, filters)) > MOST_FILTERS:
            raise QueryError(f"A search takes up to {LONGEST_TEXT:,} characters and {MOST_FILTERS} filters.")


def sendable(text: str) -> str:
    """Text without the lone surrogates that a mistyped byte on a command line becomes."""
    return text.encode(errors="replace").decode()


def keyword_spellings(typed: str) -> Iterator[str]:
    """The values that a typed keyword may stand for, likeliest first."""
    yield typed
    yield typed.strip().lower()
    # Loading the lexicon takes longer than most searches, and a value typed exactly has no need of it.
    from es_ake.text.keys import facet_value

    if value := facet_value(typed):
        yield value


def filter_spellings(typed: str) -> Iterator[str]:
    """A keyword's spellings, then its values in other languages, for use only until one is found in the index."""
    yield from keyword_spellings(typed)
    from es_ake.text.keys import facet_value

    yield from filter(None, (facet_value(typed, language) for language in _FOLDING_LANGUAGES))


def context_spellings(typed: str) -> Iterator[str]:
    """The names that a typed context may stand for, likeliest first."""
    yield typed
    yield context_key(typed)


def as_dsl(query: Query, layout: Layout) -> dict[str, Any]:
    """The DSL of a query whose filters are exact values."""
    by_role = {"keywords": query.keywords, "context": query.contexts, "concepts": query.concepts}
    filters = [{"term": {layout.field(role): value}} for role, values in by_role.items() for value in values]
    return {"bool": {"must": _text_dsl(query.text, layout) if query.text else {"match_all": {}}, "filter": filters}}


def _text_dsl(text: str, layout: Layout) -> dict[str, Any]:
    # Having the text as a keyword ranks a document higher, and finds plurals that the field's analyser does not.
    values = list(dict.fromkeys(keyword_spellings(text)))
    ways: list[dict[str, Any]] = [{"terms": {layout.field("keywords"): values, "boost": 3}}]
    for path, names in layout.searchable.items():
        fields = [f"{name}^2" if name == layout.title else name for name in names]
        options = {"type": "cross_fields", "operator": "and", "tie_breaker": 0.3, "lenient": True}
        match = {"multi_match": {"query": text, "fields": fields, **options}}
        ways.append({"nested": {"path": path, "query": match, "ignore_unmapped": True}} if path else match)
    return {"bool": {"should": ways}}


def prefix_pattern(prefix: str) -> str:
    """A Lucene regular expression for the values that start so, whatever their case, spaces and hyphens."""
    # With ".*", OpenSearch 2.19 takes a shortcut that fails when the prefix sorts after a shard's last value.
    return "".join(map(_character_pattern, prefix)) + ".{0,}"


def _character_pattern(character: str) -> str:
    if character in " -":
        return r"[ \-]?"
    cases = sorted({case for case in (character, character.lower(), character.upper()) if len(case) == 1})
    if len(cases) > 1:
        return f"[{''.join(cases)}]"
    return f"\\{character}" if character.isascii() and not character.isalnum() else character
