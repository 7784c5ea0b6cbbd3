"""Build the English lexicon from WordNet, NLTK's word list and wordfreq.

Usage: python -m scripts.models.english NLTK_DATA
"""

import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import nltk
import numpy as np
import wordfreq
from nltk.corpus import wordnet, words
from nltk.stem import PorterStemmer

from es_ake.numeric.npz import DATA, pack
from es_ake.text.lexical_attrs import ZIPF_SCALE

FREQUENT_WORDS = 130_000
OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
PARTS_OF_SPEECH = ("n", "v", "a", "r")
NO_SENSES = (0,) * 5
AMERICAN_SPELLINGS = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=...)is(?=e$|ed$|er$|ing$|ation|able$)", "iz"),
        (r"ys(?=e$|ed$|er$|ing$)", "yz"),
        (r"(?<=..)our", "or"),
        (r"(?<=[btg])re(?=$|line$|board$|glass$)", "er"),
        (r"(?<=t)red$", "ered"),
        (r"[ao]e(?=..)", "e"),
        (r"(?<=..)ll(?=ed$|ing$|er$|or$|ery$|ous$)", "l"),
        (r"(?<=[fc]e)nce$", "nse"),
        (r"(?<=tal|nal)ogue$", "og"),
        (r"gramme$", "gram"),
        (r"sulph", "sulf"),
        (r"(?<=dg)e(?=ment$)", ""),
        (r"(?<=rol|fil|tal)(?=ment$)", "l"),
        (r"oul(?=[dt])", "ol"),
    ]
]
IRREGULAR_AMERICAN = {
    "aeroplane": "airplane", "ageing": "aging", "aluminium": "aluminum", "artefact": "artifact", "cheque": "check",
    "grey": "gray", "jewellery": "jewelry", "kerb": "curb", "manoeuvre": "maneuver", "plough": "plow",
    "pyjama": "pajama", "sceptic": "skeptic", "scepticism": "skepticism", "tyre": "tire", "yoghurt": "yogurt",
}  # fmt: skip


@cache
def zipf(word: str) -> float:
    return wordfreq.zipf_frequency(word, "en")


@cache
def senses(word: str) -> tuple[float, ...]:
    """How much of a word's use is as a noun, verb, adjective, adverb and name, by WordNet's sense counts."""
    weights: Counter[str] = Counter()
    for part in PARTS_OF_SPEECH:
        for base in set(wordnet._morphy(word, part)):
            for lemma in wordnet.lemmas(base, part):
                weight = lemma.count() + 0.5
                weights[part] += weight
                weights["name"] += weight * (not lemma.name().islower())
    total = sum(weights[part] for part in PARTS_OF_SPEECH) or 1
    return tuple(weights[part] / total for part in (*PARTS_OF_SPEECH, "name"))


def singular(word: str) -> str:
    bases = [base for base in wordnet._morphy(word, "n") if base != word and len(base) > 1 and base.isalpha()]
    is_lemma = bool(wordnet.lemmas(word, "n"))
    if word.endswith("ss") or (is_lemma and word.endswith(("us", "is", "ics"))):
        return word
    if bases and not word.endswith("s"):
        # "cola" and "dive" are words of their own, though WordNet also has them as plurals.
        is_own_word = wordnet.lemmas(word) and not word.endswith(("men", "teeth", "fungi"))
        return word if is_own_word else max(bases, key=zipf)
    if bases:
        is_regular = word not in wordnet._exception_map["n"] or word[:-1] in bases
        base = (
            word[:-1]
            if is_regular and zipf(word[:-1]) > zipf(word) and senses(word[:-1]) != NO_SENSES
            else max(bases, key=zipf)
        )
        is_name = is_lemma and all(not lemma.name().islower() for lemma in wordnet.lemmas(word, "n"))
        # How much commoner than its singular a plural may be.
        margin = 0.1 if is_name or len(word) < 4 else 0.8 if is_lemma else 1.5
        return base if zipf(base) >= zipf(word) - margin else word
    if is_lemma or len(word) < 4 or not word.endswith("s") or word.endswith(("ous", "ics")):
        return word
    base = max(
        [word[:-1], re.sub("ies$", "y", word), re.sub("(?<=[hx])es$", "", word)], key=lambda w: zipf(w) * (w != word)
    )
    margin = 0 if word[-2] in "aiou" else 0.7
    return base if zipf(base) >= max(zipf(word) - margin, 1) else word


