"""French, Spanish, Portuguese and German, whose lexicons know parts of speech."""

from es_ake.text.languages import kinds
from es_ake.text.languages.base import OtherLanguage
from es_ake.text.languages.grammar import NOUN_FIRST, NOUN_LAST
from es_ake.text.languages.spelling import known_ending


class European(OtherLanguage):
    """As in the Romance languages, a noun comes first, and adjectives and complements follow it."""

    order = NOUN_FIRST
    longest_phrase = 5
    unlisted_zipf = 0.0

    def look_up(self, word: str, key: str) -> tuple[int, float]:
        """A new word is of the kind of its longest known ending, and a hyphenated one of that of its last piece."""
        lexicon = self.lexicon
        if "-" not in word:
            kind, zipf = lexicon.entry(word)
            if not kind and word not in lexicon:
                kind = lexicon.kind(known_ending(lexicon, word))
            return kind, zipf if key == word else lexicon.zipf(key)
        last = word.rpartition("-")[2]
        kind = lexicon.kind(last)
        zipf = min(map(lexicon.zipf, key.split("-")))
        # "peut-on", but "porte-parole".
        is_verb = kind == kinds.FUNCTION and self.order == NOUN_FIRST and len(last) > 1
        return kinds.VERB if is_verb else kind if kinds.ADJECTIVE <= kind <= kinds.PARTICIPLE else kinds.NOUN, zipf


class German(European):
    """Adjectives come before the noun, which is often a compound."""

    order = NOUN_LAST
    longest_phrase = 3
