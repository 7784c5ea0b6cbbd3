"""What the tuned ranker chooses from: the default's shortlist, the other tags mentioned, and those only implied."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE, PHRASE, Phrases
from es_ake.candidates.table import Candidates, Label, Matches
from es_ake.methods.tuned.rocchio import Bags, add_associations, keep_strongest
from es_ake.methods.tuned.tag_index import TagIndex
from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel

CANDIDATE = np.dtype(
    [
        ("hash", np.uint64),
        ("row", np.int32),  # on the default's shortlist; these four may be NONE
        ("found", np.int32),  # among the tags that were found in the text
        ("tag", np.int32),
        ("synonym", np.int32),  # the best row on that shortlist of which it is the preferred label
        ("seen", np.int32),  # these three are from its counts
        ("chosen", np.int32),
        ("log_lift", np.float32),
        ("association", np.float32),
        ("best_association", np.float32),
        ("words_present", np.float32),  # the share of a tag's words that the text has
        ("weakest_word", np.float32),
    ],
    align=True,
)

_MAX_ASSOCIATED = 20
_COMMONEST = 4


class Shortlisted(NamedTuple):
    """The default's shortlist, and what is known of each row."""

    records: Array  # PHRASE
    members: Array  # int32 (rows)
    bounds: Array  # int64 (texts + 1)
    scores: Array  # float64 (rows)
    features: Array  # float32 (rows, FEATURES)
    matches: Matches
    preferred: Array  # uint64 (rows): where the row is a concept's other label, the hash of its preferred one; else 0


class Pool(NamedTuple):
    """A batch's candidates, and where they came from."""

    candidates: Array  # CANDIDATE
    bounds: Array  # int64 (texts + 1)
    default: Candidates
    found: Phrases
    tags: Sequence[Label]
    preferred: dict[int, Label]  # for the default's rows that are synonyms

    def table(self, kept: Array) -> Candidates:
        """The candidates at these positions, which come in order, as rows that selection can pick from."""
        default, bounds = self.default, kept.searchsorted(self.bounds)
        phrases, members, added = _rows(self.candidates, kept, bounds, default.phrases, default.members, self.found)
        labels = {
            row: self.preferred[synonym] if tag == NONE else self.tags[tag] for row, tag, synonym in added.tolist()
        }
        return Candidates(default.batch, phrases, members, bounds, labels=labels)


@kernel
def _rows(
    pool: Array, kept: Array, bounds: Array, screened: Phrases, shortlisted: Array, found: Phrases
) -> tuple[Phrases, Array, Array]:
    """A table's phrases and members, and int32 (added, 3): the row, `tag` and `synonym` of each not shortlisted."""
    phrases, members = _joined(screened, found), np.empty(len(kept), np.int32)
    added, count = np.empty((len(kept), 3), np.int32), 0
    for text in range(len(bounds) - 1):
        for row in range(bounds[text], bounds[text + 1]):
            candidate = pool[kept[row]]
            if candidate.row != NONE:
                members[row] = shortlisted[candidate.row]
                continue
            is_found = candidate.found != NONE
            members[row] = len(screened.records) + (candidate.found if is_found else len(found.records))
            # A preferred label may be in the text without being shortlisted or known.
            for other in range(screened.bounds[text], screened.bounds[text + 1] if candidate.tag == NONE else 0):
                if screened.records[other].hash == candidate.hash:
                    members[row] = other
            added[count, 0], added[count, 1], added[count, 2] = row, candidate.tag, candidate.synonym
            count += 1
    return phrases, members, added[:count]


@kernel
def _joined(first: Phrases, second: Phrases) -> Phrases:
    """`first`, followed by the records and mentions of `second`, and by one record for whatever has no mention."""
    phrase_shift, shift = len(first.records), len(first.mentions)
    records = np.concatenate((first.records, second.records, np.zeros(1, PHRASE)))
    mentions = np.concatenate((first.mentions, second.mentions))
    for phrase in records[phrase_shift:]:
        phrase.first_mention += shift
        phrase.last_mention += shift
    for mention in mentions[shift:]:
        mention.phrase += phrase_shift
        mention.next += shift * (mention.next != NONE)
    records[-1].first_mention, records[-1].acronym_partner, records[-1].length = NONE, NONE, 1
    return Phrases(first.bounds, records, mentions, first.mentions_at)


@kernel
def gather(default: Shortlisted, found: Phrases, bags: Bags, index: TagIndex) -> tuple[Array, Array]:
    """A CANDIDATE for each distinct phrase or tag of each text, and each text's bounds among them."""
    scores, preferred, strengths, word_weights = default.scores, default.preferred, index.strengths, index.word_weights
    known_phrases, known_words, tag_hashes = index.phrases, index.words, index.tag_hashes
    phrase_slots, word_slots = known_phrases["hash"], known_words["hash"]
    texts, others = len(default.bounds) - 1, _MAX_ASSOCIATED + _COMMONEST
    pool = np.empty(2 * len(scores) + len(found.records) + texts * others, CANDIDATE)
    bounds, bagged = np.zeros(texts + 1, np.int64), np.empty(len(bags.words), known_words.dtype)
    linked, strongest = np.empty(len(tag_hashes) + 1, np.int32), np.empty(_MAX_ASSOCIATED, np.int32)
    for place in range(len(bagged)):
        bagged[place] = known_words[find_slot(word_slots, bags.words[place])]
    for text in range(texts):
        rows = range(default.bounds[text], default.bounds[text + 1])
        mentioned = range(found.bounds[text], found.bounds[text + 1])
        slots = empty_slots(2 * len(rows) + len(mentioned) + others)
        places = np.empty(len(slots), np.int32)
        end = bounds[text + 1 : text + 2]
        end[0] = bounds[text]
        for row in rows:
            pool[_place(pool, end, slots, places, default.records[default.members[row]].hash)].row = row
        for number in mentioned:
            pool[_place(pool, end, slots, places, found.records[number].hash)].found = number

        in_bag = slice(bags.bounds[text], bags.bounds[text + 1])
        words, weights = bagged[in_bag], bags.weights[in_bag]
        linked_count, norm = add_associations(index.associations, words, weights, strengths, linked)
        strong_count = keep_strongest(strengths, linked[:linked_count], strongest)
        if index.implies:
            for row in rows:
                if preferred[row]:
                    label = pool[_place(pool, end, slots, places, preferred[row])]
                    if label.synonym == NONE or scores[row] > scores[label.synonym]:
                        label.synonym = row
            for tag in strongest[:strong_count]:
                _place(pool, end, slots, places, tag_hashes[tag])
            for tag in range(min(_COMMONEST, strong_count)):
                _place(pool, end, slots, places, tag_hashes[tag])

        # A loop of look-ups alone lets the processor wait for several at once.
        for place in range(bounds[text], end[0]):
            candidate = pool[place]
            known = known_phrases[find_slot(phrase_slots, candidate.hash)]
            candidate.tag, candidate.log_lift = known.tag, known.log_lift
            candidate.seen, candidate.chosen = known.seen, known.chosen
        for place in range(len(words)):
            word_weights[words[place].position] = weights[place] * (words[place].position != NONE)
        scale = 1 / norm if norm else 0
        for place in range(bounds[text], end[0]):
            candidate = pool[place]
            candidate.association = strengths[candidate.tag] * scale if candidate.tag != NONE else 0
            candidate.best_association = strengths[strongest[0]] * scale if strong_count else 0
            candidate.words_present, candidate.weakest_word = _presence(index.tag_words, candidate.tag, word_weights)
        for word in words:
            word_weights[word.position] = 0
        for tag in linked[:linked_count]:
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
