"""Build what English values need to know of usage, from WordNet, a sentence encoder, CLDR and ISO 3166.

Usage: python -m scripts.models.usage NLTK_DATA
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import nltk
import numpy as np
import pycountry
from babel import Locale
from nltk.corpus import wordnet
from nltk.corpus.reader.wordnet import Synset

from es_ake.numeric.npz import pack
from es_ake.text.languages.english.keys import word_key
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.english.usage import USAGE_FILE, plain_name
from scripts.models.vectors import encode

MIN_ZIPF = 2.0
MIN_PLURAL_ZIPF = 3.0
MIN_OWN_SHARE = 0.2
"""Of a plural's uses, the share that must have a meaning which its singular lacks."""
MAX_OWN_LIKENESS = 0.815
"""The cosine with its singular, up to which the encoder agrees that such a plural is another word."""
MAX_ABSTRACT_LIKENESS = 0.6
MIN_TITLE_ZIPF = 3.3
INITIALS_ZIPF = 3.6
SHORTEST_PIECE = 3
TITLED = ("leader.n.01", "official.n.01", "ruler.n.01", "professional.n.01", "serviceman.n.01", "creator.n.02")
TITLED += ("communicator.n.01", "performer.n.01", "lawman.n.01", "representative.n.01", "adviser.n.01")


@cache
def nouns(word: str) -> list:
    """The lemmas that are spelt exactly so, but for letter case."""
    return wordnet.lemmas(word, "n")


def plurals() -> Iterator[tuple[str, str]]:
    """The lexicon's plurals, each with its singular."""
    irregular = wordnet._exception_map["n"]
    for word in english().words[1:]:
        if (key := word_key(word)) != word and (word.endswith(("s", "men")) or word in irregular):
            yield word, key


def has_own_meaning(plural: str, singular: str) -> bool:
    """Whether a plural is often used in a sense that its singular lacks, as "glasses" is."""
    zipf, senses = english().zipf, {lemma.synset() for lemma in nouns(singular)}
    own = [lemma for lemma in nouns(plural) if lemma.synset() not in senses and lemma.name().islower()]
    expected = sum(lemma.count() + 0.5 for lemma in nouns(singular)) * 10 ** (zipf(plural) - zipf(singular))
    return bool(own) and sum(lemma.count() + 0.5 for lemma in own) >= MIN_OWN_SHARE * expected


def own_plurals() -> list[str]:
    """Those that WordNet and the encoder both set apart from their singulars. Each alone is often wrong.

    WordNet lists none for a state or a quality, though "securities" are not several of "security".
    """
    found = [pair for pair in plurals() if pair[0][-1] == "s" and english().zipf(pair[0]) >= MIN_PLURAL_ZIPF]
    found = [(plural, singular) for plural, singular in found if nouns(singular)]
    vectors = encode([word for pair in found for word in pair])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    own = []
    for (plural, singular), likeness in zip(found, (vectors[::2] * vectors[1::2]).sum(axis=1), strict=True):
        is_abstract = nouns(singular)[0].synset().lexname() in ("noun.state", "noun.attribute")
        if nouns(singular)[0].synset().lexname() in ("noun.person", "noun.animal"):
            continue  # A group of people is still those people.
        if likeness < (MAX_OWN_LIKENESS if has_own_meaning(plural, singular) else MAX_ABSTRACT_LIKENESS * is_abstract):
            own.append(plural)
    return own


def is_class_name(plural: str, singular: str) -> bool:
    """Whether a capitalised noun names a kind, as "Democrat" does, and not one person or place."""
    senses = nouns(singular)
    if not senses or nouns(plural) or senses[0].name().islower() or senses[0].synset().instance_hypernyms():
        return False
    if senses[0].name().isupper():
        return len(singular) >= SHORTEST_PIECE
    return len(singular) > SHORTEST_PIECE and senses[0].synset().lexname() == "noun.person"


