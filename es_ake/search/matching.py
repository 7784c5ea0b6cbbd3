"""The query DSL for a typed text, on whatever mapping an index has. No word of it is ever read as query syntax."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from html.entities import codepoint2name
from typing import Any

from msgspec import Struct, field, structs

from es_ake.cluster.connection.errors import RejectedError
from es_ake.files import field_parts
from es_ake.search.counts import Search, total_of
from es_ake.search.excerpts import Highlighter
from es_ake.search.layout import Layout
from es_ake.search.patterns import word_pattern
from es_ake.search.plain import plain, plain_title, without_unseen
from es_ake.search.query import any_of
from es_ake.search.spellings import Speller
from es_ake.search.terms import Term, Terms, read_terms
from es_ake.search.typos import SHORTEST_CORRECTED, correction

MOST_READ = 500
"""How many documents are read to tell "C++" from "c", or a word from markup."""
_LONGEST_READ = 50_000
# Servers take 1,024 clauses, and a term has up to about a dozen for each field.
_MOST_TERMS_BY_FIELDS = 64
_MOST_CORRECTED = 4
_DOCUMENTS_A_CORRECTION = 10
_KEYWORD_BOOST = 3
_ENTITIES = {code: f"&{name};" for code, name in codepoint2name.items() if chr(code).isalpha()}
_SIGNS_THAT_WE_INDEX = re.compile(r"\w(?:\+\+|#)")


class Match(Struct, frozen=True):
    """How a text was understood."""

    dsl: dict[str, Any] = field(default_factory=lambda: {"match_all": {}})
    terms: Terms = Terms()
    values: Sequence[str] = ()
    """The keywords that the whole text may stand for."""
    corrected: str | None = None
    partial: bool = False
    complete: bool = True

    @property
    def explanation(self) -> str:
        """What a reader should be told, where these are not simply the documents with every word."""
        sentences = {
            f"Nothing has that spelling, so this is for “{self.corrected}”.": self.corrected,
            "No document has every word. These are the closest.": self.partial,
            f"This index drops signs such as + and #, so only {MOST_READ} documents were checked for them. "
            "Others may be missing.": not self.complete,
        }
        return " ".join(sentence for sentence, is_true in sentences.items() if is_true)


class Matcher:
    """Turns texts into queries for one index."""

    def __init__(self, layout: Layout, speller: Speller, within: Callable[[dict[str, Any]], Search]) -> None:
        self._layout, self._speller, self._within = layout, speller, within
        self._most_terms = max(_MOST_TERMS_BY_FIELDS // max(len(layout.texts), 2), 1)

    def match(self, text: str, closest: bool = False) -> Match:
        """The documents that have every term. With `closest`, if there are none, those that come nearest.

        Filters play no part in that choice, so that a click on a facet gives the documents that it counted.
        """
        if not text:
            return Match()
        terms, values = self._terms(text), list(dict.fromkeys(self._speller.values(text)))
        clauses, complete = self._clauses(terms.terms)
        match = Match(self._dsl(text, terms, values, clauses, len(clauses)), terms, values, complete=complete)
        if not closest or self._finds(match.dsl):
            return match
        if (corrected := self._corrected(text, terms.terms, clauses)) != text:
            return structs.replace(self._nearest(corrected), corrected=corrected)
        return self._fewer(text, match, clauses)

    def _nearest(self, text: str) -> Match:
        match = self.match(text)
        return match if self._finds(match.dsl) else self._fewer(text, match, self._clauses(match.terms.terms)[0])

    def _fewer(self, text: str, match: Match, clauses: list[dict[str, Any]]) -> Match:
        count = len(clauses)
        for needed in sorted({count - 1, count - 2, count // 2, 1} & {*range(1, count)}, reverse=True):
            if self._finds(dsl := self._dsl(text, match.terms, match.values, clauses, needed)):
                return structs.replace(match, dsl=dsl, partial=True)
        return match

    def _terms(self, text: str) -> Terms:
        return read_terms(text, self._speller.languages, self._layout.has_analyser)

    def _dsl(
        self, text: str, terms: Terms, values: Sequence[str], clauses: list[dict[str, Any]], needed: int
    ) -> dict[str, Any]:
        layout, first = self._layout, terms.terms[: self._most_terms]
        keyword = {"terms": {layout.field("keywords"): values, "boost": _KEYWORD_BOOST}}
        ways = [keyword, {"bool": {"should": clauses, "minimum_should_match": needed}}]
        ways += [{"match": {name: {"query": text, "lenient": True}}} for name in layout.unanalysed]
        forms = " ".join(form for term in first for form in term.forms)
        ranking = [keyword, self._words(forms, type="cross_fields", tie_breaker=0.3)]
        if 1 < len(text.split()) <= self._most_terms:
            ranking.append(self._words(text, type="phrase"))
        if layout.title in layout.unfolded:
            # A word that was typed without its accents has no score of its own.
            ranking += [clause for term in first for clause in self._patterns(term, [str(layout.title)])]
        return {"bool": {"filter": any_of(*ways), "should": ranking}}

    def _clauses(self, terms: Sequence[Term]) -> tuple[list[dict[str, Any]], bool]:
        """A clause for each term, and whether they find every document that has it."""
        clauses, complete = [], True
        for term in terms[: self._most_terms]:
            clause = self._clause(term)
            if self._must_be_read(term):
                clause, is_whole = self._confirmed(term, clause)
                complete &= is_whole
            clauses.append(clause)
        if rest := " ".join(term.forms[0] for term in terms[self._most_terms :]):
            clauses.append(self._words(rest, type="cross_fields", operator="and"))
        return clauses, complete

    def _clause(self, term: Term) -> dict[str, Any]:
        how = {"type": "phrase"} if term.is_phrase else {"type": "cross_fields", "operator": "and"}
        ways = [self._words(form, **how) for form in term.forms]
        if (escaped := term.forms[0].translate(_ENTITIES)) != term.forms[0]:
            ways.append(self._words(escaped, type="phrase"))
        return any_of(*ways, *self._patterns(term, self._layout.unfolded))

    def _words(self, text: str, **how: Any) -> dict[str, Any]:
        def clause(names: list[str]) -> dict[str, Any]:
            fields = [f"{name}^2" if name == self._layout.title else name for name in names]
            return {"multi_match": {"query": text, "fields": fields, "lenient": True, **how}}

        return any_of(*(_inside(path, clause(names)) for path, names in self._layout.searchable.items()))

    def _patterns(self, term: Term, fields: Sequence[str]) -> list[dict[str, Any]]:
        if term.is_phrase or not fields or not (pattern := word_pattern(term.forms)) or not self._takes_patterns:
            return []
        searchable = self._layout.searchable.items()
        return [
            _inside(path, {"regexp": {name: pattern}}) for path, names in searchable for name in names if name in fields
        ]

    @cached_property
    def _takes_patterns(self) -> bool:
        """A cluster can forbid regular expressions and fuzzy queries."""
        try:
            self._finds({"regexp": {self._layout.field("keywords"): "a[ab]"}})
        except RejectedError as error:
            if "allow_expensive_queries" not in str(error):
                raise
            return False
        return True

    def _must_be_read(self, term: Term) -> bool:
        """Whether the index's tokens cannot tell which documents show a term."""
        if term.is_symbolic:
            return bool(self._layout.unfolded) or not _SIGNS_THAT_WE_INDEX.search(term.forms[0])
        return bool(self._layout.unfolded) and any(form.lower() in self._speller.markup_words for form in term.forms)

    def _confirmed(self, term: Term, clause: dict[str, Any]) -> tuple[dict[str, Any], bool]:
        """A clause for just those of a clause's documents that show the term, and whether all of them were read."""
        search = self._within(clause)
        is_whole = total_of(search({"size": 0, "track_total_hits": MOST_READ + 1})) <= MOST_READ
        if not (is_whole or term.is_symbolic):
            return clause, True
        highlighter, ids = Highlighter([term.forms]), defaultdict(list)
        for hit in search({"size": MOST_READ, "_source": self._layout.texts or False})["hits"]["hits"]:
            if any(map(highlighter.finds, self._texts(hit, highlighter if term.is_symbolic else None))):
                ids[hit["_index"]].append(hit["_id"])
        keyword = {"terms": {self._layout.field("keywords"): list(self._speller.values(term.forms[0]))}}
        return any_of(keyword, *(documents_dsl(index, found) for index, found in ids.items())), is_whole

    def _texts(self, hit: dict[str, Any], wanted: Highlighter | None = None) -> list[str]:
        source, layout = hit.get("_source", {}), self._layout
        parts = [part for part in field_parts(source, layout.body) if wanted is None or wanted.finds(part)]
        titles = map(plain_title, field_parts(source, layout.titles))
        return [*titles, *(plain(without_unseen(part), _LONGEST_READ) for part in parts)]

    def _corrected(self, text: str, terms: Sequence[Term], clauses: list[dict[str, Any]]) -> str:
        """The text with each word that no document has replaced by the nearest that some have."""
        words = [
            word
            for term, clause in zip(terms[: self._most_terms], clauses, strict=False)
            if not term.is_phrase and len(word := term.forms[0]) >= SHORTEST_CORRECTED and word.isalpha()
            if self._takes_patterns and not self._finds(clause)
        ]
        for word in words[:_MOST_CORRECTED]:
            search = self._within(self._words(word, fuzziness="AUTO"))
            hits = search({"size": _DOCUMENTS_A_CORRECTION, "_source": self._layout.texts or False})["hits"]["hits"]
            if meant := correction(word, (part for hit in hits for part in self._texts(hit))):
                text = re.sub(rf"\b{word}\b", meant, text)
        return text

    def _finds(self, dsl: dict[str, Any]) -> bool:
        return bool(total_of(self._within(dsl)({"size": 0, "track_total_hits": 1, "terminate_after": 1})))


def documents_dsl(index: str | None, ids: Sequence[str]) -> dict[str, Any]:
    """A query for some documents. An id is unique only within one of the indices behind a name."""
    return {"bool": {"filter": [{"ids": {"values": ids}}, *([{"term": {"_index": index}}] if index else [])]}}


def _inside(path: str, clause: dict[str, Any]) -> dict[str, Any]:
    return {"nested": {"path": path, "query": clause, "ignore_unmapped": True}} if path else clause
