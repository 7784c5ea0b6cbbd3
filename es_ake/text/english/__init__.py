"""English: how its words are described and tagged."""

import re
from functools import cache

import numpy as np

from es_ake.kernels import Array
from es_ake.shipped import DATA, unpack
from es_ake.text import roles, words
from es_ake.text.characters import CLASSES
from es_ake.text.english.grammar import assign_roles, split_joined_sentences
from es_ake.text.english.role_network import shipped_network
from es_ake.text.english.tagger import english_tagger, tag
from es_ake.text.keys import word_key
from es_ake.text.lexicon import UNKNOWN, english
from es_ake.text.scripts import is_clause
from es_ake.text.tokeniser import tokenise

COMMON_WORDS_FILE = DATA / "en" / "common_words.npz"

_WORD_ROLES = {
    **dict.fromkeys(["and", "or", "&"], roles.AND),
    **dict.fromkeys(["a", "an"], roles.A),
    **dict.fromkeys([",", ";", "•"], roles.COMMA),
    **dict.fromkeys(["(", "["], roles.BRACKET),
    **dict.fromkeys([".", "!", "?", ":", ")", "]"], roles.STOP),
    **dict.fromkeys(["for", "in", "on", "to", "with", "by", "from", "at", "as", "using", "via"], roles.PREPOSITION),
    "of": roles.OF,
    "the": roles.THE,
    "'s": roles.POSSESSIVE,
}
_CLASS_FLAGS = {
    "function": words.FUNCTION,
    "connectors": words.CONNECTOR,
    "vague": words.VAGUE,
    "vague_alone": words.VAGUE_ALONE,
    "cues": words.CUE,
}
_ENDING_FLAGS = {"ng": words.ENDS_IN_ING, "ed": words.ENDS_IN_ED}
_NUMBER = re.compile(r"[\d\W_]+(?:st|nd|rd|th|s|am|pm|x|Z)?|\d(?:\D*\d){6}.*")
_SHORT_NUMBER = re.compile(r"\d{1,5}(?:\.\d{1,2})?")
_HOST_OR_HASH = re.compile(r"[\w.-]+\.(?:com|org|net|edu|gov|io|uk|de|html?|pdf)|(?=.*\d.*\d)[\da-f-]{12,}")


class English:
    """The language that the tagger, the lexicon and the word vectors are for."""

    code = "en"
    longest_phrase = 5

    def __init__(self) -> None:
        self._lexicon = english()
        self._tagger = english_tagger()
        self.traits: Array = self._lexicon.traits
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
        role = _WORD_ROLES.get(lower, roles.OTHER if flags & words.FUNCTION else roles.BY_TAG)
        if word != lower:
            flags |= case_flags(word)
            if flags & words.FUNCTION and key.isupper():
                role = roles.NAME
        elif word in lexicon.foreign:
            flags |= words.FOREIGN
        if len(word) == 1:
            flags |= words.ONE_LETTER
        if key != lower and lower[-1] == "s":
            flags |= words.INFLECTED | self._class_flags.get(key, 0) & words.VAGUE_ALONE

        if word.isalpha():
            first_row = last_row = lexicon.rows.get(key, UNKNOWN)
            stem = lexicon.families[last_row]
            role = role if key else roles.OTHER  # A few letters, such as the kana voicing marks, fold to nothing.
        else:
            pieces = key.split(" ")
            first_row, last_row = lexicon.rows.get(pieces[0], UNKNOWN), lexicon.rows.get(pieces[-1], UNKNOWN)
            stem = 0
            flags |= words.HYPHENATED * (len(pieces) > 1) | words.HAS_DIGIT * any(map(str.isdigit, word))
            if role == roles.BY_TAG:
                role = symbolic_role(word, key)
        if last_row == UNKNOWN:
            flags |= words.UNLISTED
            role = roles.OTHER if is_clause(word) else role
        return key, (flags, role, first_row, last_row, stem, *self._tagger.describe(word))

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """The tokens, as the tokeniser finds them."""
        return tokenise(chars, CLASSES, text_starts, text_ends)

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array]:
        """Each token's role and uses."""
        split_joined_sentences(table, word_ids, breaks)
        tags = tag(self._tagger.model, table, word_ids, breaks)
        return assign_roles(shipped_network(), table, self.traits, word_ids, tags, breaks)


def case_flags(word: str) -> int:
    """The flags of a word that has a capital."""
    flags = words.CAPITALISED if word[0].isupper() else 0
    if word.istitle() and len(word) > 1:
        return flags
    return flags | (words.ALL_CAPITALS if word.removesuffix("s").isupper() else words.INNER_CAPITALS)


def symbolic_role(word: str, key: str) -> int:
    """The role of a word that is not all letters."""
    if _SHORT_NUMBER.fullmatch(word):
        return roles.NUMERAL
    is_noise = not key or _NUMBER.fullmatch(word) or _HOST_OR_HASH.fullmatch(word)
    return roles.OTHER if is_noise else roles.BY_TAG


@cache
def common_english_words() -> words.Described:
    """What `English.describe` gives for the commonest spellings, worked out in advance."""
    with np.load(COMMON_WORDS_FILE) as arrays:
        return words.Described(unpack(arrays["spellings"]), arrays["keys"], arrays["descriptions"].T)


@cache
def english_language() -> English:
    """English, set up once a process."""
    return English()
