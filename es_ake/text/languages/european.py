"""French, Spanish, Portuguese and German, whose lexicons know parts of speech."""

from es_ake.text.languages.base import OtherLanguage
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST
from es_ake.text.languages.lexicon import Kind
from es_ake.text.languages.spelling import known_ending


class European(OtherLanguage):
    """As in the Romance languages, a noun comes first, and adjectives and complements follow it."""

    order = NOUN_FIRST
    longest_phrase = 5
    unlisted_zipf = 0.0

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A new word is of the kind of its longest known ending, and a hyphenated one of that of its last piece."""
        lexicon, last = self.lexicon, word.rpartition("-")[2]
        kind = lexicon.kind(last)
        if last == word:
            return kind if kind or word in lexicon else lexicon.kind(known_ending(lexicon, word)), lexicon.zipf(key)
        zipf = min(map(lexicon.zipf, key.split("-")))
        # "peut-on", but "porte-parole".
        is_verb = kind == Kind.FUNCTION and self.order == NOUN_FIRST and len(last) > 1
        return Kind.VERB if is_verb else kind if Kind.ADJECTIVE <= kind <= Kind.PARTICIPLE else Kind.NOUN, zipf


class German(European):
    """Adjectives come before the noun, which is often a compound."""

    order = NOUN_LAST
    longest_phrase = 3
