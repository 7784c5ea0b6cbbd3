"""Looking phrases up in the vocabularies that a document's language and contexts call for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, repeat

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array
from es_ake.methods.base import Matches, Shortlist
from es_ake.settings import ExtractorSettings
from es_ake.vocabulary import Vocabulary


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
        self.contexts = {*self._assigned, *(context for found in self.thesauri for context in found.contexts)}

    def match(self, keys: Sequence[str], texts: Array, contexts: Sequence[tuple[str, ...]], language: str) -> Matches:
        """Look up keys, given the number of each one's text and the contexts of each text."""
        in_wikipedia = np.zeros(len(keys), np.bool_)
        for wikipedia in self.wikipedias:
            if wikipedia.language == language:
                in_wikipedia |= np.fromiter(map(wikipedia.trie.__contains__, keys), np.bool_, len(keys))
        matches = Matches(in_wikipedia, np.full(len(keys), -1), np.full(len(keys), -1), np.zeros(len(keys), np.bool_))

        groups: dict[tuple[str, ...], list[int]] = {}
        for text, text_contexts in enumerate(contexts):
            groups.setdefault(text_contexts, []).append(text)
        for group_contexts, group in groups.items():
            in_group = np.zeros(len(contexts), np.bool_)
            in_group[group] = True
            for number in self._thesauri_for(group_contexts, language):
                self._match_thesaurus(number, keys, in_group[texts] & (matches.thesaurus < 0), matches)
        return matches

    def match_shortlist(self, contexts: Sequence[tuple[str, ...]], shortlist: Shortlist) -> Matches:
        """`match` for a shortlist."""
        return self.match(shortlist.keys, shortlist.texts, contexts, shortlist.batch.language.code)

    def _thesauri_for(self, contexts: tuple[str, ...], language: str) -> Iterable[int]:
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

    def _match_thesaurus(self, number: int, keys: Sequence[str], wanted: Array, matches: Matches) -> None:
        thesaurus = self.thesauri[number]
        rows = wanted.nonzero()[0]
        key_ids = np.fromiter(map(thesaurus.trie.get, compress(keys, wanted.tolist()), repeat(-1)), np.int64, len(rows))
        rows, key_ids = rows[key_ids >= 0], key_ids[key_ids >= 0]
        matches.thesaurus[rows] = number
        matches.concept[rows] = thesaurus.concept_numbers[key_ids]
        matches.is_preferred[rows] = thesaurus.is_preferred[key_ids]
