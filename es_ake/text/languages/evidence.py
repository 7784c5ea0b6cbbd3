"""The language of a text that is not plainly English: CLD2 proposes, and the words' frequencies must agree.

CLD2 alone takes "El Niño forecast" for Spanish, and has no opinion on many short texts.
"""

import unicodedata

import pycld2
import regex

from es_ake.text.languages.codes import plain_code
from es_ake.text.languages.lexicon import lexicon_of
from es_ake.text.lexicon import english
from es_ake.text.scripts import UNSPACED

_WORDS = regex.compile(r"[\p{L}\p{M}]+").findall
_ADDRESS = regex.compile(r"(?<![!-~])[!-~]*?(?:://|www\.|@|\\)[!-~]*")
_LATIN_WORDS = regex.compile(r"\p{Latin}+").findall
_LATIN = regex.compile(r"[\p{Latin}\P{L}]+")
_DENSE = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]").findall
_HAN, _KANA = regex.compile(r"\p{Han}").findall, regex.compile(r"[\p{Hiragana}\p{Katakana}]").findall
_LETTERS_A_DENSE_CHARACTER, _HAN_A_KANA = 3, 8
_LONG_WORDS, _WEIGHED_WORDS = 30, 40
_MAIN_LANGUAGES = ("fr", "es", "de", "pt")
_RARE_ZIPF, _MOST_A_WORD, _ENOUGH = 2.0, 2.0, 4.5


def weigh(text: str) -> str:
    """The code of the language of a sample of a text."""
    if not text.isprintable():
        text = "".join(filter(str.isprintable, " ".join(text.split())))
    if "/" in text or "@" in text or "\\" in text:
        text = _ADDRESS.sub(" ", text)
    if not text.isascii() and max(text) > "\u036f" and (code := _by_script(text)):
        return code
    is_reliable, _, guesses = pycld2.detect(text, isPlainText=True, bestEffort=True)
    guess = plain_code(guesses[0][1])
    if text.count(" ") >= _LONG_WORDS:
        if guess == "en" or (
            is_reliable and guess in _MAIN_LANGUAGES and guesses[0][2] > 90 and _is_prose(text, guess)
        ):
            return guess
        candidates = [guess]
    else:
        candidates = [guess, *_MAIN_LANGUAGES] if guess not in _MAIN_LANGUAGES else [guess]
    words = _LATIN_WORDS(text)
    words = words[:: len(words) // _WEIGHED_WORDS + 1]
    evidence = {code: _evidence(words, code) for code in candidates if code not in ("en", "un", "xx")}
    best = max(evidence, key=evidence.__getitem__, default="en")
    return best if evidence.get(best, 0) >= _ENOUGH else "en"


def _is_prose(text: str, code: str) -> bool:
    """Whether a text has a language's articles, which a list of names or products does not."""
    return len(lexicon_of(code).classes["articles"].intersection(text.split(" "))) > 1


def _by_script(text: str) -> str | None:
    """The language of a text that is mostly not in the Latin script."""
    other = _LATIN.sub("", text)
    if len(other) < 2:
        return None
    latin = [word for word in _LATIN_WORDS(text) if len(word) > 1]
    # Other scripts quote Latin names and terms freely, but not their function words.
    is_quoting = english().classes["function"].isdisjoint(latin)
    dense = len(_DENSE(other))
    if (len(other) + dense * (_LETTERS_A_DENSE_CHARACTER - 1)) * (1 + is_quoting) <= 2 * sum(map(len, latin)):
        return None
    han, kana = len(_HAN(other)), len(_KANA(other))
    if 2 * (han + kana) > len(other):
        return "ja" if kana * _HAN_A_KANA > han else "zh"
    guess = plain_code(pycld2.detect(" ".join(_WORDS(text)), isPlainText=True, bestEffort=True)[2][0][1])
    return None if guess in ("en", "un", "xx") else guess


def _evidence(words: list[str], code: str) -> float:
    """How much likelier the words are in a language than in English, in powers of ten."""
    lexicon, total = lexicon_of(code), 0.0
    for place, word in enumerate(words):
        lower = word.lower()
        bare = lower if lower.isascii() else unicodedata.normalize("NFD", lower).encode("ascii", "ignore").decode()
        english_zipf = english().zipf(bare) if bare == lower else min(english().zipf(bare), 3.0)
        own_zipf = lexicon.zipf(lower) or (0 if code in _MAIN_LANGUAGES else 3.0)
        gain = max(-_MOST_A_WORD, min(max(own_zipf, _RARE_ZIPF) - max(english_zipf, _RARE_ZIPF), _MOST_A_WORD))
        # English borrows names freely, while one English word among foreign ones says much.
        total += 2 * gain if gain < 0 else gain / 2 if place and word != lower else gain
    return total
