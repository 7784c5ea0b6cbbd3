"""What the languages other than English share, which is also all that a language with no rules of its own gets."""

import zlib
from contextlib import suppress
from itertools import product

import numpy as np
import regex
import Stemmer

from es_ake.numeric.hashing import slots_of
from es_ake.numeric.jit import Array
from es_ake.text import pos, words
from es_ake.text import word_flags as wf
from es_ake.text.languages import normaliser_for
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.base import VECTOR_DIMENSIONS, case_flags, symbolic_pos
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST, PLAIN, assign_pos, bind_compounds
from es_ake.text.languages.lexicon import lexicon_of
from es_ake.text.languages.segmentation import Joints
from es_ake.text.lexical_attrs import ZIPF_SCALE
from es_ake.text.scripts import is_clause
from es_ake.text.words import key_hashes

_PUNCTUATION_POS = {
    **dict.fromkeys(",;•，、；،؛", pos.COMMA),
    **dict.fromkeys("([（【「『《〈", pos.BRACKET),
    **dict.fromkeys(".!?:)]。！？：）】」』》〉؟।", pos.STOP),
    "&": pos.AND,
}
# A word that is in several of the lists takes the last part of speech.
_CLASS_POS = {
    "function": pos.OTHER, "asides": pos.OTHER, "subjects": pos.OTHER, "verbs": pos.VERB,
    "auxiliaries": pos.VERB, "prepositions": pos.PREPOSITION, "and": pos.AND, "of": pos.OF,
    "determiners": pos.A, "articles": pos.THE,
}  # fmt: skip
_CLASS_FLAGS = {
    "connectors": wf.CONNECTOR,
    "vague": wf.VAGUE,
    "vague_alone": wf.VAGUE_ALONE,
    "cues": wf.KEYWORD_HEADING | wf.VAGUE,
}
# The shares of a word's use as a noun, verb, adjective, adverb and name.
_SHARES = {
    wc.NOUN: (255, 0, 0, 0, 0),
    wc.NAME: (255, 0, 0, 0, 255),
    wc.VERBAL_NOUN: (128, 128, 0, 0, 0),
    wc.ADJECTIVE: (30, 0, 225, 0, 0),
    wc.PARTICIPLE: (0, 170, 85, 0, 0),
    wc.MOSTLY_NOUN: (200, 55, 0, 0, 0),
    wc.MOSTLY_VERB: (55, 200, 0, 0, 0),
    wc.VERB: (0, 255, 0, 0, 0),
    wc.ADVERB: (0, 0, 0, 255, 0),
}
_ZIPF_LEVELS = 256
_LEXICAL_ATTRS = np.array(
    [(zipf, *_SHARES.get(word_class, (0,) * 5)) for word_class, zipf in product(wc.ALL, range(_ZIPF_LEVELS))],
    np.uint8,
)
_IS_WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+").fullmatch
_ENGLISH_MARGIN = 0.8


