"""Lowering single words and the parts of phrases, which indexers often pick but which make poor facets."""

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.methods.default.features.schema import COLUMN, OVERLAP_TOKENS
from es_ake.methods.default.model import Factors
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Tokens
from es_ake.text.word_flags import CAPITALISED

_WHOLE = COLUMN["whole"]
_ONE_WORD = COLUMN["one word"]
_ENCLOSED = COLUMN["enclosed"]
_HAS_AND = COLUMN["has and"]
_IN_HEADING = COLUMN["in a heading"]
_ACRONYM = COLUMN["acronym"]
_DIGIT = COLUMN["digit"]


@kernel
def favour_whole_phrases(
    tokens: Tokens, phrases: Phrases, members: Array, features: Array, is_term: Array, chances: Array, by: Factors
) -> Array:
    """float64 (members): a shortlist's scores, given its FEATURES and the network's float64 `chances`.

    A plain word that is no thesaurus term is lowered, because collections differ most in whether they want those, and
    more so if it only ever modifies another. So is a phrase that is repeated only inside a longer one. If that one is
    a name or a pair such as "salt & pepper", it takes the score of its part.
    """
    words, word_ids = tokens.words, tokens.word_ids
    _, records, mentions, mentions_at = phrases
    rows = np.full(len(records), NONE, np.int32)
    for row in range(len(members)):
        rows[members[row]] = row
    scores, factors = chances.copy(), np.ones(len(members))
    for row in range(len(members)):
        if features[row, _ONE_WORD] and not is_term[row]:
            is_code = features[row, _ACRONYM] or features[row, _DIGIT]
            factors[row] = (1 if is_code else by.plain_word) * (1 if features[row, _WHOLE] else by.modifier)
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
                factors[row] = min(factors[row], by.enclosed)
                is_capitalised = words[word_ids[longer.start]].flags & words[word_ids[end - 1]].flags & CAPITALISED
                # In a heading, capitals do not tell a name.
                if (is_capitalised and features[row, _IN_HEADING] < 1) or features[whole, _HAS_AND]:
                    scores[whole], factors[row] = max(scores[whole], chances[row]), 0
    return scores * factors
