"""Looking phrases up in the vocabularies that a document's language and contexts call for."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array
from es_ake.methods.base import Matches, Shortlist
from es_ake.settings import ExtractorSettings
from es_ake.text.words import key_lines
from es_ake.vocabulary import Vocabulary
from es_ake.vocabulary.sieve import line_hashes, sift


class Vocabularies:
    """The installed vocabularies that the settings use, and the contexts that each thesaurus serves."""

    def __init__(self, installed: Mapping[str, Vocabulary], settings: ExtractorSettings) -> None:
        for context, names in settings.thesauri.items():
            for name in names:
                if name not in installed or installed[name].kind != "thesaurus":
                    raise RefusedError(
                        f"The context '{context}' is set to use '{name}', which is not an installed thesaurus. "
                        "`es-ake vocab list` shows those that are."
                    )
        steps = settings.steps
        chosen = [installed[name] for name in sorted(installed)]
        self.wikipedias = [found for found in chosen if found.kind == "wikipedia" and steps.wikipedia is not False]
        self.thesauri = [found for found in chosen if found.kind == "thesaurus" and steps.thesaurus is not False]
        self._assigned = settings.thesauri
        self._thesauri_for = lru_cache(1024)(self._choose_thesauri)
        self.contexts = {*self._assigned, *(context for found in self.thesauri for context in found.contexts)}

    def match(self, keys: Sequence[str], texts: Array, contexts: Sequence[tuple[str, ...]], language: str) -> Matches:
        """Look up keys, given the number of each one's text and the contexts of each text."""
        return self._match(keys, key_lines(keys), texts, contexts, language)

    def match_shortlist(self, contexts: Sequence[tuple[str, ...]], shortlist: Shortlist) -> Matches:
        """`match` for a shortlist."""
        return self._match(
            shortlist.keys, shortlist.key_lines, shortlist.texts, contexts, shortlist.batch.language.code
        )

    def _match(
        self, keys: Sequence[str], lines: Array, texts: Array, contexts: Sequence[tuple[str, ...]], language: str
    ) -> Matches:
        hashes = line_hashes(lines, len(keys))
        in_wikipedia, is_preferred = np.zeros((2, len(keys)), np.bool_)
        thesaurus_numbers, concepts = np.full((2, len(keys)), -1)
        for wikipedia in self.wikipedias:
            if wikipedia.language == language:
                rows = sift(wikipedia.sieve, hashes, ~in_wikipedia)
                in_wikipedia[rows] = [keys[row] in wikipedia.trie for row in rows.tolist()]

        # Each text's first thesaurus is asked, then its second about what is left, and so on.
        turns: dict[tuple[int, int], list[int]] = {}
        for text, text_contexts in enumerate(contexts):
            for turn in enumerate(self._thesauri_for(text_contexts, language)):
                turns.setdefault(turn, []).append(text)
        for (_, number), asking in sorted(turns.items()):
            thesaurus, wanted = self.thesauri[number], thesaurus_numbers < 0
            if len(asking) < len(contexts):
                wanted &= np.bincount(asking, minlength=len(contexts))[texts] > 0
            rows = sift(thesaurus.sieve, hashes, wanted)
            key_ids = np.array([thesaurus.trie.get(keys[row], -1) for row in rows.tolist()], np.int64)
            is_found = key_ids >= 0
            rows, key_ids = rows[is_found], key_ids[is_found]
            thesaurus_numbers[rows] = number
            concepts[rows] = thesaurus.concept_numbers[key_ids]
            is_preferred[rows] = thesaurus.is_preferred[key_ids]
        return Matches(in_wikipedia, thesaurus_numbers, concepts, is_preferred)

    def _choose_thesauri(self, contexts: tuple[str, ...], language: str) -> Iterable[int]:
        """Those for every document come first, being the user's own, and then those of the best context."""
        spoken = [(number, found) for number, found in enumerate(self.thesauri) if found.language == language]
        assigned_anywhere = {name for names in self._assigned.values() for name in names}
        numbers = [number for number, found in spoken if not found.contexts and found.name not in assigned_anywhere]
        for context in contexts:
            names = self._assigned.get(context)
            numbers += [
                n for n, found in spoken if (context in found.contexts if names is None else found.name in names)
            ]
        return dict.fromkeys(numbers)
