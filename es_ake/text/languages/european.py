"""French, Spanish, Portuguese and German, whose lexicons know parts of speech."""

from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.generic import GenericLanguage
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST
from es_ake.text.languages.normalisers import known_ending


class European(GenericLanguage):
    """As in the Romance languages, a noun comes first, and adjectives and complements follow it."""

    order = NOUN_FIRST
    longest_phrase = 5
    unlisted_zipf = 0.0

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A new word is of the class of its longest known ending, and a hyphenated one of that of its last piece."""
        lexicon = self.lexicon
        if "-" not in word:
            word_class, zipf = lexicon.entry(word)
            if not word_class and word not in lexicon:
                word_class = lexicon.word_class(known_ending(lexicon, word))
            return word_class, zipf if key == word else lexicon.zipf(key)
        last = word.rpartition("-")[2]
        word_class = lexicon.word_class(last)
        zipf = min(map(lexicon.zipf, key.split("-")))
        # "peut-on", but "porte-parole".
        is_verb = word_class == wc.FUNCTION and self.order == NOUN_FIRST and len(last) > 1
        is_modifier = wc.ADJECTIVE <= word_class <= wc.PARTICIPLE
        return wc.VERB if is_verb else word_class if is_modifier else wc.NOUN, zipf


class German(European):
    """Adjectives come before the noun, which is often a compound."""

    order = NOUN_LAST
    longest_phrase = 3
