"""The columns of `Language.lexical_attrs`. Each is a byte: ZIPF_SCALE times the Zipf frequency, or a share of 255."""

ZIPF, NOUN_SHARE, VERB_SHARE, ADJECTIVE_SHARE, ADVERB_SHARE, NAME_SHARE = range(6)
ZIPF_SCALE = 30