def american(word: str) -> str:
    if word in IRREGULAR_AMERICAN:
        return IRREGULAR_AMERICAN[word]
    for british, replacement in AMERICAN_SPELLINGS:
        changed = british.sub(replacement, word)
        if changed == word or not zipf(changed):
            continue
        meanings, changed_meanings = set(wordnet.synsets(word)), set(wordnet.synsets(changed))
        is_regular = replacement == "iz" or (not meanings and len(word) > 8)
        if meanings & changed_meanings or (is_regular and not meanings and zipf(changed) > zipf(word) - 0.5):
            word = changed
    return word


def fixed_phrases(bases: dict[str, str]) -> list[str]:
    """WordNet's compounds that have a plural or a possessive, and no twin without it."""
    lemmas = {name.replace("_", " ") for name in wordnet.all_lemma_names("n") if "_" in name}
    phrases = []
    for lemma in sorted(lemmas):
        pieces = lemma.split()
        if len(pieces) > 4 or not re.fullmatch(r"[a-z' ]+", lemma) or min(map(zipf, pieces)) < 2.5:
            continue
        bare = [piece.removesuffix("'s") for piece in pieces]
        if any(american(piece) != piece for piece in bare) or pieces[0] in ("genus", "family", "order", "class"):
            continue
        plain = " ".join(bases.get(piece, piece) for piece in bare)
        is_name = any(not found.name().islower() for found in wordnet.lemmas(lemma.replace(" ", "_"), "n"))
        if plain != lemma and (is_name or plain not in lemmas):
            phrases.append(lemma)
    return phrases


def foreign_function_words() -> list[str]:
    return sorted(
        {
            word
            for language in OTHER_LANGUAGES
            for word in wordfreq.top_n_list(language, 70)
            if len(word) > 1 and word.isalpha() and wordfreq.zipf_frequency(word, language) > zipf(word) + 1.3
        }
    )


def main(nltk_data: Path) -> None:
    nltk.data.path.insert(0, str(nltk_data))
    listed = {*wordfreq.top_n_list("en", FREQUENT_WORDS), *wordnet.all_lemma_names(), *wordnet._exception_map["n"]}
    bases = {word: american(singular(word)) for word in listed if re.fullmatch("[a-z]+", word)}
    # Where Americans too mostly write "advertising" or "archaeology", that spelling is the one to keep.
    usual = {
        base: word
        for word, base in sorted(bases.items())
        if base != word == singular(word) and word not in IRREGULAR_AMERICAN and zipf(word) > zipf(base) + 0.3
    }
    bases = {word: usual.get(base, base) for word, base in bases.items()} | usual
    bases |= {base: base for base in bases.values() if base not in bases}
    for word, base in bases.items():
        # A base is its own base, so that a key is its own key.
        while bases[base] != base:
            base = bases[base]
        bases[word] = base

    use: Counter[str] = Counter()
    for word, base in bases.items():
        use[base] += 10 ** zipf(word)
    # Word vectors are kept for the first rows only, so the most used bases come first.
    ordered = ["", *sorted(bases, key=lambda word: (-use[word], word))]
    rows = {word: row for row, word in enumerate(ordered)}
    stem = PorterStemmer().stem
    first_with_stem: dict[str, int] = {}
    np.savez_compressed(
        DATA / "en" / "lexicon.npz",
        words=pack(ordered),
        bases=np.array([rows[bases.get(word, word)] for word in ordered], np.int32),
        families=np.array([first_with_stem.setdefault(stem(bases.get(w, w)), rows[w]) for w in ordered], np.int32),
        traits=np.array([[zipf(w) * ZIPF_SCALE, *(255 * share for share in senses(w))] for w in ordered], np.uint8),
        foreign=pack(foreign_function_words()),
        phrases=pack(fixed_phrases(bases)),
        common=pack(sorted({word for word in words.words() if word.islower()})),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
