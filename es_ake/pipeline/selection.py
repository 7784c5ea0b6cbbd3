"""Picking keywords from scored phrases: no two forms of one phrase, and no fragment of a better one."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.candidates.table import Candidates
from es_ake.methods.base import Overlaps
from es_ake.numeric.jit import Array, inlined, kernel

_NEWLINE, _SPACE = map(ord, "\n ")
_MOSTLY = 0.7
_MIN_MARGIN = 1.15


def select(
    shortlist: Candidates, scores: Array, overlaps: Overlaps, top: int, min_score: float, is_term: Array | None = None
) -> tuple[Array, Array, Array]:
    """The chosen rows, best first within each text, their scores after any overlap, and each text's bounds."""
    is_term = np.zeros(len(scores), np.bool_) if is_term is None else is_term
    rows = (shortlist.members, shortlist.bounds, shortlist.key_lines, shortlist.stems, scores.astype(np.float64))
    rules = (overlaps.drops_fragments, float(overlaps.nesting_cost), top, float(min_score))
    return _select(shortlist.phrases, *rows, is_term, rules, len(shortlist.batch.starts))


@kernel
def _select(
    phrases: Phrases,
    members: Array,
    bounds: Array,
    lines: Array,
    stems: Array,
    scores: Array,
    is_term: Array,
    rules: tuple[bool, float, int, float],
    token_count: int,
) -> tuple[Array, Array, Array]:
    drops_fragments, nesting_cost, top, min_score = rules
    records, mentions = phrases.records, phrases.mentions
    line_starts, word_bits = _index_lines(lines, len(members))
    is_taken = np.zeros(token_count, np.bool_)
    is_whole = np.full(len(members), not drops_fragments)
    chosen, chosen_scores = np.empty(len(members), np.int64), np.empty(len(members), np.float64)
    chosen_bounds, count = np.zeros(len(bounds), np.int64), 0

    for text in range(len(bounds) - 1):
        while bounds[text + 1] > bounds[text] and count - chosen_bounds[text] < top:
            best = bounds[text] + scores[bounds[text] : bounds[text + 1]].argmax()
            if np.isnan(scores[best]):  # argmax finds any NaN first.
                raise ValueError("The method gave a score that is not a number.")
            if scores[best] <= 0 or scores[best] < min_score:
                break
            phrase = records[members[best]]
            if not is_whole[best] and _is_mostly_taken(mentions, phrase.first_mention, is_taken):
                scores[best] = 0
                continue
            chosen[count], chosen_scores[count] = best, scores[best]
            count += 1

            for row in range(bounds[text], bounds[text + 1]):
                shared = word_bits[row] & word_bits[best]
                # This takes the keyword itself too.
                if stems[row] == stems[best] or members[row] == phrase.acronym_partner:
                    scores[row] = 0
                    _take(mentions, records[members[row]].first_mention, is_taken)
                elif scores[row] > 0 and shared == word_bits[row] and _contains(lines, line_starts, best, row):
                    scores[row] = _nested(scores[row], nesting_cost)
                    is_whole[row] |= is_term[row]
                elif scores[row] > 0 and shared == word_bits[best] and _contains(lines, line_starts, row, best):
                    scores[row] = _nested(scores[row], nesting_cost)
                    is_whole[row] = True
        chosen_bounds[text + 1] = count
    return chosen[:count], chosen_scores[:count], chosen_bounds


@kernel
def _index_lines(lines: Array, count: int) -> tuple[Array, Array]:
    """Where each line starts, and a bit for each of its words, which rules out most nesting at once."""
    starts, word_bits = np.zeros(count + 1, np.int64), np.zeros(count, np.int64)
    line = word = 0
    for position in range(len(lines)):
        if lines[position] == _SPACE or lines[position] == _NEWLINE:
            word_bits[line] |= 1 << word % 61
            word = 0
            line += lines[position] == _NEWLINE
            starts[line] = position + 1 if lines[position] == _NEWLINE else starts[line]
        else:
            word = (31 * word + lines[position]) & 0xFFFFFF
    return starts, word_bits


@inlined
def _nested(score: float, cost: float) -> float:
    """What is left of a score. A phrase that barely pays the cost would only fill a slot."""
    return score - cost if score > _MIN_MARGIN * cost else 0.0


@inlined
def _contains(lines: Array, starts: Array, outer: int, inner: int) -> bool:
    length = starts[inner + 1] - starts[inner] - 1
    for at in range(starts[outer], starts[outer + 1] - length):
        if (at == starts[outer] or lines[at - 1] == _SPACE) and lines[at + length] <= _SPACE:
            same = 0
            while same < length and lines[at + same] == lines[starts[inner] + same]:
                same += 1
            if same == length:
                return True
    return False


@inlined
def _is_mostly_taken(mentions: Array, number: int, is_taken: Array) -> bool:
    """Whether better keywords overlap most of a phrase's mentions."""
    count = overlapped = 0
    while number != NONE:
        mention = mentions[number]
        overlapped += is_taken[mention.start] or is_taken[mention.start + mention.length - 1]
        count += 1
        number = mention.next
    return overlapped >= _MOSTLY * count > 0


@inlined
def _take(mentions: Array, number: int, is_taken: Array) -> None:
    while number != NONE:
        mention = mentions[number]
        for token in range(mention.start, mention.start + mention.length):
            is_taken[token] = True
        number = mention.next
