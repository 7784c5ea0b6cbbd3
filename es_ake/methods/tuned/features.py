"""The inputs of the tuned network. A profile stores their names, so one that changes its meaning needs a new name."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN
from es_ake.methods.tuned.pool import Shortlisted
from es_ake.methods.tuned.tag_index import TagIndex
from es_ake.numeric.hashing import find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens

# In these stored names, "surprise" is a log lift and "cue" an association.
_OWN = [
    "shortlisted", "implied", "tag mentions", "tag first token", "tag tokens", "text tokens",
    "tag", "times a tag", "times an unmentioned tag", "times seen", "times chosen", "surprise",
    "first word surprise", "last word surprise", "mean word surprise", "least word surprise",
    "cue", "relative cue", "best cue", "words present", "weakest word",
    "has a synonym", "synonym odds", "in Wikipedia", "in a thesaurus", "preferred",
]  # fmt: skip
_BORROWED = [
    "count", "whole count", "in the title", "after a cue", "once", "relative count", "first token", "whole",
    "inside longer", "one word", "two words", "words", "has connector", "plural", "capitalised", "acronym", "hyphen",
    "opens with adjective", "closes with name", "mean zipf", "enclosed", "like the topic",
]  # fmt: skip
INPUTS = [*_OWN, *_BORROWED]
USUAL_LOG_ODDS = -2.5
"""The default's log-odds are measured from this."""

_OWN_WIDTH = len(_OWN)
_COLUMNS = np.array([COLUMN[name] for name in _BORROWED])
_ROW = np.dtype([(name, np.float32) for name in INPUTS], align=True)
_UNLISTED_ODDS = -1.5
_MIN_CHANCE = 1e-4
_LOGS = np.log1p(np.arange(1024), dtype=np.float32)


@kernel
def describe(
    pool: Array, bounds: Array, tokens: Tokens, default: Shortlisted, found: Phrases, index: TagIndex
) -> tuple[Array, Array]:
    """float32 (pool, INPUTS), and float32 (pool, 1): the default's log-odds as one column of signals."""
    inputs, odds = np.zeros((len(pool), _OWN_WIDTH + len(_COLUMNS)), np.float32), np.empty((len(pool), 1), np.float32)
    tag_counts, words, word_slots, matches = index.tag_counts, index.words, index.words["hash"], default.matches
    named = inputs.reshape(-1).view(_ROW)
    for text in range(len(bounds) - 1):
        begin = tokens.bounds[text]
        length = _log(tokens.bounds[text + 1] - begin)
        for place in range(bounds[text], bounds[text + 1]):
            candidate, own = pool[place], named[place]
            row, tag = candidate.row, candidate.tag
            own["shortlisted"], own["implied"] = row != NONE, row == NONE and candidate.found == NONE
            own["text tokens"] = length
            if candidate.found != NONE:
                phrase = found.records[candidate.found]
                own["tag mentions"], own["tag tokens"] = _log(phrase.count), phrase.length
                own["tag first token"] = _log(min(found.mentions[phrase.first_mention].start - begin, len(_LOGS) - 1))
            if not own["implied"]:
                phrase = found.records[candidate.found] if row == NONE else default.records[default.members[row]]
                _describe_words(tokens, words, word_slots, phrase.start, phrase.length, own)

            if tag != NONE:
                own["tag"], own["times a tag"] = 1, _log(tag_counts[tag])
                own["times an unmentioned tag"] = _log(tag_counts[tag] - candidate.chosen)
            own["times seen"], own["times chosen"] = _log(candidate.seen), _log(candidate.chosen)
            own["surprise"] = candidate.log_lift

            if candidate.association > 0:
                own["cue"] = np.sqrt(candidate.association)
                own["relative cue"] = candidate.association / candidate.best_association
            own["best cue"] = np.sqrt(candidate.best_association)
            own["words present"], own["weakest word"] = candidate.words_present, candidate.weakest_word
            if candidate.synonym != NONE:
                own["has a synonym"], own["synonym odds"] = 1, _odds(default.scores[candidate.synonym])
            odds[place, 0] = _UNLISTED_ODDS if row == NONE else _odds(default.scores[row])
            if row != NONE:
                own["in Wikipedia"], own["in a thesaurus"] = matches.in_wikipedia[row], matches.thesaurus[row] >= 0
                own["preferred"] = matches.is_preferred[row]
                for offset in range(len(_COLUMNS)):
                    inputs[place, _OWN_WIDTH + offset] = default.features[row, _COLUMNS[offset]]
    return inputs, odds


@inlined
def _odds(score: float) -> float:
    chance = min(max(score, _MIN_CHANCE), 1 - _MIN_CHANCE)
    return float(np.log(chance / (1 - chance)) - USUAL_LOG_ODDS)


@inlined
def _log(count: int) -> float:
    return float(_LOGS[max(count, 0)] if count < len(_LOGS) else np.log1p(count))


@inlined
def _describe_words(tokens: Tokens, words: Array, slots: Array, start: int, length: int, own: Array) -> None:
    for token in range(start, start + length):
        hashed = tokens.words[tokens.word_ids[token]].key_hash
        log_lift = words[find_slot(slots, hashed)].log_lift
        if token == start:
            own["first word surprise"] = own["least word surprise"] = log_lift
        own["last word surprise"] = log_lift
        own["mean word surprise"] += log_lift / length
        own["least word surprise"] = min(own["least word surprise"], log_lift)
