"""Coarse parts of speech, which all languages share, and the places in a phrase that a token may take."""

import numpy as np

POS_NAMES = (
    "noun", "name", "gerund", "adjective", "participle", "number", "adverb", "verb",
    "possessive", "of", "and", "preposition", "the", "a", "comma", "bracket", "stop", "other",
)  # fmt: skip
(
    NOUN, NAME, GERUND, ADJECTIVE, PARTICIPLE, NUMERAL, ADVERB, VERB,
    POSSESSIVE, OF, AND, PREPOSITION, THE, A, COMMA, BRACKET, STOP, OTHER,
) = range(len(POS_NAMES))  # fmt: skip
"""Those up to GERUND can head a phrase, and those up to PARTICIPLE are its content."""
BY_TAG = -1
"""The `part` of a word that needs its tag."""

OPENS, CONTINUES, CLOSES, STANDS_ALONE, CONNECTS = (1 << bit for bit in range(5))
"""The bits of a token's `phrase_flags`: the places in a phrase that it may take."""
ANYWHERE = np.uint8(OPENS | CONTINUES | CLOSES | STANDS_ALONE)
"""The phrase flags of a token that may take any place in a phrase."""
