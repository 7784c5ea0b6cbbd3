"""The evidence that each text gives for each of its candidate topics."""

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.methods.default.features.mentions import find_places
from es_ake.methods.default.features.schema import scaled_log
from es_ake.numeric.jit import Array, inlined, kernel, vector_kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import GERUND, OPENS, PARTICIPLE, STOP
from es_ake.text.word_flags import CAPITALISED, INFLECTED
from es_ake.topics.candidates import Pairs
from es_ake.topics.index import TopicIndex
from es_ake.topics.schema import FEATURES, PAIR_FEATURES, PAIR_ROW
from es_ake.topics.text_words import TextWords, add_scaled, dot, normalise

_WIDTH = len(FEATURES)
_PAIR_WIDTH = len(PAIR_FEATURES)
_OPENING_TOKENS = 60
_SECTIONS = 16
_TITLE_MENTIONS = 3
_UNIT = np.float32(1 / 127)


@kernel
def describe(
    tokens: Tokens, vectors: Array, index: TopicIndex, found: tuple[Array, Array], words: TextWords, pairs: Pairs
) -> Array:
    """float32 (pairs, FEATURES). `found` is what `find_mentions` gave, and `vectors` are the Language's."""
    (mentions, mention_bounds), headings = found, find_places(tokens)
    rows, places = np.zeros(len(pairs.topics), PAIR_ROW), np.full(len(index.main_keys), NONE, np.int32)
    present = np.full(len(index.stem_keys.bounds), NONE, np.int32)
    below = np.zeros((len(index.main_keys), 3), np.float32)
    for text in range(len(pairs.bounds) - 1):
        span = slice(pairs.bounds[text], pairs.bounds[text + 1])
        own, topics, title = rows[span], pairs.topics[span], words.title_lengths[text]
        begin, end = tokens.bounds[text], tokens.bounds[text + 1]
        for place, topic in enumerate(topics):
            places[topic] = place
        own_mentions = mentions[mention_bounds[text] : mention_bounds[text + 1]]
        _count_mentions(tokens, headings, (begin, title, end), index, own_mentions, places, own)
        _describe_relatives(index.parents, index.parent_bounds, topics, places, below, own)
        _describe_words(index, words, text, pairs.stem_numbers, pairs.keys[span], present, own)
        _describe_meaning(vectors, index, words, text, topics, own)
        _scale_mentions(own, title, end - begin)
        for topic in topics:
            places[topic] = NONE
    features, columns = np.empty((len(rows), _WIDTH), np.float32), rows.view(np.float32).reshape(-1, _PAIR_WIDTH)
    for row, topic in enumerate(pairs.topics):
        for column in range(_PAIR_WIDTH):
            features[row, column] = columns[row, column]
        for column in range(_WIDTH - _PAIR_WIDTH):
            features[row, _PAIR_WIDTH + column] = index.features[topic, column]
    return features


