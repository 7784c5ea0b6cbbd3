"""English: how its words are described and tagged."""

import numpy as np

from es_ake.numeric.jit import Array
from es_ake.numeric.npz import DATA, unpack
from es_ake.text import pos, words
from es_ake.text import word_flags as wf
from es_ake.text.characters import CLASSES
from es_ake.text.languages.base import case_flags, symbolic_pos
from es_ake.text.languages.english.asides import aside_words, mask_asides
from es_ake.text.languages.english.grammar import assign_pos, split_joined_sentences
from es_ake.text.languages.english.keys import word_key
from es_ake.text.languages.english.lexicon import UNKNOWN, english
from es_ake.text.languages.english.pos_network import shipped_network
from es_ake.text.languages.english.tagger import english_tagger, tag
from es_ake.text.scripts import is_clause
from es_ake.text.tokeniser import tokenise

COMMON_WORDS_FILE = DATA / "en" / "common_words.npz"

_WORD_POS = {
    **dict.fromkeys(["and", "or", "&"], pos.AND),
    **dict.fromkeys(["a", "an"], pos.A),
    **dict.fromkeys([",", ";", "•"], pos.COMMA),
    **dict.fromkeys(["(", "["], pos.BRACKET),
    **dict.fromkeys([".", "!", "?", ":", ")", "]"], pos.STOP),
    **dict.fromkeys(["for", "in", "on", "to", "with", "by", "from", "at", "as", "using", "via"], pos.PREPOSITION),
    "of": pos.OF,
    "the": pos.THE,
    "'s": pos.POSSESSIVE,
}
_CLASS_FLAGS = {
    "function": wf.FUNCTION,
    "connectors": wf.CONNECTOR,
    "vague": wf.VAGUE,
    "vague_alone": wf.VAGUE_ALONE,
    "cues": wf.KEYWORD_HEADING,
}
_ENDING_FLAGS = {"ng": wf.ENDS_IN_ING, "ed": wf.ENDS_IN_ED}


class English:
    """The language that the tagger, the lexicon and the word vectors are for."""

    longest_phrase = 5

    def __init__(self, code: str) -> None:
        self.code = code
        self._lexicon = english()
        self._tagger = english_tagger()
        self.lexical_attrs: Array = self._lexicon.lexical_attrs
        self.vectors: Array = np.asarray(np.load(DATA / "en" / "vectors.npy", mmap_mode="c"))
        self._class_flags: dict[str, int] = {}
        for name, flag in _CLASS_FLAGS.items():
            for word in self._lexicon.classes[name]:
                self._class_flags[word] = self._class_flags.get(word, 0) | flag

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's key, and its DESCRIPTION."""
        lexicon = self._lexicon
        key, lower = word_key(word), word.lower()
        flags = self._class_flags.get(lower, 0) | _ENDING_FLAGS.get(lower[-2:], 0)
        part = _WORD_POS.get(lower, pos.OTHER if flags & wf.FUNCTION else pos.BY_TAG)
        if word != lower:
            flags |= case_flags(word)
            if flags & wf.FUNCTION and key.isupper():
                part = pos.NAME
        elif word in lexicon.foreign:
            flags |= wf.FOREIGN
        if len(word) == 1:
            flags |= wf.ONE_LETTER
        if key != lower and lower[-1] == "s":
            flags |= wf.INFLECTED | self._class_flags.get(key, 0) & wf.VAGUE_ALONE

        if word.isalpha():
            first_row = last_row = lexicon.rows.get(key, UNKNOWN)
            stem = lexicon.families[last_row]
            part = part if key else pos.OTHER  # A few letters, such as the kana voicing marks, fold to nothing.
        else:
            pieces = key.split(" ")
            first_row, last_row = lexicon.rows.get(pieces[0], UNKNOWN), lexicon.rows.get(pieces[-1], UNKNOWN)
            stem = 0
            flags |= wf.HYPHENATED * (len(pieces) > 1) | wf.HAS_DIGIT * any(map(str.isdigit, word))
            if part == pos.BY_TAG:
                part = symbolic_pos(word, key)
        if last_row == UNKNOWN:
            flags |= wf.UNLISTED
            part = pos.OTHER if is_clause(word) else part
        return key, (flags, part, first_row, last_row, stem, *self._tagger.describe(word))

    def common_words(self) -> words.Described | None:
        """What `describe` gives for the commonest spellings, worked out in advance."""
        with np.load(COMMON_WORDS_FILE) as arrays:
            return words.Described(unpack(arrays["spellings"]), arrays["keys"], arrays["descriptions"].T)

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """The tokens, as the tokeniser finds them."""
        return tokenise(chars, CLASSES, text_starts, text_ends)

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's part of speech and phrase flags."""
        split_joined_sentences(table, word_ids, breaks)
        tags = tag(self._tagger.model, table, word_ids, breaks)
        parts, phrase_flags = assign_pos(shipped_network(), table, self.lexical_attrs, word_ids, tags, breaks)
        mask_asides(aside_words(), table, word_ids, breaks, phrase_flags)
        return parts, phrase_flags
