"""Which English names are one person's: a name with a title, and a part of it that only one person has."""

from collections import Counter, defaultdict
from collections.abc import Callable

from es_ake.text.languages.english.normaliser import is_capitalised, is_title
from es_ake.text.languages.english.usage import usage
from es_ake.text.languages.english.word_forms import is_name_only
from es_ake.training.profiles.wordings import Wording

_MIN_DOCUMENTS = 3
_MIN_FULL_SHARE = 0.6
"""Of the documents that have a surname, the share that must give the full name."""
_MIN_TITLED_FULL_SHARE = 0.25
"""The same for a surname that also follows a title, which shows that it is a person's."""
_MAX_RIVAL_SHARE = 0.2
"""How common another person of that surname may be, against the first."""


def short_names(wordings: Counter[Wording], value_of: Callable[[Wording], str]) -> dict[str, str]:
    """The value of the bare full name, for the wordings and values that stand for it."""
    documents: Counter[str] = Counter()
    names: dict[str, str] = {}
    for wording, count in wordings.items():
        documents[wording.text] += count
        if wording.has_names:
            names[wording.text] = value_of(wording)

    longer: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        first, _, last = name.partition(" ")
        if first.istitle() and not is_title(first):
            longer[last][name] = documents[name]
    titled = {name.partition(" ")[2] for name in names if is_title(name.partition(" ")[0])}
    aliases, surnames = {}, {}
    for surname, people in [(last, people) for last, people in longer.items() if last and " " not in last]:
        least_share = _MIN_TITLED_FULL_SHARE if surname in titled else _MIN_FULL_SHARE
        if not (name := _the_one(people, least_share * documents[surname])):
            continue
        is_person = is_name_only(name.partition(" ")[0].lower()) and is_capitalised(surname) and surname in names
        is_whole = max(longer[name].values(), default=0) < _MIN_FULL_SHARE * people[name]  # not "Angeles Clippers"
        if is_person and is_whole and names[surname] not in usage().countries:
            # By its wording, so that "Bush" leaves "bush" alone.
            aliases[surname] = surnames[surname] = names[name]

    aliases |= _first_names(longer, titled, names, documents)
    for name, value in names.items():
        words = name.split(" ")
        for place in range(len(words) - 1):
            rest = " ".join(words[place + 1 :])
            if is_title(words[place]) and (bare := surnames.get(rest) or _full_name(rest, name, names, documents)):
                aliases[value] = bare
    return {form: value for form, value in aliases.items() if form != value}


def _first_names(
    longer: dict[str, Counter[str]], surnames: set[str], names: dict[str, str], documents: Counter[str]
) -> dict[str, str]:
    """The first names that stand for one person, whose surname is among these."""
    bearers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for last, people in longer.items():
        for name, count in people.items() if " " not in last and is_capitalised(last) else ():
            bearers[name.partition(" ")[0]][name] = count
    aliases = {}
    for first, people in bearers.items():
        name = _the_one(people, _MIN_FULL_SHARE * documents[first])
        if name and name.partition(" ")[2] in surnames and first in names and is_name_only(first.lower()):
            aliases[first] = names[name]
    return aliases


def _the_one(people: Counter[str], least: float) -> str:
    """The commonest of these names, if that many documents have it and it has no rival; or else nothing."""
    (name, count), *rivals = people.most_common(2)
    is_alone = not rivals or rivals[0][1] <= _MAX_RIVAL_SHARE * count
    return name if is_alone and count >= max(_MIN_DOCUMENTS, least) else ""


def _full_name(rest: str, titled: str, names: dict[str, str], documents: Counter[str]) -> str | None:
    """The value of what follows a title, if it is a name that the collection also has without the title."""
    words = rest.split(" ")
    is_name = len(words) > 1 and words[0].istitle() and words[-1][0].isupper() and not is_title(words[0])
    is_name = is_name and any(is_name_only(word.lower()) for word in (words[0], words[-1]))
    return names.get(rest) if is_name and documents[rest] > documents[titled] else None
