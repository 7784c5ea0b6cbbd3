"""Which values are forms of one phrase, in a language other than English."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from es_ake.text.languages import CASE_LANGUAGES
from es_ake.text.languages.lexicon import ROMANCE, lexicon_of

_LEMMATISER_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}
_SHARED_LETTERS = 3
_SHORTEST_NAME = 4
_NAME_ENDINGS = (1, 2, 3)
_MIN_BASE_SHARE = 0.05
"""A base form that is rarer than this among a phrase's forms is not how the collection names the thing."""


def inflection_groups(documents: Counter[str], as_name: Counter[str], language: str) -> Iterator[list[str]]:
    """Values with the same lemmas, or that differ only in spaces and hyphens. The base form is first."""
    lemma = cache(_lemmatiser(language, {value for value, count in as_name.items() if count}))
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for value, _ in documents.most_common():
        groups["".join(map(lemma, value.replace("-", " ").split()))].append(value)
    for lemmas, group in groups.items():
        if language in CASE_LANGUAGES and all(map(str.isalpha, group)):
            yield [lemmas, *(value for value in group if value != lemmas)]
        elif len(group) > 1:
            least = _MIN_BASE_SHARE * sum(documents[value] for value in group)
            # The sort is stable, so the commonest wins a tie.
            yield sorted(group, key=lambda value: not (documents[value] >= least and _has_base(value, lemma)))


def _has_base(value: str, lemma: Callable[[str], str]) -> bool:
    """Only a phrase's head need be in its base form: adjectives agree with it, and complements keep their case."""
    words = value.replace("-", " ").split()
    return bool(words) and (lemma(words[0]) == words[0] or lemma(words[-1]) == words[-1])


def _lemmatiser(language: str, names: set[str]) -> Callable[[str], str]:
    """Stems would not do, since they join words that differ: "organe" and "organisation"."""
    if language in (*ROMANCE, "de"):
        # Keys have folded the words that the lexicon has.
        lexicon = lexicon_of(language)
        return lambda word: word if word in lexicon or len(word) <= _SHORTEST_NAME else word.removesuffix("s")

    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _LEMMATISER_CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return str

    extended = {name[:-1] for name in names}

    def lemma(word: str) -> str:
        found = lemmatize(word, code, low_memory=True).lower()
        if found == word and word in names:
            found = lemmatize(word.title(), code, low_memory=True).lower()
        if found == word and word in names and word not in extended and language in CASE_LANGUAGES:
            # Dictionaries lack most names, but a name's base form is the name that the others add an ending to.
            bases = (word[:-ending] for ending in _NAME_ENDINGS if len(word) - ending >= _SHORTEST_NAME)
            return next((base for base in bases if base in names), word)
        return found if found.isalpha() and found[:_SHARED_LETTERS] == word[:_SHARED_LETTERS] else word

    return lemma