class GenericLanguage:
    """A language with spaces between its words, of which little is known but its commonest words."""

    order = PLAIN
    longest_phrase = 3
    unlisted_zipf = 3.0
    """The frequency that is assumed for a word that the lexicon lacks."""
    is_segmented = False
    """Whether a segmenter has split the scripts that have no spaces. If not, a long token in one is a clause."""
    lexical_attrs: Array = _LEXICAL_ATTRS
    """A row for each word class and frequency, since nothing else is known of a word."""
    vectors: Array = np.zeros((1, VECTOR_DIMENSIONS), np.int8)

    def __init__(self, code: str) -> None:
        self.code = code
        self.normaliser = normaliser_for(code)
        self.lexicon = lexicon_of(code)
        classes = self.lexicon.classes
        self._function_pos = {word: part for name, part in _CLASS_POS.items() for word in classes[name]}
        self._class_flags = {self.normaliser.key("keywords"): _CLASS_FLAGS["cues"]}
        for name, flag in _CLASS_FLAGS.items():
            for key in map(self.normaliser.key, classes[name]):
                self._class_flags[key] = self._class_flags.get(key, 0) | flag
        self._compounds = slots_of(key_hashes(list(map(self.normaliser.key, classes["compounds"]))))[0]
        self._english_words = english().classes["function"]
        self._listed_words = self._english_words.union(self._function_pos)
        self._stem = None
        with suppress(KeyError):
            self._stem = Stemmer.Stemmer(code, 0).stemWord
        pairs = [entry for entry in classes["connectors"] | classes["cues"] if " " in entry]
        self._joints = Joints(classes["elided"], pairs)

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as for English, but for elided words and connectors of two words."""
        return self._joints.tokenise(chars, text_starts, text_ends)

    def common_words(self) -> words.Described | None:
        """None are worked out in advance."""
        return None

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's key, and its DESCRIPTION."""
        key, lower = self.normaliser.key(word), word.lower()
        word_class, zipf = self.look_up(lower, key)
        flags, part = self._class_flags.get(key, 0), pos.BY_TAG
        # The capital of a German noun is no sign of a name.
        if word != lower and not (self.order == NOUN_LAST and zipf and word_class != wc.NAME and word.istitle()):
            flags |= case_flags(word)
        if word_class == wc.FUNCTION or lower in self._listed_words or len(word) == 1 or not word.isalpha():
            word_class, part, flags = self._unusual(word, key, word_class, zipf, flags)
        if part == pos.BY_TAG and not self.is_segmented and is_clause(word):
            part = pos.OTHER
        if lower[-1] in "sx" and len(key) != len(lower):
            flags |= wf.INFLECTED
        if not (zipf := zipf or self.unlisted_zipf):
            flags |= wf.UNLISTED
        row = word_class * _ZIPF_LEVELS + int(zipf * ZIPF_SCALE + 0.5)
        stem = zlib.crc32(self._stem(key).encode()) >> 1 if self._stem else 0
        return key, (flags | wf.UPPER_INITIAL * word[0].isupper(), part, row, row, stem, word_class, 0, 0, 0, 0)

    def _unusual(self, word: str, key: str, word_class: int, zipf: float, flags: int) -> tuple[int, int, int]:
        """The class, `pos` and flags of what may be a function word, an English one, a letter, a number or a sign."""
        lower = word.lower()
        part = _PUNCTUATION_POS.get(word, self._function_pos.get(lower, pos.BY_TAG))
        if len(word) == 1:
            flags |= wf.ONE_LETTER
            word_class = wc.FUNCTION if word.isascii() and word.isalpha() else word_class
        if lower in self._english_words and part == pos.BY_TAG:
            if english().zipf(lower) > zipf + _ENGLISH_MARGIN or not len(self.lexicon):
                word_class, flags = wc.FUNCTION, flags | wf.FOREIGN * (len(word) > 1)
        elif not flags & wf.KEYWORD_HEADING and not _IS_WORD(word):
            flags |= wf.HYPHENATED * ("-" in key) | wf.HAS_DIGIT * any(map(str.isdigit, word))
            if part == pos.BY_TAG:
                part = pos.OTHER if lower == "'s" else symbolic_pos(word, key)
        if word_class != wc.FUNCTION and lower not in self._function_pos:
            return word_class, part, flags
        word_class = wc.SUBJECT if lower in self.lexicon.classes["subjects"] else wc.FUNCTION
        return word_class, pos.OTHER if part == pos.BY_TAG else part, flags | wf.FUNCTION

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's class, and its frequency or 0."""
        return self.lexicon.entry(key)

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's part of speech and phrase flags."""
        parts, phrase_flags = assign_pos(table, word_ids, breaks, self.order)
        if self.order == NOUN_FIRST:
            bind_compounds(table, word_ids, breaks, phrase_flags, self._compounds)
        return parts, phrase_flags
