"""A profile's tags and habits, laid out for kernels. What one look-up needs lies together, as memory is the cost."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.kernels import Array, positions_of, slots_of
from es_ake.methods.taught.cues import Bags
from es_ake.methods.taught.known_tags import KnownTags
from es_ake.profile.habits import CHOSEN, EXPECTED, SEEN, Habits, Tallies
from es_ake.text.phrases import NONE

_OPENING = np.dtype([("hash", np.uint64), ("tag", np.int64)])
_RECORD = np.dtype(
    [("hash", np.uint64), ("tag", np.int32), ("seen", np.int32), ("chosen", np.int32), ("surprise", np.float32)]
)
_WORD = np.dtype(
    [
        ("hash", np.uint64),
        ("position", np.int32),
        ("surprise", np.float32),
        ("rarity", np.float32),
        ("first_cue", np.int32),
        ("end_cue", np.int32),
    ],
    align=True,
)
_CUE = np.dtype([("tag", np.int32), ("weight", np.float32)])
_PRIOR_COUNT = 0.5


class Lessons(NamedTuple):
    """The first three are tables for `find_slot`, whose empty slots stand for what is unknown."""

    openings: Array
    """Each tag, and each run of words that one starts with."""
    phrases: Array
    """Each tag, and each phrase that was tallied."""
    words: Array
    tag_hashes: Array
    tag_counts: Array
    tag_words: Bags
    """With positions among the tallied words in place of hashes."""
    cues: Array
    implies: bool
    strengths: Array
    word_weights: Array
    """These two are room to work in, by tag and by word, and are left at 0. The last weight is for NONE."""

    @classmethod
    def of(cls, tags: KnownTags, habits: Habits) -> Self:
        """Index tags and habits."""
        openings, _ = _table(_OPENING, tags.openings)
        phrases, slots = _table(_RECORD, np.concatenate([habits.phrases.hashes, tags.hashes]))
        tallied = slots[: len(habits.phrases.hashes)]
        phrases["seen"][tallied], phrases["chosen"][tallied] = habits.phrases.counts[:, [SEEN, CHOSEN]].T
        phrases["surprise"][tallied] = _surprises(habits.phrases)
        for table in (openings, phrases):
            table["tag"] = positions_of(slots_of(tags.hashes), table["hash"].copy())

        words, slots = _table(_WORD, habits.words.hashes)
        words["position"] = NONE
        words["position"][slots], words["surprise"][slots] = np.arange(len(slots)), _surprises(habits.words)
        tag_words = tags.words._replace(words=positions_of(slots_of(habits.words.hashes), tags.words.words))
        cues = np.empty(len(habits.cues.tags), _CUE)
        words["rarity"][slots], starts, cues["tag"], cues["weight"] = habits.cues
        words["first_cue"][slots], words["end_cue"][slots] = starts[:-1], starts[1:]
        room = np.zeros(len(tags.hashes), np.float32), np.zeros(len(slots) + 1, np.float32)
        return cls(openings, phrases, words, tags.hashes, tags.counts, tag_words, cues, habits.implies, *room)


def _table(dtype: np.dtype[np.void], hashes: Array) -> tuple[Array, Array]:
    """A table that has only its hashes so far, and the slot of each."""
    slots = slots_of(hashes)[0]
    table = np.zeros(len(slots), dtype)
    table["hash"] = slots
    return table, positions_of((slots, np.arange(len(slots), dtype=np.int32)), hashes)


def _surprises(tallies: Tallies) -> Array:
    """The logarithm of how much more often than expected each was chosen."""
    surprises: Array = np.log((tallies.counts[:, CHOSEN] + _PRIOR_COUNT) / (tallies.counts[:, EXPECTED] + _PRIOR_COUNT))
    return surprises