def says(sense: Synset) -> str:
    names = [name for each in (sense, *sense.hypernyms()) for name in each.lemma_names()]
    return " ".join([sense.definition(), *names]).replace("_", " ").lower()


def pairs() -> tuple[list[str], list[str]]:
    """Of the pairs that spell a word when closed up: those that it does not mean, and those that are written open."""
    lexicon, unrelated, written_open = english(), [], []
    for word in lexicon.words_from(MIN_ZIPF):
        for cut in range(2, len(word) - 1):
            left, right = word[:cut], word[cut:]
            is_prefixed = left in lexicon.classes["prefixes"]
            if min(lexicon.zipf(left), lexicon.zipf(right)) < MIN_ZIPF:
                continue
            if not is_prefixed and min(len(left), len(right)) < SHORTEST_PIECE:
                continue
            senses = [lemma.synset() for lemma in wordnet.lemmas(word)]
            apart = {lemma.synset() for joint in "_-" for lemma in wordnet.lemmas(left + joint + right)}
            if not senses and wordnet.lemmas(f"{left}_{right}"):
                written_open.append(f"{left} {right}")
            elif senses and apart.isdisjoint(senses) and (left == "re" or not is_prefixed):
                pieces = right[:4] if is_prefixed else f"{left[:5]}|{right[:5]}"
                if apart or not re.search(rf"\b(?:{pieces})", says(senses[0]).replace(word, "")):
                    unrelated.append(f"{left} {right}")
    return unrelated, written_open


def titles() -> list[str]:
    """The common nouns for an office or a calling, which may stand before a person's name."""
    found = {
        name
        for top in TITLED
        for sense in wordnet.synset(top).closure(Synset.hyponyms)
        for name in sense.lemma_names()
        if name.isalpha() and english().zipf(name.lower()) >= MIN_TITLE_ZIPF and (name.islower() or name.isupper())
    }
    return sorted({name.lower() for name in found})


def usual_initials(name: str) -> str | None:
    """A name's initials, if WordNet gives them for it, or they are a common word that can mean little else."""
    initials = "".join(word[0] for word in name.split() if word[0].isupper())
    for sense in (lemma.synset() for lemma in nouns(name.replace(" ", "_"))):
        is_sovereign = any(re.search("country|kingdom", kind.name()) for kind in sense.instance_hypernyms())
        if is_sovereign and initials in sense.lemma_names():
            return initials
    is_word = len(initials) > 2 and " of " not in name and english().zipf(initials.lower()) >= INITIALS_ZIPF
    return initials if is_word and not wordnet.synsets(initials) else None


def countries() -> list[str]:
    """Lines of another name and the usual one."""
    lines = set()
    for country in pycountry.countries:
        names = [Locale("en").territories[country.alpha_2]]
        names += [getattr(country, kind, "") for kind in ("common_name", "name", "official_name")]
        names = [re.sub(r"(.*), (?:The )?(.* of(?: the)?)$", r"\2 \1", name) for name in names]
        if not (names := [name for name in names if name and not re.search(r"[,(]| - ", name)]):
            continue
        names += [initials for name in names if (initials := usual_initials(name))]
        usual = plain_name(names[0])
        lines |= {f"{plain_name(name)}\t{usual}" for name in names}
    return sorted(lines)


def main(nltk_data: Path) -> None:
    nltk.data.path.insert(0, str(nltk_data))
    unrelated, written_open = pairs()
    lists = {
        "irregular_plurals": [plural for plural, _ in plurals() if not plural.endswith("s")],
        "own_plurals": own_plurals(),
        "class_plurals": [plural for plural, singular in plurals() if is_class_name(plural, singular)],
        "unrelated_pairs": unrelated,
        "open_pairs": written_open,
        "titles": titles(),
        "countries": countries(),
    }
    np.savez_compressed(USAGE_FILE, **{name: pack(sorted(words)) for name, words in lists.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
