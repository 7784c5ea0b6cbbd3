"""Phrases that a text first mentions inside a longer one, and that add nothing to it."""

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
_CAPITALISED = COLUMN["capitalised"]
_BEFORE_NOUN = COLUMN["before noun"]
_UNLISTED = COLUMN["unlisted"]
_ACRONYM = COLUMN["acronym"]
_SHORT = COLUMN["short"]
_ONE_LINE = 0.65
"""The feature `short` of a text of 16 tokens."""
_REPEATED_WHOLE_WINS = 0.5
_WHOLE_WINS = 0.75
"""A whole rules out its part if it has this share of the part's chance."""


@kernel
def enclosures(tokens: Tokens, phrases: Phrases, members: Array, features: Array) -> list[tuple[int, int, bool, bool]]:
    """The rows of each such part and its whole on a shortlist, and two facts of the whole.

    They are whether it has all the part's mentions, and whether it is a name or a pair such as "salt & pepper".
    """
    words, word_ids = tokens.words, tokens.word_ids
    _, records, mentions, mentions_at = phrases
    rows, found = np.full(len(records), NONE, np.int32), []
    for row in range(len(members)):
        rows[members[row]] = row
    for row in range(len(members)):
        part = records[members[row]]
        own = mentions[part.first_mention]
        for other in range(mentions_at[max(own.start - OVERLAP_TOKENS, 0)], mentions_at[own.start + 1]):
            longer = mentions[other]
            whole, end = np.int64(rows[longer.phrase]), longer.start + longer.length
            if (
                other == part.first_mention
                or end < own.start + own.length
                or whole == NONE
                or not features[whole, _WHOLE]
            ):
                continue
            is_capitalised = words[word_ids[longer.start]].flags & words[word_ids[end - 1]].flags & CAPITALISED
            # In a heading, capitals do not tell a name.
            is_name = is_capitalised != 0 and features[row, _IN_HEADING] < 1
            has_all = records[longer.phrase].count == part.count
            found.append((row, int(whole), has_all, is_name or features[whole, _HAS_AND] != 0))
    return found


@kernel
def drop_enclosed(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, is_term: Array, is_subject: Array, chances: Array
) -> Array:
    """float64 (members): the network's `chances`, with 0 for a part or a whole that the other makes needless."""
    scores = chances.copy()
    for part, whole, has_all, is_name in enclosures(tokens, phrases, members, features):
        is_word, share = features[part, _ONE_WORD] > 0, chances[whole] / chances[part]
        if is_word and is_name and features[part, _CAPITALISED] > 0.5 and share >= 1:
            # "Pitt", after "Brad Pitt".
            scores[part] *= phrases.records[members[whole]].length > 2
        if not has_all or is_subject[part]:
            continue
        is_modifier = features[part, _BEFORE_NOUN] > 0.5 and not (features[part, _CAPITALISED] or is_term[part])
        is_one_line = features[part, _SHORT] >= _ONE_LINE
        is_ordinary = not (is_name or features[part, _UNLISTED] or features[part, _ACRONYM])
        if is_word and is_modifier and features[part, _ENCLOSED]:
            # "night", where the text has only "night trains".
            scores[part] = 0
        elif is_word and is_one_line and is_ordinary and phrases.records[members[whole]].length == 2:
            # One line, such as "Heat pumps", gives no sign that half of a compound is a subject.
            scores[part], scores[whole] = 0, max(scores[whole], chances[part]) if scores[whole] else 0
        elif is_word or not features[part, _ENCLOSED]:
            scores[part] *= is_term[part] or share < _WHOLE_WINS
        elif features[part, _WHOLE] and not is_name:
            # Both are noun phrases in their own right: "night trains", and "night trains to Vienna".
            continue
        elif is_name or share >= _REPEATED_WHOLE_WINS:
            scores[part], scores[whole] = 0, max(scores[whole], chances[part]) if scores[whole] else 0
        else:
            scores[whole] = 0
    return scores
