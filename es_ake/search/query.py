"""What a user asks for, and the query DSL for it. No word of theirs is ever read as query syntax."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from es_ake.errors import RefusedError
from es_ake.search.layout import Layout
from es_ake.text.scripts import UNSPACED

LONGEST_TEXT = 1000
MOST_FILTERS = 30
# Servers take a regular expression of up to 1,000 characters.
_LONGEST_PREFIX = 60
_UNSPACED_WORD = f"[{UNSPACED}]{{2,}}"
_MOST_UNSPACED_WORDS = 20
_PLAIN_LETTERS = {
    letter: unicodedata.normalize("NFD", letter)[0] for letter in map(chr, range(0xE0, 0x180)) if letter.islower()
}


class QueryError(RefusedError):
    """A request is past a limit. The message says nothing of the cluster, so anyone may see it."""


class Query(Struct, frozen=True):
    """The documents that have every word of `text` and pass every filter."""

    text: str = ""
    keywords: Sequence[str] = ()
    contexts: Sequence[str] = ()
    concepts: Sequence[str] = ()
    topics: Sequence[str] = ()
    """A document passes with the topic itself, or with any narrower one."""

    def __post_init__(self) -> None:
        filters = self.keywords, self.contexts, self.concepts, self.topics
        if any(isinstance(values, str) for values in filters):
            raise QueryError('Filters are lists, as in keywords=["solar power"].')
        if len(self.text) > LONGEST_TEXT or sum(map(len, filters)) > MOST_FILTERS:
            raise QueryError(f"A search takes up to {LONGEST_TEXT:,} characters and {MOST_FILTERS} filters.")


def sendable(text: str) -> str:
    """Text without the lone surrogates that a mistyped byte on a command line becomes."""
    return text.encode(errors="replace").decode()


def as_dsl(query: Query, layout: Layout, text_values: Sequence[str]) -> dict[str, Any]:
    """The DSL of a query whose filters are exact values. `text_values` are the keywords that its text may stand for."""
    by_role = {
        "keywords": query.keywords,
        "context": query.contexts,
        "concepts": query.concepts,
        "topics": query.topics,
    }
    filters = [{"term": {layout.field(role): value}} for role, values in by_role.items() for value in values]
    must = _text_dsl(query.text, text_values, layout) if query.text else {"match_all": {}}
    return {"bool": {"must": must, "filter": filters}}


def _text_dsl(text: str, values: Sequence[str], layout: Layout) -> dict[str, Any]:
    # Having the text as a keyword ranks a document higher, and finds plurals that the field's analyser does not.
    ways: list[dict[str, Any]] = [{"terms": {layout.field("keywords"): values, "boost": 3}}]
    # The standard analyser makes a word of each Chinese character, and would find them anywhere in a document.
    unspaced = [] if layout.has_analyser or text.isascii() else re.findall(_UNSPACED_WORD, text)
    for path, names in layout.searchable.items():
        fields = {"fields": [f"{name}^2" if name == layout.title else name for name in names], "lenient": True}
        words = {
            "multi_match": {"query": text, "type": "cross_fields", "operator": "and", "tie_breaker": 0.3, **fields}
        }
        phrases = [
            {"multi_match": {"query": word, "type": "phrase", **fields}} for word in unspaced[:_MOST_UNSPACED_WORDS]
        ]
        match = {"bool": {"must": words, "filter": phrases}}
        ways.append({"nested": {"path": path, "query": match, "ignore_unmapped": True}} if path else match)
    return {"bool": {"should": ways}}


def label_pattern(label: str) -> str | None:
    """A Lucene regular expression for a value in any case, spacing and added accents, unless it is too long."""
    return "".join(map(_character_pattern, label)) if 0 < len(label) <= _LONGEST_PREFIX else None


def prefix_pattern(prefix: str) -> str:
    """A Lucene regular expression for the values that start so, in any case, spacing and added accents."""
    # With ".*", OpenSearch 2.19 takes a shortcut that fails when the prefix sorts after a shard's last value.
    return "".join(map(_character_pattern, prefix[:_LONGEST_PREFIX])) + ".{0,}"


def _character_pattern(character: str) -> str:
    if character in " -":
        return r"[ \-]?"
    accented = [letter for letter, plain in _PLAIN_LETTERS.items() if plain == character.lower()]
    forms = sorted({form for form in (character, character.lower(), character.upper(), *accented) if len(form) == 1})
    if len(forms) > 1:
        return f"[{''.join(forms)}]"
    return f"\\{character}" if character.isascii() and not character.isalnum() else character
