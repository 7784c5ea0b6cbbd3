"""Build the lexicons of the languages other than English from wordfreq, simplemma and stopwords-iso.

Usage: python -m scripts.models.lexicons [CODE...]
"""

import math
import os
import sys
from itertools import islice

import marisa_trie
import numpy as np
import regex
import stopwordsiso
import wordfreq
from wordfreq.chinese import SIMPLIFIED_MAP

from es_ake.numeric.npz import pack
from es_ake.text.languages import word_classes as wc
from es_ake.text.languages.lexicon import FOLDER, ROMANCE, Lexicon
from es_ake.text.lexical_attrs import ZIPF_SCALE
from scripts.models.morphology import INFINITIVE_ENDINGS, German, Morphology, Romance

WORDS = {
    "de": 150_000,
    "es": 80_000,
    "fr": 80_000,
    "pt": 70_000,
    "zh": 60_000,
    "ja": 20_000,
    "ko": 20_000,
    "ru": 25_000,
}
FUNCTION_CLASSES = ("function", "subjects", "auxiliaries", "prepositions", "and", "of", "determiners", "articles")
WORDS_WITH_VERBS = 10_000
WORDS_OTHERWISE = 2_500
WORDFREQ_CODES = {"no": "nb", "tl": "fil", "hr": "sh", "bs": "sh"}
WORD = regex.compile(r"[\p{L}\p{M}]+")
# Stop lists also hold rare words that could be keywords, and lack common ones that cannot.
RAREST_STOP_WORD = 4.0
USUAL_STOP_WORD = 6.0
COMMONEST_CONTENT_WORD = 6.2


def frequencies(code: str) -> dict[str, float]:
    source = WORDFREQ_CODES.get(code, code)
    if source not in wordfreq.available_languages():
        return {}
    words = filter(WORD.fullmatch, wordfreq.iter_wordlist(source))
    shares = wordfreq.get_frequency_dict(source)
    zipfs = {word: math.log10(shares[word]) + 9 for word in islice(words, 400_000)}
    # wordfreq folds case, which changes these letters too.
    if code == "el":
        return {regex.sub("σ$", "ς", word): zipf for word, zipf in zipfs.items()}
    return zipfs


def with_sharp_s(zipfs: dict[str, float], lemmas: dict[str, str]) -> dict[str, float]:
    """wordfreq spells ß as ss, as the Swiss do."""
    spellings = {word.casefold(): word.lower() for word in lemmas if "ß" in word}
    return {form: zipf for word, zipf in zipfs.items() for form in (word, spellings.get(word, word))}


def function_words(code: str, zipfs: dict[str, float], morphology: Morphology | None) -> set[str]:
    classes = Lexicon(code).classes
    listed = set(filter(WORD.fullmatch, stopwordsiso.stopwords(code)))
    if zipfs and code not in ("zh", "ja", "ko"):
        listed = {word for word in listed if zipfs.get(word, 0) >= RAREST_STOP_WORD}
        listed |= {word for word, zipf in zipfs.items() if zipf >= COMMONEST_CONTENT_WORD}
    if isinstance(morphology, Romance):
        # Adjectives such as "general" belong in keywords. Those that do not are listed as vague.
        listed -= {word for word in listed if morphology.base(word) in classes["vague"] | classes["content"]}
    return listed - classes["content"] | {word for name in FUNCTION_CLASSES for word in classes[name]}


def change(word: str, form: str) -> str:
    shared = len(os.path.commonprefix([word, form]))  # noqa: RUF071
    return f"{len(word) - shared} {form[shared:]}"


def build(code: str) -> None:
    zipfs = frequencies(code)
    morphology = None
    if code == "de":
        morphology = German(code, zipfs)
        morphology.zipfs = zipfs = with_sharp_s(zipfs, morphology.lemmas)
    elif code in INFINITIVE_ENDINGS:
        morphology = (Romance if code in ROMANCE else Morphology)(code, zipfs)
    function = function_words(code, zipfs, morphology)
    zipfs = zipfs or dict.fromkeys(sorted(function), USUAL_STOP_WORD)
    fixed = function | Lexicon(code).classes["invariant"]
    common = {*islice(zipfs, WORDS.get(code, WORDS_WITH_VERBS if morphology else WORDS_OTHERWISE)), *fixed}

    bases = {word: word if word in fixed or not morphology else morphology.base(word) for word in common}
    bases = {word: word if base in function else base for word, base in bases.items()}
    # A base is its own base, so that a key is its own key.
    for word in sorted(bases):
        seen = [word]
        while (base := bases.setdefault(seen[-1], seen[-1])) not in seen:
            seen.append(base)
        bases.update(dict.fromkeys(seen, base))
    plurals = {
        bases[word]: word
        for word in sorted(bases, key=lambda word: (zipfs.get(word, 0), word))
        if code in ROMANCE and word.endswith(("s", "x")) and not bases[word].endswith(word[-3:])
    }

    trie = marisa_trie.Trie(sorted(bases))
    words = [trie.restore_key(row) for row in range(len(trie))]
    changes: dict[str, int] = {}
    arrays = {
        name: np.array([changes.setdefault(change(word, forms.get(word, word)), len(changes)) for word in words], "u2")
        for name, forms in (("bases", bases), ("plurals", plurals))
    }
    word_kinds = [wc.FUNCTION if word in function else morphology.kind(word) if morphology else 0 for word in words]
    if code == "zh":
        arrays["simplified"] = pack(chr(point) + simple for point, simple in sorted(SIMPLIFIED_MAP.items()))
    np.savez_compressed(
        FOLDER / f"{code}.npz",
        trie=np.frombuffer(trie.tobytes(), np.uint8),
        zipfs=np.array([round(zipfs.get(word, 0), 1) * ZIPF_SCALE for word in words]).round().astype(np.uint8),
        kinds=np.array(word_kinds, np.uint8),
        changes=pack(changes),
        **arrays,
    )


if __name__ == "__main__":
    available = {*wordfreq.available_languages(), *stopwordsiso.langs(), *WORDFREQ_CODES}
    for language in sys.argv[1:] or sorted(available - {"en", *WORDFREQ_CODES.values()}):
        build(language)
