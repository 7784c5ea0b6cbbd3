"""What the languages other than English share, which is also all that a language with no rules of its own gets."""

import re
import zlib
from contextlib import suppress
from itertools import product

import numpy as np
import regex
import Stemmer

from es_ake.kernels import Array, slots_of
from es_ake.text import roles, words
from es_ake.text.english import case_flags, english_language, symbolic_role
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST, PLAIN, assign_roles, bind_compounds
from es_ake.text.languages.lexicon import FUNCTION_CLASSES, Kind
from es_ake.text.languages.segmentation import text_of, tokenise_edited
from es_ake.text.languages.spelling import spelling_of
from es_ake.text.lexicon import ZIPF_SCALE, english
from es_ake.text.phrases import key_hashes
from es_ake.text.scripts import is_clause
from es_ake.text.tagger import TAGS

_PUNCTUATION_ROLES = {
    **dict.fromkeys(",;•，、；،؛", roles.COMMA),
    **dict.fromkeys("([（【「『《〈", roles.BRACKET),
    **dict.fromkeys(".!?:)]。！？：）】」』》〉؟।", roles.STOP),
    "&": roles.AND,
}
_CLASS_ROLES = (roles.OTHER, roles.OTHER, roles.VERB, roles.PREPOSITION, roles.AND, roles.OF, roles.A, roles.THE)
_CLASS_FLAGS = {"connectors": words.CONNECTOR, "vague": words.VAGUE, "vague_alone": words.VAGUE_ALONE}
_ROLE_TAGS = (
    "NN", "NNP", "NN", "JJ", "JJ", "CD", "RB", "VB",
    "POS", "IN", "CC", "IN", "DT", "DT", ",", "(", ".", "SYM",
)  # fmt: skip
"""The nearest Penn tag to each role."""
_TAG_OF_ROLE = np.array([TAGS.index(tag) for tag in _ROLE_TAGS], np.uint8)
# The shares of a word's use as a noun, verb, adjective, adverb and name.
_SHARES = {
    Kind.NOUN: (255, 0, 0, 0, 0),
    Kind.NAME: (255, 0, 0, 0, 255),
    Kind.VERBAL_NOUN: (128, 128, 0, 0, 0),
    Kind.ADJECTIVE: (30, 0, 225, 0, 0),
    Kind.PARTICIPLE: (0, 170, 85, 0, 0),
    Kind.MOSTLY_NOUN: (200, 55, 0, 0, 0),
    Kind.MOSTLY_VERB: (55, 200, 0, 0, 0),
    Kind.VERB: (0, 255, 0, 0, 0),
    Kind.ADVERB: (0, 0, 0, 255, 0),
}
_ZIPF_LEVELS = 256
_TRAITS = np.array(
    [(zipf, *_SHARES.get(kind, (0,) * 5)) for kind, zipf in product(Kind, range(_ZIPF_LEVELS))], np.uint8
)
_IS_WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+").fullmatch
_ENGLISH_MARGIN = 0.8


