"""From a document's source to what is shown of it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from es_ake.files import field_parts, field_values
from es_ake.search.excerpts import Excerpt, Highlighter
from es_ake.search.labels import spellings
from es_ake.search.layout import Layout
from es_ake.search.plain import plain, plain_title, without_unseen
from es_ake.search.terms import keyword_forms
from es_ake.search.view import Selection, View

_TITLE_LENGTH = 200
_HEADING_LENGTH = 70
_EXCERPT_LENGTH = 190
_OPENING_REACH = 10_000
_LONGEST_SHOWN = 500_000
_MOST_VALUES_SHOWN = 1000
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=[。！？])|\n\s*\n")


class Hit(Struct):
    """A document that was found."""

    id: str
    index: str
    score: float
    title: Excerpt
    """Its title or, if it has none, its first words."""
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
    corrected: str | None = None
    """The text that was searched for, where no document had a word as it was typed."""
    partial: bool = False
    """Whether these have only some of the words, since no document has them all."""
    complete: bool = True
    """False where only some documents could be checked for a word such as "C++", so that others may be missing."""


class Document(Struct):
    """A document to read."""

    hit: Hit
    texts: dict[str, Excerpt]
    """The cleaned text of each searched field that is shown, with the keywords marked."""
    fields: dict[str, list[str]]
    """The values of the other fields that are shown."""


def source_fields(layout: Layout) -> list[str]:
    """The fields that a hit is made from."""
    own = [layout.own[role] for role in ("keywords", "labels", "context", "topics") if role in layout.own]
    return [*layout.texts, *own, *layout.links]


def as_hit(found: dict[str, Any], view: View, selection: Selection) -> Hit:
    """A hit whose marks show why it is in a selection."""
    source, layout, query = found.get("_source", {}), view.layout, selection.query
    keywords = spellings(source, layout)
    asked = [value for value in (*query.keywords, *query.any_keywords, *selection.match.values) if value in keywords]
    highlighter = _highlighter(view, selection, [keywords[value] for value in dict.fromkeys(asked)])
    parts = field_parts(source, layout.body)
    title = plain_title(" ".join(field_parts(source, layout.titles)))
    return Hit(
        id=found["_id"],
        index=found["_index"],
        score=found["_score"],
        title=highlighter.opening(title, _TITLE_LENGTH)
        if title
        else highlighter.opening(_first_words(parts) or ", ".join(keywords.values()), _HEADING_LENGTH),
        excerpt=highlighter.excerpt(parts, _EXCERPT_LENGTH),
        keywords=list(keywords),
        labels=list(keywords.values()),
        contexts=field_values(source, layout.own["context"]) if "context" in layout.own else [],
        url=next(filter(None, map(_web_address, field_parts(source, layout.links))), None),
        topics=field_values(source, layout.own["topics"]) if "topics" in layout.own else [],
    )


def as_document(found: dict[str, Any], view: View, selection: Selection) -> Document:
    """A document with its keywords and a selection's words marked."""
    source, layout, hit = found.get("_source", {}), view.layout, as_hit(found, view, selection)
    highlighter = _highlighter(view, selection, hit.labels)
    hit.title = highlighter.marked(hit.title.text)
    texts, fields = {}, {}
    for name in layout.shown:
        if name in layout.body and (parts := field_parts(source, [name])[:_MOST_VALUES_SHOWN]):
            texts[name] = highlighter.marked("\n\n".join(map(_whole, parts)))
        elif name != layout.title and (values := field_values(source, name)[:_MOST_VALUES_SHOWN]):
            fields[name] = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    return Document(hit, texts, fields)


def _highlighter(view: View, selection: Selection, wordings: Sequence[str]) -> Highlighter:
    terms = selection.match.terms
    keywords = [keyword_forms(wording, view.speller.languages) for wording in wordings]
    stem = _stemmer(terms.language) if view.layout.has_analyser else None
    return Highlighter([*(term.forms for term in terms.terms), *keywords], stem)


def _stemmer(language: str) -> Callable[[str], str] | None:
    import Stemmer

    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language).stemWord
    except KeyError:
        return None
    return stem


def _first_words(parts: Sequence[str]) -> str:
    texts = (plain(without_unseen(part), _OPENING_REACH).strip() for part in parts)
    return " ".join(_SENTENCE_END.split(next(filter(None, texts), ""), maxsplit=1)[0].split())


def _whole(part: str) -> str:
    part = without_unseen(part)
    return plain(part, _LONGEST_SHOWN).strip() + (" …" if len(part) > _LONGEST_SHOWN else "")


def _web_address(text: str) -> str | None:
    scheme, separator, rest = (text := text.strip()).partition("://")
    if separator and scheme.lower() in ("http", "https"):
        return f"{scheme.lower()}://{rest}"
    return f"https://{text}" if text.lower().startswith("www.") else None
