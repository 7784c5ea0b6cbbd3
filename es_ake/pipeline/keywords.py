"""Turning chosen rows into Keyword objects, which only the winners are worth."""

from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from es_ake.candidates.table import Candidates
from es_ake.candidates.wordings import spelt, value_spans, with_base_forms
from es_ake.methods.base import Ranking
from es_ake.numeric.jit import Array
from es_ake.pipeline.plain_rows import PlainRows
from es_ake.results import Concept, Keyword
from es_ake.text.clean import Cleaned
from es_ake.text.languages import CASE_LANGUAGES, CLITIC_LANGUAGES, normaliser_for
from es_ake.text.values import Valuer
from es_ake.vocabulary import Vocabulary
from es_ake.vocabulary.catalog import is_built_in
from es_ake.vocabulary.labels import phrasings

_REMEMBERED = 1 << 15


class KeywordMaker:
    """Gives rows their wording, value, offsets and concept."""

    def __init__(self, thesauri: Sequence[Vocabulary], curated: Container[str] = ()) -> None:
        """`curated` are the values that the user's synonyms give, which come before those of a thesaurus."""
        self._thesauri, self._curated = thesauri, curated
        # A publisher's entry terms include narrower and related things, so only a user's own synonyms are merged.
        self._own = {found.name: found for found in thesauri if not is_built_in(found.name, found.language)}
        self._shared_value = lru_cache(_REMEMBERED)(self._value_of_synonyms)
        self._plain_rows = cache(lambda valuer: PlainRows(valuer.exceptions()))

    def make(
        self,
        ranking: Ranking,
        chosen: tuple[Array, Array, Array],
        cleaned: Sequence[Cleaned],
        valuer: Valuer,
    ) -> list[list[Keyword]]:
        """Each text's keywords, for what `select` returned."""
        rows, scores, bounds = chosen
        wordings, starts, ends = ranking.shortlist.wordings(rows)
        values, thesauri = self._values(ranking.shortlist, rows, valuer), self._thesauri
        matches = ranking.shortlist.matches
        matched = zip(matches.thesaurus[rows].tolist(), matches.concept[rows].tolist(), strict=True)
        concepts = [thesauri[thesaurus].concept(number) if thesaurus >= 0 else None for thesaurus, number in matched]
        keywords = list(map(Keyword, wordings, values, scores.tolist(), starts, ends, concepts))
        for keyword in keywords if None in starts else ():
            keyword.implied = keyword.start is None
        for keyword in keywords if self._own else ():
            if keyword.concept and keyword.concept.vocabulary in self._own and keyword.value not in self._curated:
                keyword.value = self._shared_value(keyword.concept, valuer) or keyword.value
        if (language := ranking.shortlist.batch.language.code) in CLITIC_LANGUAGES:
            _trim(keywords, language)

        if ranking.explanation is not None:
            for keyword, row in zip(keywords, rows.tolist(), strict=True):
                causes = {cause: added[row] for cause, added in ranking.explanation.items()}
                causes["overlap"] = keyword.score - ranking.scores[row]
                ordered = sorted(causes.items(), key=lambda cause: -cause[1])
                keyword.explanation = {cause: round(float(added), 4) for cause, added in ordered if abs(added) > 1e-4}
        by_text = [keywords[start:end] for start, end in pairwise(bounds.tolist())]
        for source, text_keywords in zip(cleaned, by_text, strict=True):
            if not source.unchanged:
                for keyword in text_keywords:
                    if keyword.start is not None and keyword.end is not None:
                        keyword.start, keyword.end = source.original_span(keyword.start, keyword.end)
        return by_text

    def _value_of_synonyms(self, concept: Concept, valuer: Valuer) -> str | None:
        """That of the concept's preferred label, if it has other labels."""
        thesaurus = self._own[concept.vocabulary]
        if thesaurus.number_of(concept.id) not in thesaurus.with_synonyms:
            return None
        return valuer.values([phrasings(concept.label)[-1]], [False])[0]

    def _values(self, shortlist: Candidates, rows: Array, valuer: Valuer) -> list[str]:
        batch, phrases, members = shortlist.batch, shortlist.phrases, shortlist.members[rows]
        spans = value_spans(batch.tokens, phrases, members)
        if batch.language.code in CASE_LANGUAGES:
            spans = with_base_forms(batch, phrases, members, spans)
        starts, lengths, has_names = spans
        if batch.language.code == "en":
            rest = (~self._plain_rows(valuer).find(batch, spans)).nonzero()[0]
            values = batch.key_lines(starts, lengths).tobytes().decode().split("\n")[:-1]
            found = valuer.values(spelt(batch, starts[rest], lengths[rest]), has_names[rest].tolist())
            for place, value in zip(rest.tolist(), found, strict=True):
                values[place] = value
        else:
            values = valuer.values(spelt(batch, starts, lengths), has_names.tolist())
        for place, row in enumerate(rows.tolist() if shortlist.labels else ()):
            if label := shortlist.labels.get(row):
                values[place] = valuer.values([label.spelling], [False])[0]
        return values


def first_rows(chosen: tuple[Array, Array, Array], counts: Array) -> tuple[Array, Array, Array]:
    """What `select` returned, with only so many rows of each text."""
    rows, scores, bounds = chosen
    is_kept = np.arange(len(rows)) < np.repeat(bounds[:-1] + counts, np.diff(bounds))
    return rows[is_kept], scores[is_kept], np.concatenate([[0], np.cumsum(counts)])


def _trim(keywords: list[Keyword], language: str) -> None:
    """Take off attached function words. They stay on the tokens, whose keys stored profiles depend on."""
    for keyword in keywords:
        first, last = normaliser_for(language).trimmed(keyword.text)
        if keyword.start is not None and last - first < len(keyword.text):
            keyword.end = keyword.start + last if last < len(keyword.text) else keyword.end
            keyword.text, keyword.start = keyword.text[first:last], keyword.start + first
