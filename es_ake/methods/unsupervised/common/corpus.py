"""How common words are: in the profile's collection where it counted them, and otherwise in the language at large."""

from typing import Literal

import numpy as np

from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array
from es_ake.profile import Profile
from es_ake.text.batch import Tokens
from es_ake.text.lexical_attrs import ZIPF, ZIPF_SCALE
from es_ake.text.pos import STANDS_ALONE
from es_ake.text.word_flags import HYPHENATED

_UNLISTED_ZIPF = 1.5
_COMPOUND_RARER_BY = 1.5
_GENERAL_DOCUMENTS = 1000
_GENERAL_WORDS = 10_000_000
_WORDS_PER_DOCUMENT = 2000


def general_shares(tokens: Tokens, at: Array) -> Array:
    """The share of running text that the words of these tokens make up."""
    ids, words, zipfs = tokens.word_ids[at], tokens.words, tokens.lexical_attrs[:, ZIPF]
    rarest_piece = np.minimum(zipfs[words["first_row"][ids]], zipfs[words["last_row"][ids]]) / ZIPF_SCALE
    zipf = rarest_piece - _COMPOUND_RARER_BY * (words["flags"][ids] & HYPHENATED != 0)
    shares: Array = 10 ** (np.maximum(zipf, _UNLISTED_ZIPF) - 9)
    return shares


class Corpus:
    """The reference that a document is compared with."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile, self.is_general = profile, profile is None
        self.documents = _GENERAL_DOCUMENTS if profile is None else profile.documents
        self.words = _GENERAL_WORDS if profile is None else max(profile.words, 1)

    def document_counts(self, tokens: Tokens, at: Array) -> Array:
        """How many of its documents have the word of each of these tokens."""
        length = _WORDS_PER_DOCUMENT if self._profile is None else self.words / self.documents
        return self._counted("documents", tokens, at, -self.documents * np.expm1(-length * general_shares(tokens, at)))

    def mention_counts(self, tokens: Tokens, at: Array) -> Array:
        """How often it has the word of each of these tokens."""
        return self._counted("mentions", tokens, at, self.words * general_shares(tokens, at))

    def inverse_frequencies(self, tokens: Tokens, at: Array) -> Array:
        """The IDF of each of these tokens' words, in bits, counting the document itself in. It is above 0."""
        bits: Array = np.log2((self.documents + 2) / (1 + np.minimum(self.document_counts(tokens, at), self.documents)))
        return bits

    def _counted(self, column: Literal["documents", "mentions"], tokens: Tokens, at: Array, estimates: Array) -> Array:
        if self._profile is None:
            return estimates
        ids = tokens.word_ids[at]
        hashes = HASH_BASE * tokens.words["key_shift"][ids] + tokens.words["key_hash"][ids]
        counts = self._profile.frequencies.look_up(column, hashes)
        # A profile counts only the words that can be keywords, and leaves out those of one document.
        unlisted = np.where(tokens.phrase_flags[at] & STANDS_ALONE, np.minimum(estimates, 1), estimates)
        return np.where(counts > 0, counts, unlisted)
