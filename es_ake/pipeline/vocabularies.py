"""Looking phrases up in the vocabularies that a document's language and contexts call for."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from es_ake.candidates.table import Candidates, Matches
from es_ake.errors import RefusedError
from es_ake.numeric.jit import Array, kernel
from es_ake.settings import ExtractorSettings
from es_ake.vocabulary import Vocabulary
from es_ake.vocabulary.bloom import line_hashes
from es_ake.vocabulary.lookup import CachedLookup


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
        if not installed and settings.vocabularies is None:
            _advise_installing()
        steps = settings.steps
        chosen = [installed[name] for name in sorted(installed)]
        self.wikipedias = [found for found in chosen if found.kind == "wikipedia" and steps.wikipedia is not False]
        self.thesauri = [found for found in chosen if found.kind == "thesaurus" and steps.thesaurus is not False]
        self._lookups = {found.name: CachedLookup(found) for found in chosen}
        self._assigned = settings.thesauri
        self._thesauri_for = lru_cache(1024)(self._choose_thesauri)
        self.contexts = {*self._assigned, *(context for found in self.thesauri for context in found.contexts)}

    def match(self, contexts: Sequence[tuple[str, ...]], shortlist: Candidates) -> Matches:
        """Look up a shortlist, given the contexts of each of its texts."""
        keys, language = shortlist.keys, shortlist.batch.language.code
        hashes, matches = line_hashes(shortlist.key_lines, len(keys)), Matches(*_no_matches(len(keys)))
        for wikipedia in self.wikipedias:
            if wikipedia.language == language:
                found = self._lookups[wikipedia.name].key_ids(keys, hashes, ~matches.in_wikipedia)
                matches.in_wikipedia[found >= 0] = True

        # Each text's first thesaurus is asked, then its second about what is left, and so on.
        turns: dict[tuple[int, int], list[int]] = {}
        for text, text_contexts in enumerate(contexts):
            for turn in enumerate(self._thesauri_for(text_contexts, language)):
                turns.setdefault(turn, []).append(text)
        for (_, number), asking in sorted(turns.items()):
            thesaurus, wanted = self.thesauri[number], _unmatched(matches.thesaurus, shortlist.bounds, np.array(asking))
            found = self._lookups[thesaurus.name].key_ids(keys, hashes, wanted)
            _record(matches, found, number, thesaurus.concept_numbers, thesaurus.is_preferred)
        return matches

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


@cache
def _advise_installing() -> None:
    advice = "No vocabulary is installed. `es-ake vocab install` gives better keywords, and their thesaurus concepts."
    logging.getLogger(__name__).info(advice)


@kernel
def _no_matches(rows: int) -> tuple[Array, Array, Array, Array]:
    return np.zeros(rows, np.bool_), np.full(rows, -1), np.full(rows, -1), np.zeros(rows, np.bool_)


@kernel
def _unmatched(thesauri: Array, bounds: Array, texts: Array) -> Array:
    """Which rows belong to these texts and are in no thesaurus so far."""
    wanted = np.zeros(len(thesauri), np.bool_)
    for text in texts:
        for row in range(bounds[text], bounds[text + 1]):
            wanted[row] = thesauri[row] < 0
    return wanted


@kernel
def _record(matches: Matches, key_ids: Array, thesaurus: int, concepts: Array, is_preferred: Array) -> None:
    for row, key_id in enumerate(key_ids):
        if key_id >= 0:
            matches.thesaurus[row], matches.concept[row] = thesaurus, concepts[key_id]
            matches.is_preferred[row] = is_preferred[key_id]
