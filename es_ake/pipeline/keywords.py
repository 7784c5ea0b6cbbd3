"""Turning chosen rows into Keyword objects, which only the winners are worth."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, repeat

from es_ake.methods.base import Ranking
from es_ake.numeric.jit import Array
from es_ake.results import Keyword
from es_ake.text.clean import Cleaned
from es_ake.text.keys import key_value
from es_ake.vocabulary import Vocabulary

_REMEMBERED = 1 << 15
_remembered_value = lru_cache(_REMEMBERED)(key_value)


class KeywordMaker:
    """Gives rows their wording, value, offsets and concept."""

    def __init__(self, thesauri: Sequence[Vocabulary]) -> None:
        self._thesauri = thesauri

    def make(
        self,
        ranking: Ranking,
        chosen: tuple[Array, Array, Array],
        cleaned: Sequence[Cleaned],
        synonyms: Mapping[str, str],
    ) -> list[list[Keyword]]:
        """Each text's keywords, for what `select` returned."""
        rows, scores, bounds = chosen
        wordings, starts, ends = ranking.shortlist.wordings(rows)
        all_keys, thesauri = ranking.shortlist.keys, self._thesauri
        keys = [all_keys[row] for row in rows.tolist()]
        language = ranking.shortlist.batch.language.code
        values = map(_remembered_value, map(synonyms.get, keys, keys) if synonyms else keys, repeat(language))
        matches = ranking.shortlist.matches
        matched = zip(matches.thesaurus[rows].tolist(), matches.concept[rows].tolist(), strict=True)
        concepts = [thesauri[thesaurus].concept(number) if thesaurus >= 0 else None for thesaurus, number in matched]
        keywords = list(map(Keyword, wordings, values, scores.tolist(), starts, ends, concepts))
        for keyword in keywords if None in starts else ():
            keyword.implied = keyword.start is None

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
