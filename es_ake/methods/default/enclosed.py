"""Phrases that a text repeats only inside one longer phrase. The two have the same mentions, so one of them will do."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN, OVERLAP_TOKENS
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.word_flags import CAPITALISED

_WHOLE = COLUMN["whole"]
_ONE_WORD = COLUMN["one word"]
_ENCLOSED = COLUMN["enclosed"]
_HAS_AND = COLUMN["has and"]
_IN_HEADING = COLUMN["in a heading"]
_WHOLE_WINS_FROM = 0.5


@kernel
def enclosures(tokens: Tokens, phrases: Phrases, members: Array, features: Array) -> list[tuple[int, int, bool]]:
    """The rows of each such part and its whole on a shortlist, and whether the whole cannot be taken apart.

    That is so of a name, and of a pair such as "salt & pepper".
    """
    words, word_ids = tokens.words, tokens.word_ids
    _, records, mentions, mentions_at = phrases
    rows, found = np.full(len(records), NONE, np.int64), []
    for row in range(len(members)):
        rows[members[row]] = row
    for row in range(len(members)):
        if not features[row, _ENCLOSED]:
            continue
        part = records[members[row]]
        own = mentions[part.first_mention]
        for other in range(mentions_at[max(own.start - OVERLAP_TOKENS, 0)], mentions_at[own.start + 1]):
            longer = mentions[other]
            whole, end = rows[longer.phrase], longer.start + longer.length
            if other == part.first_mention or end < own.start + own.length or whole == NONE:
                continue
            if records[longer.phrase].count == part.count and features[whole, _WHOLE]:
                is_capitalised = words[word_ids[longer.start]].flags & words[word_ids[end - 1]].flags & CAPITALISED
                # In a heading, capitals do not tell a name.
                is_name = is_capitalised != 0 and features[row, _IN_HEADING] < 1
                found.append((row, whole, is_name or features[whole, _HAS_AND] != 0))
    return found


@kernel
def merge_enclosed(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, is_subject: Array, chances: Array
) -> Array:
    """float64 (members): the network's `chances`, with only one of each part and its whole left standing.

    A single word, or a subject of the collection, may be a keyword beside its whole.
    """
    scores = chances.copy()
    for part, whole, is_indivisible in enclosures(tokens, phrases, members, features):
        if features[part, _ONE_WORD] or is_subject[part]:
            continue
        if is_indivisible or chances[whole] >= _WHOLE_WINS_FROM * chances[part]:
            scores[part], scores[whole] = 0, max(scores[whole], chances[part]) if scores[whole] else 0
        else:
            scores[whole] = 0
    return scores
