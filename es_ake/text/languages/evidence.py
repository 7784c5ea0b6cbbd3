"""The language of a text that is not plainly English: CLD2 proposes, and the words' frequencies must agree.

CLD2 alone takes "El Niño forecast" for Spanish, and has no opinion on many short texts.
"""

import re
import unicodedata
from functools import cache
from itertools import islice

import pycld2
import regex

from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.codes import plain_code
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.lexicon import lexicon_of

_ADDRESS = regex.compile(r"(?<![!-~])[!-~]*?(?:://|www\.|@|\\)[!-~]*")
_LATIN_WORDS = re.compile("[A-Za-zÀ-ÖØ-öø-\u024f\u1e00-\u1eff]+").findall
_OTHER_WORDS = regex.compile(r"(?V1)[[\p{L}\p{M}]--[\p{Latin}\p{Inherited}]]+").findall
_HAN, _KANA, _HANGUL = (re.compile(f"[{letters}]+").findall for letters in ("\u3400-\u9fff", "ぁ-ヾｦ-ﾟ", "가-힣"))
_LETTERS_PER_SYLLABLE = 3
_HAN_PER_KANA = 8
_ENGLISH_BIAS = 1.75
_MAX_BYTES_PER_LATIN_CHAR = 1.1
_LONG_WORDS = 30
_WEIGHED_WORDS = 60
_PROSE_WORDS = 3
_RIVAL_PERCENT = 35
_SURE_PERCENT = 95
_MAIN_LANGUAGES = ("fr", "es", "de", "pt")
_RARE_ZIPF = 2.0
_BORROWED_ZIPF = 3.0
_BORROWED_WEIGHT = 0.3
_NAME_WEIGHT = 0.7
_ENGLISH_WEIGHT = 2
_MAX_EVIDENCE_PER_WORD = 2.0
_MIN_EVIDENCE = 4.2
_MIN_EVIDENCE_PER_WORD = 0.7


def plain_prose(sample: str) -> str | None:
    """The language of a sample that is all prose in one of the main languages, which spares CLD2 the whole text."""
    sample = _readable(sample)
    _, code, percent, _ = pycld2.detect(sample, isPlainText=True)[2][0]
    return code if code in _MAIN_LANGUAGES and percent >= _SURE_PERCENT and _is_prose(sample, code) else None


