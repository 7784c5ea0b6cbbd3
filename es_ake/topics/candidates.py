"""The topics worth scoring for each text: those mentioned, those above them, and those near in words or meaning."""

from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.numeric.hashing import find_slot
from es_ake.numeric.jit import Array, inlined, vector_kernel
from es_ake.topics.index import TopicIndex
from es_ake.topics.text_words import TextWords, dot

_NEAREST = 6
_MOST_BY_WORDS = 12
_MIN_SHARE = 0.3
_TITLE_BONUS = 2.0


class Pairs(NamedTuple):
    """Each text's candidate topics, the mentioned ones first."""

    topics: Array  # int32
    keys: Array  # int32: the label of which the text has most words
    bounds: Array  # int64 (texts + 1)
    stem_numbers: Array  # int32 (the texts' stems): each one's number in the list, or NONE


@vector_kernel
def find_candidates(
    index: TopicIndex, mentions: Array, mention_bounds: Array, words: TextWords, suggested: Array
) -> Pairs:
    """`suggested` is int32 (texts, any): further topics for each text, or NONE."""
    texts, main_keys, parents, above = len(words.bounds) - 1, index.main_keys, index.parents, index.parent_bounds
    (slots, slot_stems), (links, link_bounds) = index.stems, index.stem_keys
    places, shares = np.full(len(main_keys), NONE, np.int32), np.zeros((len(index.topics), 2), np.float32)
    own, own_keys = np.empty(len(main_keys), np.int32), np.empty(len(main_keys), np.int32)
    touched, stem_numbers = np.empty(len(links) + 1, np.int32), np.empty(len(words.stems), np.int32)
    pairs, bounds = np.empty((32 * texts, 2), np.int32), np.zeros(texts + 1, np.int64)
    best, best_scores = np.empty(_MOST_BY_WORDS, np.int32), np.empty(_MOST_BY_WORDS, np.float32)
    for text in range(texts):
        count = 0
        for mention in mentions[mention_bounds[text] : mention_bounds[text + 1]]:
            count = _add(own, own_keys, places, count, index.topics[mention.key], mention.key)
        for topic in own[:count]:
            for parent in parents[above[topic] : above[topic + 1]]:
                count = _add(own, own_keys, places, count, parent, main_keys[parent])

        linked = 0
        for number in range(words.bounds[text], words.bounds[text + 1]):
            stem = words.stems[number]
            stem_numbers[number] = listed = slot_stems[find_slot(slots, stem.hash)]
            if listed != NONE:
                weight = stem.weight + _TITLE_BONUS * (stem.first < words.title_lengths[text])
                for link in links[link_bounds[listed] : link_bounds[listed + 1]]:
                    touched[linked] = link.to
                    linked += shares[link.to, 0] == 0
                    shares[link.to, 0] += link.share
                    shares[link.to, 1] += link.share * weight
        kept = 0
        for key in touched[:linked]:
            if shares[key, 0] >= _MIN_SHARE and places[index.topics[key]] == NONE:
                kept = keep_best(best, best_scores, kept, key, shares[key, 0] ** 2 * shares[key, 1])
            shares[key, 0] = shares[key, 1] = 0
        for key in best[:kept]:
            count = _add(own, own_keys, places, count, index.topics[key], key)

        kept, meaning = 0, words.vectors[text, 0] + np.float32(0.5) * words.vectors[text, 1]
        for topic in range(len(main_keys) if index.is_compared else 0):
            likeness = dot(meaning, index.vectors[topic])
            if likeness > 0 and places[topic] == NONE:
                kept = keep_best(best[:_NEAREST], best_scores, kept, topic, likeness)
        for topics in (best[:kept], suggested[text]):
            for topic in topics:
                if topic != NONE:
                    count = _add(own, own_keys, places, count, topic, main_keys[topic])

        bounds[text + 1] = bounds[text] + count
        while bounds[text + 1] > len(pairs):
            pairs = np.concatenate((pairs, pairs))
        for place in range(count):
            pairs[bounds[text] + place, 0], pairs[bounds[text] + place, 1] = own[place], own_keys[place]
            places[own[place]] = NONE
    return Pairs(pairs[: bounds[-1], 0].copy(), pairs[: bounds[-1], 1].copy(), bounds, stem_numbers)


@inlined
def _add(topics: Array, keys: Array, places: Array, count: int, topic: int, key: int) -> int:
    if places[topic] != NONE or key == NONE:
        return count
    topics[count], keys[count], places[topic] = topic, key, count
    return count + 1


@inlined
def keep_best(best: Array, scores: Array, count: int, new: int, score: float | np.float32) -> int:
    """Put `new` in its place among the `count` best so far, if it has one. Returns how many there now are."""
    if count == len(best) and score <= scores[count - 1]:
        return count
    place = min(count, len(best) - 1)
    while place and scores[place - 1] < score:
        best[place], scores[place] = best[place - 1], scores[place - 1]
        place -= 1
    best[place], scores[place] = new, score
    return min(count + 1, len(best))