@kernel
def _count_mentions(
    tokens: Tokens,
    headings: Array,
    text: tuple[int, int, int],
    index: TopicIndex,
    mentions: Array,
    places: Array,
    rows: Array,
) -> None:
    """Plain counts, which `_scale_mentions` turns into features."""
    words, _, _, _, word_ids, breaks, pos, phrase_flags = tokens
    (begin, title, end), covered = text, 0
    reached, sections = np.zeros(len(rows), np.int32), np.zeros(len(rows), np.uint64)
    for mention in mentions:
        place, start, stop = places[index.topics[mention.key]], mention.start, mention.end
        own, offset = rows[place], start - begin
        is_free, covered = stop > covered, max(covered, stop)
        # "Electric car" and "car" may be labels of one topic.
        if stop <= reached[place]:
            continue
        reached[place] = stop
        has_left, has_right = not breaks[start], stop < end and not breaks[stop]
        left, right = pos[start - 1] if has_left else STOP, pos[stop] if has_right else STOP
        if not own["count"]:
            own["first token"], own["first share"] = 1 - scaled_log(offset) / 2, 1 - offset / (end - begin)
        own["last share"] = offset / (end - begin)
        own["count"] += 1
        own["preferred count"] += index.is_preferred[mention.key]
        own["free count"] += is_free
        own["whole count"] += (left > PARTICIPLE or not phrase_flags[start - 1] & OPENS) and right > GERUND
        own["as a noun"] += pos[stop - 1] <= GERUND
        own["as a head"] += right > GERUND
        own["capitalised"] += words[word_ids[start]].flags & CAPITALISED != 0
        own["plural"] += words[word_ids[stop - 1]].flags & INFLECTED != 0
        own["in the opening"] += offset < _OPENING_TOKENS
        own["in a heading"] += headings[start] != 0
        if offset < title:
            own["in the title"] = max(own["in the title"], 1.0 if is_free else 0.5)
            own["title share"] = np.sqrt(min((stop - start) / title, 1))
        sections[place] |= np.uint64(1) << np.uint64(_SECTIONS * offset // (end - begin))
    for place in range(len(rows)):
        rows[place]["spread"] = _ones(sections[place]) / _SECTIONS


@kernel
def _scale_mentions(rows: Array, title: int, length: int) -> None:
    mentioned, in_title, best = 0, 0, 0.0
    strengths = np.empty(len(rows), np.float32)
    for place, own in enumerate(rows):
        strengths[place] = own["count"] + _TITLE_MENTIONS * own["in the title"] + own["first share"] / 2
        mentioned, in_title = mentioned + (own["count"] > 0), in_title + (own["in the title"] > 0)
        best = max(best, strengths[place])
    for place, own in enumerate(rows):
        own["length"], own["title length"] = np.log(length + 1) / 2 - 2.5, 2 * scaled_log(title)
        own["mentioned topics"], own["topics in the title"] = 2 * scaled_log(mentioned), 3 * scaled_log(in_title)
        own["best count"] = 2 * scaled_log(int(best))
        count = own["count"]
        if count:
            stronger = _how_many_above(strengths[:mentioned], strengths[place])
            own["mentioned"], own["count rank"] = 1, 3 / (3 + stronger)
            own["relative count"], own["rate"] = np.sqrt(strengths[place] / best), np.log1p(500 * count / length) / 2
            own["as a noun"], own["as a head"] = own["as a noun"] / count, own["as a head"] / count
            own["capitalised"], own["plural"] = own["capitalised"] / count, own["plural"] / count
            own["count"], own["preferred count"] = _log(count), _log(own["preferred count"])
            own["free count"], own["whole count"] = _log(own["free count"]), _log(own["whole count"])
            own["in the opening"], own["in a heading"] = _log(own["in the opening"]), _log(own["in a heading"])


@kernel
def _describe_relatives(parents: Array, above: Array, topics: Array, places: Array, below: Array, rows: Array) -> None:
    """The mentions of a topic's children and grandchildren, of its parents and of its siblings.

    `below` is room for the sums, and is left at 0.
    """
    if not len(parents):
        return
    for sign in (1, 0):
        for place, topic in enumerate(topics):
            for parent in parents[above[topic] : above[topic + 1] if rows[place]["count"] else 0]:
                _pass_up(rows[place], below[parent], 1.0, sign)
                for grandparent in parents[above[parent] : above[parent + 1]]:
                    _pass_up(rows[place], below[grandparent], 0.5, sign)
        for place, topic in enumerate(topics[: sign * len(topics)]):
            own, broader, siblings = rows[place], 0.0, 0.0
            own["narrower count"], own["narrower topics"] = _log(2 * below[topic, 0]), _log(2 * below[topic, 1])
            own["narrower in the title"] = min(below[topic, 2], 1)
            for parent in parents[above[topic] : above[topic + 1]]:
                broader += rows[places[parent]]["count"] if places[parent] != NONE else 0
                siblings = max(siblings, below[parent, 1] - (own["count"] > 0))
            own["broader count"], own["sibling topics"] = _log(broader), _log(siblings)


@inlined
def _pass_up(row: Array, sums: Array, weight: float, sign: int) -> None:
    sums[0] = sign * (sums[0] + weight * row["count"])
    sums[1] = sign * (sums[1] + weight)
    sums[2] = sign * (sums[2] + weight * row["in the title"])


@kernel
def _describe_words(
    index: TopicIndex, words: TextWords, text: int, numbers: Array, keys: Array, present: Array, rows: Array
) -> None:
    """How the text uses a label's words, in any order and any form. `present` is room, and is left at NONE."""
    links, bounds = index.key_stems
    for number in range(words.bounds[text], words.bounds[text + 1]):
        present[numbers[number]] = number
    for place, key in enumerate(keys):
        if bounds[key] == bounds[key + 1]:
            key = index.main_keys[index.topics[key]]
        own, least, together, latest = rows[place], 1 << 30, ~np.uint64(0), 0
        for link in links[bounds[key] : bounds[key + 1]]:
            if present[link.to] == NONE:
                least = 0
                continue
            stem = words.stems[present[link.to]]
            least, together, latest = min(least, stem.count), together & stem.sentences, max(latest, stem.first)
            own["words present"] += link.share
            own["words in the title"] += link.share * (stem.first < words.title_lengths[text])
            own["word weight"] += link.share * _log(stem.count)
        if own["words present"]:
            own["first word token"] = 1 - scaled_log(latest) / 2
            if least:
                own["all words"], own["least word count"], own["words together"] = 1, _log(least), _log(_ones(together))
    for number in range(words.bounds[text], words.bounds[text + 1]):
        present[numbers[number]] = NONE


@vector_kernel
def _describe_meaning(
    vectors: Array, index: TopicIndex, words: TextWords, text: int, topics: Array, rows: Array
) -> None:
    """How near each label is to the text, its title, its leading words and the other labels that it mentions."""
    whole, title = words.vectors[text, 0], words.vectors[text, 1]
    leading, count = np.zeros((words.leading.shape[1], len(whole)), np.float32), 0
    for number in words.leading[text]:
        if number != NONE:
            add_scaled(leading[count], vectors[words.stems[number].row], _UNIT)
            count += 1
    if not count:
        return
    mentioned, likenesses = np.zeros(len(whole), np.float32), np.empty(len(rows), np.float32)
    for place, topic in enumerate(topics):
        add_scaled(mentioned, index.vectors[topic], _log(rows[place]["count"]) + rows[place]["in the title"])
        likenesses[place] = dot(whole, index.vectors[topic])
    normalise(mentioned)
    best, usual = likenesses.max() if len(rows) else 0.0, dot(whole, index.centre)
    for place, topic in enumerate(topics):
        own, label, likeness = rows[place], index.vectors[topic], likenesses[place]
        own["has meaning"], own["best likeness"] = 1, 2 * best
        if not likeness:
            continue
        nearer, nearest, near = _how_many_above(likenesses, likeness), np.float32(0), np.float32(0)
        for number in range(count):
            alike = max(dot(leading[number], label), np.float32(0))
            nearest, near = max(nearest, alike), near + alike * alike * alike / np.float32(1 + number / 4)
        own["like the text"], own["like the title"] = 2 * likeness, 2 * dot(title, label)
        own["likeness gap"], own["likeness rank"] = max(1 + 2 * (likeness - best), 0), 3 / (3 + nearer)
        own["likeness above the list"], own["like the mentioned"] = 2 * (likeness - usual), 2 * dot(mentioned, label)
        own["nearest word"], own["near words"] = nearest, near


@inlined
def _how_many_above(values: Array, value: float) -> int:
    count = 0
    for other in range(len(values)):
        count += values[other] > value
    return count


@inlined
def _log(count: float) -> float:
    return 2 * scaled_log(int(count))


@inlined
def _ones(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count