def weigh(text: str, looks_english: bool) -> str:
    """The code of the language of a sample of a text, given whether it is free of accents and foreign articles."""
    if len(text.encode()) > 2 * len(text) and (code := _chinese_or_japanese(text)):
        return code
    text = _readable(text)
    if len(text.encode()) > _MAX_BYTES_PER_LATIN_CHAR * len(text) and (code := _by_script(text)):
        return code
    (guess, rival), is_long = _guesses(text), text.count(" ") >= _LONG_WORDS
    if guess == rival == "en" and (is_long or looks_english):
        return guess
    if is_long and guess in _MAIN_LANGUAGES and _is_prose(text, guess):
        return guess
    candidates = dict.fromkeys([guess, rival, *(() if is_long or looks_english else _MAIN_LANGUAGES)])
    # A lone capital is more often a symbol than a word.
    words = [word for place, word in enumerate(_LATIN_WORDS(text)) if len(word) > 1 or word.islower() or not place]
    words = words[:: len(words) // _WEIGHED_WORDS + 1]
    known_words = _with_english_zipfs(words)
    # A word with accents that English has not borrowed can speak for a text of a few words.
    is_telling = any(not word.isascii() and not english_zipf for word, (english_zipf, _) in known_words.items())
    if len(known_words) * _MAX_EVIDENCE_PER_WORD < _MIN_EVIDENCE and not is_telling:
        return "en"
    evidence = {code: _evidence(known_words, code) for code in candidates if code != "en"}
    best = max(evidence, key=evidence.__getitem__, default="en")
    enough = (
        min(_MIN_EVIDENCE, len(words) * _MIN_EVIDENCE_PER_WORD)
        if is_telling and best in _MAIN_LANGUAGES
        else _MIN_EVIDENCE
    )
    return best if evidence.get(best, 0) >= enough else "en"


def _readable(text: str) -> str:
    """The text without addresses, and without the characters that CLD2 refuses."""
    text = text.replace("\n", " ")
    if not text.isprintable():
        text = "".join(filter(str.isprintable, " ".join(text.split())))
    return _ADDRESS.sub(" ", text) if "://" in text or "www." in text or "@" in text or "\\" in text else text


def _guesses(text: str) -> tuple[str, str]:
    """CLD2's first language, and its second if that has much of the text. English stands for none."""
    (_, first, _, _), (_, second, percent, _), _ = pycld2.detect(text, isPlainText=True, bestEffort=True)[2]
    guess, rival = ("en" if code in ("un", "xx", "zzp") else code for code in map(plain_code, (first, second)))
    return guess, rival if percent >= _RIVAL_PERCENT else "en"


def _is_prose(text: str, code: str) -> bool:
    """Whether a text has several of a language's commonest words, which a list of names or products does not."""
    found = filter(text.__contains__, _commonest_words(code))
    return len(list(islice(found, _PROSE_WORDS))) == _PROSE_WORDS


@cache
def _commonest_words(code: str) -> list[str]:
    lexicon = lexicon_of(code)
    words = lexicon.classes["articles"] | lexicon.classes["of"] | lexicon.classes["and"]
    return [f" {word} " for word in sorted(words, key=lexicon.zipf, reverse=True)]


def _by_script(text: str) -> str | None:
    """The language of a text that is mostly not in the Latin script."""
    other = "".join(_OTHER_WORDS(text))
    han, kana, hangul = (sum(map(len, runs(other))) for runs in (_HAN, _KANA, _HANGUL))
    letters = len(other) + (han + kana + hangul) * (_LETTERS_PER_SYLLABLE - 1)
    latin = [word for word in _LATIN_WORDS(text) if len(word) > 1]
    # Other scripts quote Latin names and terms freely, but not English function words.
    is_quoting = english().classes["function"].isdisjoint(latin)
    if letters < _LETTERS_PER_SYLLABLE or letters < sum(map(len, latin)) * (1 if is_quoting else _ENGLISH_BIAS):
        return None
    if 2 * hangul > len(other):
        return "ko"
    return _chinese_or_japanese(other) or _guesses(" ".join(_OTHER_WORDS(text)))[0]


def _chinese_or_japanese(text: str) -> str | None:
    han, kana = len("".join(_HAN(text))), len("".join(_KANA(text)))
    return None if 2 * (han + kana) <= len(text) else "ja" if kana * _HAN_PER_KANA > han else "zh"


def _english_zipf(word: str) -> float:
    """The English lexicon has "cafe" for "café"."""
    if word.isascii():
        return english().zipf(word)
    return min(english().zipf(unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()), _BORROWED_ZIPF)


def _with_english_zipfs(words: list[str]) -> dict[str, tuple[float, bool]]:
    """Each distinct word in lower case, with its frequency in English and whether it seems to be a name."""
    has_names = not all(map(str.isupper, words))
    opens_with_name = not "".join(words[1:2]).islower()
    return {
        (lower := word.lower()): (_english_zipf(lower), has_names and word != lower and (place > 0 or opens_with_name))
        for place, word in enumerate(words)
    }


def _evidence(known_words: dict[str, tuple[float, bool]], code: str) -> float:
    """How much likelier the words are in a language than in English, in powers of ten."""
    entry, total = lexicon_of(code).entry, 0.0
    # The smaller lexicons lack most ordinary words.
    unlisted_zipf = _RARE_ZIPF if code in _MAIN_LANGUAGES else _BORROWED_ZIPF
    for word, (english_zipf, is_name) in known_words.items():
        word_class, zipf = entry(word)
        gain = max(zipf or unlisted_zipf, _RARE_ZIPF) - max(english_zipf, _RARE_ZIPF)
        # English borrows names and dishes freely, while one English word among foreign ones says much.
        if gain < 0:
            total += max(gain, -_MAX_EVIDENCE_PER_WORD) * _ENGLISH_WEIGHT
        elif english_zipf > _RARE_ZIPF and (is_name or word_class < wc.FUNCTION):
            total += min(gain, _MAX_EVIDENCE_PER_WORD) * _BORROWED_WEIGHT
        else:
            total += min(gain, _MAX_EVIDENCE_PER_WORD) * (_NAME_WEIGHT if is_name and code != "de" else 1)
    return total
