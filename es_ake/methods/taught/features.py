"""The inputs of the tuned network. A profile stores their names, so one that changes its meaning needs a new name."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.kernels import Array, find_slot, inlined, kernel, slots_of
from es_ake.methods.default.meaning import COLUMN
from es_ake.profile.habits import CHOSEN, EXPECTED, SEEN, Tallies
from es_ake.text.batch import Tokens
from es_ake.text.phrases import NONE, Phrases

_OWN = [
    "shortlisted", "implied", "tag mentions", "tag first token", "tag tokens", "text tokens",
    "tag", "times a tag", "times an unmentioned tag", "times seen", "times chosen", "surprise",
    "first word surprise", "last word surprise", "mean word surprise", "least word surprise",
    "cue", "relative cue", "best cue", "words present", "weakest word",
    "has a synonym", "synonym odds", "in Wikipedia", "in a thesaurus", "preferred",
]  # fmt: skip
_WANTED = [
    "count", "whole count", "in the title", "after a cue", "once", "relative count", "first token", "whole",
    "inside longer", "one word", "two words", "words", "has connector", "plural", "capitalised", "acronym", "hyphen",
    "opens with adjective", "closes with name", "mean zipf", "enclosed", "like the topic",
]  # fmt: skip
_BORROWED = [name for name in _WANTED if name in COLUMN]
INPUTS = [*_OWN, *_BORROWED]

_OWN_WIDTH = len(_OWN)
_COLUMNS = np.array([COLUMN[name] for name in _BORROWED])
_MENTIONS, _TAG, _WORDS, _CUE, _SYNONYM, _MATCHES = map(
    _OWN.index, ("tag mentions", "tag", "first word surprise", "cue", "has a synonym", "in Wikipedia")
)
_PRIOR_COUNT = 0.5
_LOGS = np.log1p(np.arange(1024), dtype=np.float32)


class Record(NamedTuple):
    """Tallies made ready for look-ups. The last row is for what has none."""

    slots: Array
    rows: Array
    counts: Array
    surprises: Array
    """The logarithm of how much more often than expected each was chosen."""

    @classmethod
    def of(cls, tallies: Tallies) -> Self:
        """Index tallies."""
        counts = np.pad(tallies.counts, ((0, 1), (0, 0)))
        surprises = np.log((counts[:, CHOSEN] + _PRIOR_COUNT) / (counts[:, EXPECTED] + _PRIOR_COUNT))
        return cls(*slots_of(tallies.hashes), counts.astype(np.int32), surprises)


class Shortlisted(NamedTuple):
    """What the default ranker knows of each row of its shortlist."""

    records: Array
    features: Array
    odds: Array
    matches: tuple[Array, Array, Array]


def describe(
    pool: Array,
    bounds: Array,
    tokens: Tokens,
    default: Shortlisted,
    found: Phrases,
    tables: tuple[Array, Record, Record],
) -> Array:
    """The INPUTS of each candidate. `tables` are the tags' counts, and the records of phrases and of words."""
    return _describe(pool, bounds, tokens, default, _COLUMNS, found, *tables)


@kernel
def _describe(
    pool: Array,
    bounds: Array,
    tokens: Tokens,
    default: Shortlisted,
    columns: Array,
    found: Phrases,
    tag_counts: Array,
    phrases: Record,
    words: Record,
) -> Array:
    inputs = np.zeros((len(pool), _OWN_WIDTH + len(columns)), np.float32)
    for text in range(len(bounds) - 1):
        begin = tokens.bounds[text]
        length = _log(tokens.bounds[text + 1] - begin)
        for place in range(bounds[text], bounds[text + 1]):
            candidate, own = pool[place], inputs[place]
            row, tag = candidate.row, candidate.tag
            own[0], own[1], own[_TAG - 1] = row != NONE, row == NONE and candidate.found == NONE, length
            if candidate.found != NONE:
                phrase = found.records[candidate.found]
                own[_MENTIONS], own[_MENTIONS + 2] = _log(phrase.count), phrase.length
                own[_MENTIONS + 1] = _log(min(found.mentions[phrase.first_mention].start - begin, len(_LOGS) - 1))
            if not own[1]:
                phrase = found.records[candidate.found] if row == NONE else default.records[row]
                _describe_words(tokens, words, phrase.start, phrase.length, own)

            known = phrases.rows[find_slot(phrases.slots, candidate.hash)]
            chosen = phrases.counts[known, CHOSEN]
            if tag != NONE:
                own[_TAG], own[_TAG + 1], own[_TAG + 2] = 1, _log(tag_counts[tag]), _log(tag_counts[tag] - chosen)
            own[_TAG + 3], own[_TAG + 4] = _log(phrases.counts[known, SEEN]), _log(chosen)
            own[_TAG + 5] = phrases.surprises[known]

            if candidate.cue > 0:
                own[_CUE], own[_CUE + 1] = np.sqrt(candidate.cue), candidate.cue / candidate.best_cue
            own[_CUE + 2] = np.sqrt(candidate.best_cue)
            own[_CUE + 3], own[_CUE + 4] = candidate.words_present, candidate.weakest_word
            if candidate.synonym != NONE:
                own[_SYNONYM], own[_SYNONYM + 1] = 1, default.odds[candidate.synonym]
            if row != NONE:
                for offset in range(len(default.matches)):
                    own[_MATCHES + offset] = default.matches[offset][row]
                for offset in range(len(columns)):
                    own[_OWN_WIDTH + offset] = default.features[row, columns[offset]]
    return inputs


@inlined
def _log(count: int) -> float:
    return float(_LOGS[max(count, 0)] if count < len(_LOGS) else np.log1p(count))


@inlined
def _describe_words(tokens: Tokens, words: Record, start: int, length: int, own: Array) -> None:
    for token in range(start, start + length):
        hashed = tokens.words[tokens.word_ids[token]].key_hash
        surprise = words.surprises[words.rows[find_slot(words.slots, hashed)]]
        if token == start:
            own[_WORDS] = own[_WORDS + 3] = surprise
        own[_WORDS + 1] = surprise
        own[_WORDS + 2] += surprise / length
        own[_WORDS + 3] = min(own[_WORDS + 3], surprise)
