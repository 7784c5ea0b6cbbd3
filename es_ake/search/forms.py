"""What the lexicons say of a typed word: its language, whether it only joins others, and its other forms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

ELIDED = "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un all dall dell nell sull".split()
"""The French and Italian words that are written solid with the next."""

# A lexicon only leads from a form to its key. So endings are swapped, and the forms that keep the key are right.
_REGULAR = [("", "s"), ("u", "ux")]
_ENDINGS = _REGULAR + [
    (singular, plural)
    for pair in (
        "/es y/ies an/en /ren f/ves fe/ves is/es um/a on/a us/i a/ae ex/ices ix/ices ouse/ice oot/eet ooth/eeth "
        "or/our er/re ize/ise ization/isation al/aux ail/aux z/ces ón/ones ão/ões l/is m/ns /e /en /n /er"
    ).split()
    for singular, plural in [pair.split("/")]
]
_SHORTEST_INFLECTED = 3
_MOST_FORMS = 5


def likeliest_language(words: Sequence[str], languages: Sequence[str]) -> str:
    """The language in which some words are commonest. A query is too short for a detector."""
    if len(languages) == 1:
        return languages[0]
    return max(languages, key=lambda language: sum(_zipf(word.lower(), language) for word in words))


def is_function_word(word: str, language: str) -> bool:
    """Whether a word in small letters is one such as "of" or "what"."""
    from es_ake.text.languages import word_classes
    from es_ake.text.languages.english.lexicon import english
    from es_ake.text.languages.lexicon import lexicon_of

    if language == "en":
        return word in english().classes["function"]
    return lexicon_of(language).word_class(word) >= word_classes.FUNCTION


@lru_cache(4096)
def forms_of(word: str, language: str) -> tuple[str, ...]:
    """A word as typed, and then in its other number and spellings."""
    from es_ake.text.keys import term_key

    lower = word.lower()
    if len(word) < _SHORTEST_INFLECTED or not word.isalpha():
        return (word,)
    key = term_key(lower, language)
    found = {lower}
    for _ in range(2):  # "Colours" is two steps from "color".
        found |= {other for form in found for other in _swapped(form, _ENDINGS) if term_key(other, language) == key}
    found = {form for form in {*found, key} if _zipf(form, language)}
    if not _zipf(lower, language) or (len(found) < 2 and language == "en" and term_key(f"{lower}s") == key):
        # It is rare, or was typed without its accents.
        found |= {form for form in _swapped(lower, _REGULAR) if not form.endswith("ss")}
    others = sorted(found - {lower}, key=lambda form: (-_zipf(form, language), form))
    return (word, *others)[:_MOST_FORMS]


def completions(prefix: str, language: str) -> list[str]:
    """The values of the forms that start so but are spelt otherwise: "wome" gives "woman"."""
    from es_ake.text.keys import term_key

    before, space, start = prefix.lower().rpartition(" ")
    return [
        before + space + stem + singular
        for singular, plural in _ENDINGS
        for length in range(1, len(plural) + 1)
        if start.endswith(plural[:length]) and (stem := start[:-length]) and not (stem + singular).startswith(start)
        if _zipf(stem + singular, language) and term_key(stem + plural, language) == term_key(stem + singular, language)
    ]


def shared_start(words: Sequence[str]) -> str:
    """The letters with which all of some words begin."""
    return "".join(column[0] for column in takewhile(lambda column: len({*column}) == 1, zip(*words, strict=False)))


def _swapped(word: str, endings: Sequence[tuple[str, str]]) -> Iterator[str]:
    for pair in endings:
        for old, new in (pair, pair[::-1]):
            if word.endswith(old) and len(other := word.removesuffix(old) + new) >= _SHORTEST_INFLECTED:
                yield other


def _zipf(word: str, language: str) -> float:
    from es_ake.text.languages.english.lexicon import english
    from es_ake.text.languages.lexicon import lexicon_of

    return (english() if language == "en" else lexicon_of(language)).zipf(word)
