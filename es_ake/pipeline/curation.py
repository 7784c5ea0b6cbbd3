"""A user's corrections: blocked phrases, synonyms, phrases always kept and excluded thesaurus branches."""

import logging
import re
from collections.abc import Iterable, Sequence

import numpy as np

from es_ake.candidates.matcher import PhraseMatcher
from es_ake.candidates.table import Source
from es_ake.errors import RefusedError
from es_ake.methods.base import Ranking
from es_ake.numeric.jit import Array
from es_ake.results import Keyword
from es_ake.settings import Curation
from es_ake.text.batch import Batch
from es_ake.text.keys import term_key
from es_ake.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words, in any letter case."""
    try:
        if re.fullmatch(pattern, ""):
            raise re.error("it matches even an empty phrase")
        return re.compile(rf"(?<!\w)(?:{pattern.removeprefix('(?i)')})(?!\w)", re.IGNORECASE)
    except (re.error, RecursionError, OverflowError) as error:
        raise RefusedError(f"The blocked pattern '{pattern}' is no usable regular expression: {error}.") from error


class Curator:
    """Applies the curation settings to texts of one language. Phrases are compared by key, so spelling is free."""

    def __init__(self, curation: Curation, thesauri: Sequence[Vocabulary], language: str) -> None:
        self._language = language
        blocked = self._keys(curation.blocked)
        self._blocked = PhraseMatcher(curation.blocked, blocked, Source.CURATION)
        self._blocked_keys = frozenset([*blocked, *self._keys(curation.blocked_alone)])
        self._patterns = list(map(_compiled, curation.blocked_patterns))
        for phrase in (*curation.blocked, *curation.blocked_alone):
            if "*" in phrase and language == "en":
                log.warning(
                    "The * in the blocked phrase '%s' is no wildcard. `blocked_patterns` takes patterns.", phrase
                )
        self.always = PhraseMatcher(curation.always, self._keys(curation.always), Source.CURATION)
        self.synonyms: dict[str, str] = {}
        """For a key, the key of the name that it is listed under."""
        for name, others in curation.synonyms.items():
            main, *keys = self._keys([name, *others])
            for key in (main, *keys):
                if self.synonyms.setdefault(key, main) != main and language == "en":
                    raise RefusedError(f"The curation settings list '{key}' under two synonyms. Keep one of them.")

        self._excluded: list[set[int]] = [set() for _ in thesauri]
        for name in curation.excluded_branches:
            branches = [thesaurus.branch(name) for thesaurus in thesauri]
            if not any(branches):
                raise RefusedError(
                    f"No thesaurus in use has the excluded branch '{name}'. `es-ake vocab lookup` shows concepts."
                )
            for excluded, branch in zip(self._excluded, branches, strict=True):
                excluded |= branch
        self._thesauri = thesauri

    def _keys(self, phrases: Iterable[str]) -> list[str]:
        keys = {phrase: term_key(phrase, self._language) for phrase in phrases}
        for phrase, key in keys.items():
            if not key:
                raise RefusedError(f"The curation settings list '{phrase}', which has no word in it.")
        return list(keys.values())

    def mask_blocked(self, batch: Batch) -> None:
        """Take the mentions of blocked phrases out of the texts, so that no part of one becomes a keyword."""
        if (found := self._blocked.find(batch)) is not None:
            for start, length in found.phrases.mentions[["start", "length"]].tolist():
                batch.mask(slice(start, start + length))

    def allowed_scores(self, ranking: Ranking) -> Array:
        """The ranking's scores, with 0 for what is blocked or excluded."""
        if not (self._blocked_keys or self._patterns or any(self._excluded)):
            return ranking.scores
        allowed = np.fromiter(map(self._is_allowed, ranking.shortlist.keys), np.bool_, len(ranking.scores))
        if self._patterns:
            wordings = ranking.shortlist.wordings(np.arange(len(allowed)))[0]
            allowed &= ~np.fromiter(map(self._has_pattern, wordings), np.bool_, len(allowed))
        return np.where(allowed, ranking.scores, 0)

    def without_blocked_values(self, keywords: list[list[Keyword]]) -> list[list[Keyword]]:
        """Each text's keywords but those whose value is blocked, as that of "USA" is by "United States"."""
        if not (self._blocked_keys or self._patterns):
            return keywords
        return [[each for each in own if not self._is_blocked_value(each.value)] for own in keywords]

    def _is_blocked_value(self, value: str) -> bool:
        return term_key(value, self._language) in self._blocked_keys or self._has_pattern(value)

    def _has_pattern(self, phrase: str) -> bool:
        return any(pattern.search(phrase) for pattern in self._patterns)

    def _is_allowed(self, key: str) -> bool:
        if key in self._blocked_keys or self.synonyms.get(key) in self._blocked_keys:
            return False
        # An excluded concept stays out even where the document's context does not call for its thesaurus.
        return not any(
            excluded
            and (key_id := thesaurus.trie.get(key)) is not None
            and thesaurus.concept_numbers[key_id] in excluded
            for thesaurus, excluded in zip(self._thesauri, self._excluded, strict=True)
        )
