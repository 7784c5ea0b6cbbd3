"""The bits of a word's `flags`."""

FUNCTION = 1 << 0
CONNECTOR = 1 << 1  # may stand inside a phrase, as "of" does
VAGUE = 1 << 2  # opens no phrase
VAGUE_ALONE = 1 << 3  # is no phrase by itself
KEYWORD_HEADING = 1 << 4  # such as "Keywords"
FOREIGN = 1 << 5  # a function word of another language
CAPITALISED = 1 << 6  # as a name is; an ordinary German noun is not
ALL_CAPITALS = 1 << 7
INNER_CAPITALS = 1 << 8
HAS_DIGIT = 1 << 9
HYPHENATED = 1 << 10
INFLECTED = 1 << 11
UNLISTED = 1 << 12  # not in the lexicon
ENDS_IN_ING = 1 << 13
ENDS_IN_ED = 1 << 14
ONE_LETTER = 1 << 15
UPPER_INITIAL = 1 << 16  # starts with a capital for any reason; set only in languages that have no tagger