class OtherLanguage:
    """A language with spaces between its words, of which little is known but its commonest words."""

    order = PLAIN
    longest_phrase = 3
    unlisted_zipf = 3.0
    """The frequency that is assumed for a word that the lexicon lacks."""
    traits: Array = _TRAITS
    """A row for each kind and frequency, since nothing else is known of a word."""
    vectors: Array = np.zeros((1, english_language().vectors.shape[1]), np.int8)

    def __init__(self, code: str) -> None:
        self.code = code
        self.spelling = spelling_of(code)
        self.lexicon = self.spelling.lexicon
        classes = self.lexicon.classes
        named_roles = zip(FUNCTION_CLASSES, _CLASS_ROLES, strict=True)
        self._function_roles = {word: role for name, role in named_roles for word in classes[name]}
        self._function_roles |= dict.fromkeys(classes["asides"], roles.OTHER) | dict.fromkeys(
            classes["verbs"], roles.VERB
        )
        self._class_flags: dict[str, int] = {}
        for name, flag in _CLASS_FLAGS.items():
            for key in map(self.spelling.key, classes[name]):
                self._class_flags[key] = self._class_flags.get(key, 0) | flag
        self._cues = set(map(self.spelling.key, classes["cues"] | {"keywords"}))
        self._compounds = slots_of(key_hashes(list(map(self.spelling.key, classes["compounds"]))))[0]
        self._english_words = english().classes["function"]
        self._stem = None
        with suppress(KeyError):
            self._stem = Stemmer.Stemmer(code, 0).stemWord

        joined = [word for word in classes["connectors"] | classes["cues"] if " " in word]
        solid = [*joined, *(f"{word}'" for word in classes["elided"])]
        either = "|".join(word + r"\b" * (word[-1] != "'") for word in sorted(solid, key=len, reverse=True))
        initials = "".join({word[0] for word in solid})
        self._solid = re.compile(rf"(?=[{initials}])(?<![\w'-])(?:{either})", re.IGNORECASE) if solid else None

    def tokenise(self, chars: Array, text_starts: Array, text_ends: Array) -> tuple[Array, ...]:
        """Tokens as for English, but an elided word is one of its own, and so is a connector such as "de la"."""
        cuts, glued = [], []
        for solid in self._solid.finditer(text_of(chars)) if self._solid else ():
            if (space := solid[0].find(" ")) > 0:
                glued.append(solid.start() + space)
            if solid[0][-1] == "'":
                glued.append(solid.end() - 1)
                cuts.append(solid.end())
        return tokenise_edited(chars, text_starts, text_ends, np.array(cuts, np.int64), np.array(glued, np.int64))

    def describe(self, word: str) -> tuple[str, tuple[int, ...]]:
        """A word's key, and its DESCRIPTION."""
        key, lower = self.spelling.key(word), word.lower()
        flags = self._class_flags.get(key, 0) | words.ONE_LETTER * (len(word) == 1)
        kind, zipf = self.look_up(lower, key)
        # The capital of a German noun is no sign of a name.
        if word != lower and not (self.order == NOUN_LAST and zipf and kind != Kind.NAME and word.istitle()):
            flags |= case_flags(word)
        role = _PUNCTUATION_ROLES.get(word, self._function_roles.get(lower, roles.BY_TAG))
        if len(word) == 1 and word.isascii() and word.isalpha():
            kind = Kind.FUNCTION
        if key in self._cues:
            flags |= words.CUE | words.VAGUE
        elif lower in self._english_words and role == roles.BY_TAG:
            if english().zipf(lower) > zipf + _ENGLISH_MARGIN or not len(self.lexicon):
                kind, flags = Kind.FUNCTION, flags | words.FOREIGN * (len(word) > 1)
        elif not _IS_WORD(word):
            flags |= words.HYPHENATED * ("-" in key) | words.HAS_DIGIT * any(map(str.isdigit, word))
            if role == roles.BY_TAG:
                role = roles.OTHER if lower == "'s" else symbolic_role(word, key)
        if kind == Kind.FUNCTION or lower in self._function_roles:
            kind = Kind.SUBJECT if lower in self.lexicon.classes["subjects"] else Kind.FUNCTION
            flags |= words.FUNCTION
            role = roles.OTHER if role == roles.BY_TAG else role
        elif role == roles.BY_TAG and self.is_unsegmented(word):
            role = roles.OTHER
        if len(key) != len(lower) and lower[-1] in "sx":
            flags |= words.INFLECTED
        if not zipf and not self.unlisted_zipf:
            flags |= words.UNLISTED
        row = kind * _ZIPF_LEVELS + min(round((zipf or self.unlisted_zipf) * ZIPF_SCALE), _ZIPF_LEVELS - 1)
        stem = zlib.crc32(self._stem(key).encode()) >> 1 if self._stem else 0
        return key, (flags, role, row, row, stem, kind, 0, word[0].isupper(), 0, 0)

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A lower-case word's Kind, and its frequency or 0."""
        return self.lexicon.kind(key), self.lexicon.zipf(key)

    def is_unsegmented(self, word: str) -> bool:
        """Whether a token is rather a clause, in a script that this language does not segment."""
        return is_clause(word)

    def parse(self, table: Array, word_ids: Array, breaks: Array) -> tuple[Array, Array, Array]:
        """Each token's tag, role and uses."""
        token_roles, uses = assign_roles(table, word_ids, breaks, self.order)
        tags = _TAG_OF_ROLE[token_roles]
        if self.order == NOUN_FIRST:
            bind_compounds(table, word_ids, breaks, uses, self._compounds)
            tags[token_roles == roles.GERUND] = _TAG_OF_ROLE[roles.ADJECTIVE]
        return tags, token_roles, uses
