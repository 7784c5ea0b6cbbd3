"""A word's part of speech, as far as the word alone tells. The lexicons store these numbers."""

ALL = range(12)
UNKNOWN, NOUN, NAME, VERBAL_NOUN, ADJECTIVE, PARTICIPLE, MOSTLY_NOUN, MOSTLY_VERB, VERB, ADVERB, FUNCTION, SUBJECT = ALL
"""SUBJECT is a function word that a verb follows."""
