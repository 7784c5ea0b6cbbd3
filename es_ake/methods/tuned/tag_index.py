"""A profile's tags and tag model, laid out for kernels. What one look-up needs lies together, as memory is the cost."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.candidates.phrases import NONE, Dictionary
from es_ake.methods.tuned.known_tags import KnownTags
from es_ake.methods.tuned.rocchio import Bags
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array
from es_ake.profile.tag_model import CHOSEN, EXPECTED, SEEN, CandidateCounts, TagModel

_RECORD = np.dtype(
    [("hash", np.uint64), ("tag", np.int32), ("seen", np.int32), ("chosen", np.int32), ("log_lift", np.float32)]
)
_WORD = np.dtype(
    [
        ("hash", np.uint64),
        ("position", np.int32),
        ("log_lift", np.float32),
        ("rarity", np.float32),
        ("first_link", np.int32),
        ("end_link", np.int32),
    ],
    align=True,
)
_ASSOCIATION = np.dtype([("tag", np.int32), ("weight", np.float32)])
_PRIOR_COUNT = 0.5


class TagIndex(NamedTuple):
    """A profile's counts and associations. The empty slots of its two tables stand for what is unknown."""

    dictionary: Dictionary
    phrases: Array  # _RECORD: a table for `find_slot` of each tag, and each phrase that was counted
    words: Array  # _WORD: likewise
    tag_hashes: Array  # uint64 (tags)
    tag_counts: Array  # int32 (tags)
    tag_words: Bags  # with positions among the counted words in place of hashes
    associations: Array  # _ASSOCIATION
    implies: bool
    strengths: Array  # float32 (tags): room to work in, which is left at 0
    word_weights: Array  # float32 (words + 1): likewise; the last is for NONE

    @classmethod
    def of(cls, tags: KnownTags, tag_model: TagModel) -> Self:
        """Index tags and tag model."""
        phrases, slots = _table(_RECORD, np.concatenate([tag_model.phrases.hashes, tags.hashes]))
        counted = slots[: len(tag_model.phrases.hashes)]
        phrases["seen"][counted], phrases["chosen"][counted] = tag_model.phrases.counts[:, [SEEN, CHOSEN]].T
        phrases["log_lift"][counted] = _log_lifts(tag_model.phrases)
        phrases["tag"] = positions_of(slots_of(tags.hashes), phrases["hash"].copy())

        words, slots = _table(_WORD, tag_model.words.hashes)
        words["position"] = NONE
        words["position"][slots], words["log_lift"][slots] = np.arange(len(slots)), _log_lifts(tag_model.words)
        tag_words = tags.words._replace(words=positions_of(slots_of(tag_model.words.hashes), tags.words.words))
        associations = np.empty(len(tag_model.associations.tags), _ASSOCIATION)
        words["rarity"][slots], starts, associations["tag"], associations["weight"] = tag_model.associations
        words["first_link"][slots], words["end_link"][slots] = starts[:-1], starts[1:]
        room = np.zeros(len(tags.hashes), np.float32), np.zeros(len(slots) + 1, np.float32)
        return cls(
            tags.dictionary, phrases, words, tags.hashes, tags.counts, tag_words, associations, tag_model.implies, *room
        )


def _table(dtype: np.dtype[np.void], hashes: Array) -> tuple[Array, Array]:
    """A table that has only its hashes so far, and the slot of each."""
    slots = slots_of(hashes)[0]
    table = np.zeros(len(slots), dtype)
    table["hash"] = slots
    return table, positions_of((slots, np.arange(len(slots), dtype=np.int32)), hashes)


def _log_lifts(counted: CandidateCounts) -> Array:
    """The logarithm of how much more often than expected each was chosen."""
    log_lifts: Array = np.log((counted.counts[:, CHOSEN] + _PRIOR_COUNT) / (counted.counts[:, EXPECTED] + _PRIOR_COUNT))
    return log_lifts
