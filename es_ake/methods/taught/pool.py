"""What the tuned ranker chooses from: the default's shortlist, the other tags mentioned, and those only implied."""

from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, empty_slots, find_slot, inlined, kernel
from es_ake.methods.base import Shortlist
from es_ake.methods.taught.cues import add_cues, keep_strongest
from es_ake.methods.taught.known_tags import Bags
from es_ake.profile.habits import Cues
from es_ake.text.phrases import MENTION, NONE, PHRASE, Phrases

CANDIDATE = np.dtype(
    [
        ("hash", np.uint64),
        ("row", np.int32),  # on the default's shortlist; these four may be NONE
        ("found", np.int32),  # among the tags that were found in the text
        ("tag", np.int32),
        ("synonym", np.int32),  # the best row on that shortlist of which it is the preferred label
        ("cue", np.float32),
        ("best_cue", np.float32),
        ("words_present", np.float32),  # the share of a tag's words that the text has
        ("weakest_word", np.float32),
    ]
)

_MOST_CUED, _COMMONEST = 20, 4


class Evidence(NamedTuple):
    """What a batch offers."""

    bounds: Array
    """This and the next three are for the rows of the default's shortlist."""
    hashes: Array
    scores: Array
    preferred: Array
    """The hash of the preferred label, or 0 unless the row is another label of a thesaurus concept."""
    found: Phrases
    bags: Bags
    """With positions among the tallied words in place of hashes."""


@kernel
def gather(
    evidence: Evidence, tag_hashes: Array, tag_table: tuple[Array, Array], tag_words: Bags, cues: Cues, implies: bool
) -> tuple[Array, Array]:
    """A CANDIDATE for each distinct phrase or tag of each text, and each text's bounds among them."""
    row_bounds, hashes, scores, preferred, found, bags = evidence
    texts, others = len(row_bounds) - 1, _MOST_CUED + _COMMONEST
    pool, bounds = (
        np.empty(2 * len(hashes) + len(found.records) + texts * others, CANDIDATE),
        np.zeros(texts + 1, np.int64),
    )
    strengths, cued = np.zeros(len(tag_hashes), np.float32), np.empty(len(tag_hashes) + 1, np.int32)
    strongest = np.empty(_MOST_CUED, np.int32)
    # The last is for NONE.
    word_weights = np.zeros(len(cues.rarities) + 1, np.float32)
    for text in range(texts):
        rows, mentioned = (
            range(row_bounds[text], row_bounds[text + 1]),
            range(found.bounds[text], found.bounds[text + 1]),
        )
        slots = empty_slots(2 * len(rows) + len(mentioned) + others)
        places = np.empty(len(slots), np.int32)
        end = bounds[text + 1 : text + 2]
        end[0] = bounds[text]
        for row in rows:
            pool[_place(pool, end, slots, places, hashes[row])].row = row
        for number in mentioned:
            pool[_place(pool, end, slots, places, found.records[number].hash)].found = number

        in_bag = slice(bags.bounds[text], bags.bounds[text + 1])
        words, weights = bags.words[in_bag], bags.weights[in_bag]
        cued_count, norm = add_cues(cues, words, weights, strengths, cued)
        strong_count = keep_strongest(strengths, cued[:cued_count], strongest)
        if implies:
            for row in rows:
                if preferred[row]:
                    label = pool[_place(pool, end, slots, places, preferred[row])]
                    if label.synonym == NONE or scores[row] > scores[label.synonym]:
                        label.synonym = row
            for tag in strongest[:strong_count]:
                _place(pool, end, slots, places, tag_hashes[tag])
            for tag in range(min(_COMMONEST, strong_count)):
                _place(pool, end, slots, places, tag_hashes[tag])

        for place in range(len(words)):
            word_weights[words[place]] = weights[place] * (words[place] != NONE)
        scale = 1 / norm if norm else 0
        for place in range(bounds[text], end[0]):
            candidate = pool[place]
            candidate.tag = tag = tag_table[1][find_slot(tag_table[0], candidate.hash)]
            candidate.cue = strengths[tag] * scale if tag != NONE else 0
            candidate.best_cue = strengths[strongest[0]] * scale if strong_count else 0
            candidate.words_present, candidate.weakest_word = _presence(tag_words, tag, word_weights)
        for word in words:
            word_weights[word] = 0
        for tag in cued[:cued_count]:
            strengths[tag] = 0
    return pool[: bounds[-1]], bounds


@inlined
def _place(pool: Array, end: Array, slots: Array, places: Array, hashed: np.uint64) -> int:
    """Where a text's candidate is. A new one goes at end[0], which moves on."""
    slot = find_slot(slots, hashed)
    if not slots[slot]:
        slots[slot], places[slot] = hashed, end[0]
        candidate = pool[end[0]]
        candidate.hash, candidate.row, candidate.found, candidate.synonym = hashed, NONE, NONE, NONE
        end[0] += 1
    return int(places[slot])


@inlined
def _presence(tag_words: Bags, tag: int, word_weights: Array) -> tuple[float, float]:
    if tag == NONE or tag_words.bounds[tag] == tag_words.bounds[tag + 1]:
        return 0.0, 0.0
    present, weakest = 0, np.inf
    for place in range(tag_words.bounds[tag], tag_words.bounds[tag + 1]):
        present += word_weights[tag_words.words[place]] > 0
        weakest = min(weakest, word_weights[tag_words.words[place]])
    return present / (tag_words.bounds[tag + 1] - tag_words.bounds[tag]), weakest


def phrases_of(pool: Array, bounds: Array, default: Shortlist, found: Phrases) -> Phrases:
    """A PHRASE for each candidate, with its mentions. One that is implied has a count of 0."""
    return Phrases(bounds, *_phrases_of(pool, bounds, default.phrases, default.members, found), found.mentions_at)


@kernel
def _phrases_of(pool: Array, bounds: Array, screened: Phrases, members: Array, found: Phrases) -> tuple[Array, Array]:
    records, mentions = np.zeros(len(pool), PHRASE), np.empty(len(screened.mentions) + len(found.mentions), MENTION)
    # The last is for NONE.
    new_numbers, count = np.full(len(screened.records) + 1, NONE, np.int32), 0
    for text in range(len(bounds) - 1):
        for place in range(bounds[text], bounds[text + 1]):
            candidate = pool[place]
            if candidate.row == NONE and candidate.found != NONE:
                count = _copy(found, candidate.found, records, place, mentions, count)
                continue
            number = NONE if candidate.row == NONE else members[candidate.row]
            # A preferred label may be in the text without being shortlisted or known.
            is_unknown = number == NONE and candidate.tag == NONE
            for other in range(screened.bounds[text], screened.bounds[text + 1] if is_unknown else 0):
                if screened.records[other].hash == candidate.hash:
                    number = other
            if number == NONE:
                records[place].first_mention = records[place].twin = NONE
            else:
                new_numbers[number] = place
                count = _copy(screened, number, records, place, mentions, count)
    for place in range(len(records)):
        records[place].twin = new_numbers[records[place].twin]
    return records, mentions[:count]


@inlined
def _copy(source: Phrases, number: int, records: Array, place: int, mentions: Array, count: int) -> int:
    """Copy a phrase to `place` and its mentions to `count`. Returns the new count."""
    records[place] = source.records[number]
    mention, records[place].first_mention = records[place].first_mention, count
    while mention != NONE:
        mentions[count] = source.mentions[mention]
        mention = mentions[count].next
        mentions[count].phrase, mentions[count].next = place, NONE if mention == NONE else count + 1
        count += 1
    records[place].last_mention = count - 1
    return count
