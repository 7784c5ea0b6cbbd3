"""The list that topics are chosen from: an installed thesaurus, or a collection's own tags."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.results import Concept
from es_ake.text.keys import term_keys
from es_ake.vocabulary import Vocabulary

OWN_TAGS = "tags"
"""The name under which a profile's tags are a list."""


def repeated_tags(counts: Mapping[str, int]) -> list[str]:
    """The tags that are worth being topics. One that was given once is as likely a slip."""
    return [tag for tag, count in counts.items() if count > 1]


class TopicList(NamedTuple):
    """Numbered topics, and the keys of their labels."""

    name: str
    language: str
    keys: Sequence[str]
    topics: Array  # int32 (keys)
    is_preferred: Array  # bool (keys)
    parents: Array  # int32
    parent_bounds: Array  # int64 (topics + 1)
    concept: Callable[[int], Concept]

    @property
    def size(self) -> int:
        """The number of topics."""
        return len(self.parent_bounds) - 1

    @classmethod
    def of_thesaurus(cls, thesaurus: Vocabulary) -> Self:
        """Its concepts, under their own numbers."""
        keys, key_ids = zip(*thesaurus.trie.items(), strict=True)
        order = np.array(key_ids)
        labels = keys, thesaurus.concept_numbers[order], thesaurus.is_preferred[order]
        return cls(thesaurus.name, thesaurus.language, *labels, *thesaurus.hierarchy(), thesaurus.concept)

    @classmethod
    def of_tags(cls, tags: Sequence[str], language: str) -> Self:
        """A flat list, numbered in the order given."""
        count = len(tags)
        labels = list(term_keys(tags, language)), np.arange(count, dtype=np.int32), np.ones(count, np.bool_)
        hierarchy = np.zeros(0, np.int32), np.zeros(count + 1, np.int64)
        return cls(OWN_TAGS, language, *labels, *hierarchy, lambda topic: Concept(OWN_TAGS, tags[topic], tags[topic]))
