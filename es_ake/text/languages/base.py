"""What the languages other than English share, which is also all that a language with no rules of its own gets."""

import zlib
from contextlib import suppress
from itertools import product

import numpy as np
import regex
import Stemmer

from es_ake.kernels import Array, slots_of
from es_ake.text import roles, words
from es_ake.text.english import case_flags, english_language, symbolic_role
from es_ake.text.languages import kinds
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST, PLAIN, assign_roles, bind_compounds
from es_ake.text.languages.segmentation import Joints
from es_ake.text.languages.spelling import spelling_of
from es_ake.text.lexicon import ZIPF_SCALE, english
from es_ake.text.phrases import key_hashes
from es_ake.text.scripts import is_clause

_PUNCTUATION_ROLES = {
    **dict.fromkeys(",;•，、；،؛", roles.COMMA),
    **dict.fromkeys("([（【「『《〈", roles.BRACKET),
    **dict.fromkeys(".!?:)]。！？：）】」』》〉؟।", roles.STOP),
    "&": roles.AND,
}
# A word that is in several of the lists takes the last role.
_CLASS_ROLES = {
    "function": roles.OTHER, "asides": roles.OTHER, "subjects": roles.OTHER, "verbs": roles.VERB,
    "auxiliaries": roles.VERB, "prepositions": roles.PREPOSITION, "and": roles.AND, "of": roles.OF,
    "determiners": roles.A, "articles": roles.THE,
}  # fmt: skip
_CLASS_FLAGS = {
    "connectors": words.CONNECTOR,
    "vague": words.VAGUE,
    "vague_alone": words.VAGUE_ALONE,
    "cues": words.CUE | words.VAGUE,
}
# The shares of a word's use as a noun, verb, adjective, adverb and name.
_SHARES = {
    kinds.NOUN: (255, 0, 0, 0, 0),
    kinds.NAME: (255, 0, 0, 0, 255),
    kinds.VERBAL_NOUN: (128, 128, 0, 0, 0),
    kinds.ADJECTIVE: (30, 0, 225, 0, 0),
    kinds.PARTICIPLE: (0, 170, 85, 0, 0),
    kinds.MOSTLY_NOUN: (200, 55, 0, 0, 0),
    kinds.MOSTLY_VERB: (55, 200, 0, 0, 0),
    kinds.VERB: (0, 255, 0, 0, 0),
    kinds.ADVERB: (0, 0, 0, 255, 0),
}
_ZIPF_LEVELS = 256
_TRAITS = np.array(
    [(zipf, *_SHARES.get(kind, (0,) * 5)) for kind, zipf in product(kinds.ALL, range(_ZIPF_LEVELS))], np.uint8
)
_IS_WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+").fullmatch
_ENGLISH_MARGIN = 0.8


class OtherLanguage:
    """A language with spaces between its words, of which little is known but its commonest words."""

    order = PLAIN
    longest_phrase = 3
    unlisted_zipf = 3.0
    """The frequency that is assumed for a word that the lexicon lacks."""
    is_segmented = False
    """Whether a segmenter has split the scripts that have no spaces. If not, a long token in one is a clause."""
    traits: Array = _TRAITS
    """A row for each kind and frequency, since nothing else is known of a word."""
    vectors: Array = np.zeros((1, english_language().vectors.shape[1]), np.int8)

    def __init__(self, code: str) -> None:
        self.code = code
        self.spelling = spelling_of(code)
        self.lexicon = self.spelling.lexicon
        classes = self.lexicon.classes
        self._function_roles = {word: role for name, role in _CLASS_ROLES.items() for word in classes[name]}
        self._class_flags = {self.spelling.key("keywords"): _CLASS_FLAGS["cues"]}
        for name, flag in _CLASS_FLAGS.items():
            for key in map(self.spelling.key, classes[name]):
                self._class_flags[key] = self._class_flags.get(key, 0) | flag
        self._compounds = slots_of(key_hashes(list(map(self.spelling.key, classes["compounds"]))))[0]
        self._english_words = english().classes["function"]
        self._listed_words = self._english_words.union(self._function_roles)
        self._stem = None
        with suppress(KeyError):
            self._stem = Stemmer.Stemmer(code, 0).stemWord
        pairs = [entry for entry in classes["connectors"] | classes["cues"] if " " in entry]
        self._joints = Joints(classes["elided"], pairs)

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as for English, but for elided words and connectors of two words."""
        return self._joints.tokenise(chars, text_starts, text_ends)

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's key, and its DESCRIPTION."""
        key, lower = self.spelling.key(word), word.lower()
        kind, zipf = self.look_up(lower, key)
        flags, role = self._class_flags.get(key, 0), roles.BY_TAG
        # The capital of a German noun is no sign of a name.
        if word != lower and not (self.order == NOUN_LAST and zipf and kind != kinds.NAME and word.istitle()):
            flags |= case_flags(word)
        if kind == kinds.FUNCTION or lower in self._listed_words or len(word) == 1 or not word.isalpha():
            kind, role, flags = self._unusual(word, key, kind, zipf, flags)
        if role == roles.BY_TAG and not self.is_segmented and is_clause(word):
            role = roles.OTHER
        if lower[-1] in "sx" and len(key) != len(lower):
            flags |= words.INFLECTED
        if not (zipf := zipf or self.unlisted_zipf):
            flags |= words.UNLISTED
        row = kind * _ZIPF_LEVELS + int(zipf * ZIPF_SCALE + 0.5)
        stem = zlib.crc32(self._stem(key).encode()) >> 1 if self._stem else 0
        return key, (flags, role, row, row, stem, kind, 0, word[0].isupper(), 0, 0)

    def _unusual(self, word: str, key: str, kind: int, zipf: float, flags: int) -> tuple[int, int, int]:
        """The kind, role and flags of what may be a function word, an English one, a letter, a number or a sign."""
        lower = word.lower()
        role = _PUNCTUATION_ROLES.get(word, self._function_roles.get(lower, roles.BY_TAG))
        if len(word) == 1:
            flags |= words.ONE_LETTER
            kind = kinds.FUNCTION if word.isascii() and word.isalpha() else kind
        if lower in self._english_words and role == roles.BY_TAG:
            if english().zipf(lower) > zipf + _ENGLISH_MARGIN or not len(self.lexicon):
                kind, flags = kinds.FUNCTION, flags | words.FOREIGN * (len(word) > 1)
        elif not flags & words.CUE and not _IS_WORD(word):
            flags |= words.HYPHENATED * ("-" in key) | words.HAS_DIGIT * any(map(str.isdigit, word))
            if role == roles.BY_TAG:
                role = roles.OTHER if lower == "'s" else symbolic_role(word, key)
        if kind != kinds.FUNCTION and lower not in self._function_roles:
            return kind, role, flags
        kind = kinds.SUBJECT if lower in self.lexicon.classes["subjects"] else kinds.FUNCTION
        return kind, roles.OTHER if role == roles.BY_TAG else role, flags | words.FUNCTION

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's kind, and its frequency or 0."""
        return self.lexicon.entry(key)

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's role and uses."""
        token_roles, uses = assign_roles(table, word_ids, breaks, self.order)
        if self.order == NOUN_FIRST:
            bind_compounds(table, word_ids, breaks, uses, self._compounds)
        return token_roles, uses
