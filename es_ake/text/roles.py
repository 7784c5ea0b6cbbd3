"""The parts that a token can play in a keyword, and the places in a phrase that it may take."""

import numpy as np

ROLE_NAMES = (
    "noun", "name", "gerund", "adjective", "participle", "number", "adverb", "verb",
    "possessive", "of", "and", "preposition", "the", "a", "comma", "bracket", "stop", "other",
)  # fmt: skip
(
    NOUN, NAME, GERUND, ADJECTIVE, PARTICIPLE, NUMERAL, ADVERB, VERB,
    POSSESSIVE, OF, AND, PREPOSITION, THE, A, COMMA, BRACKET, STOP, OTHER,
) = range(len(ROLE_NAMES))  # fmt: skip
"""Roles up to GERUND can head a phrase, and those up to PARTICIPLE are its content."""
BY_TAG = -1
"""The `role` of a word that needs its tag."""

OPENS, CONTINUES, CLOSES, STANDS_ALONE, CONNECTS = (1 << bit for bit in range(5))
"""The bits of a token's `uses`: the places in a phrase that it may take."""
ANYWHERE = np.uint8(OPENS | CONTINUES | CLOSES | STANDS_ALONE)
"""The uses of a token that may take any place in a phrase."""
