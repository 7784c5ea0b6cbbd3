"""Learning which of a collection's wordings are one phrase, and the value that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from es_ake.text.languages import normaliser_for
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.english.usage import plain_name, usage
from es_ake.training.profiles.inflections import inflection_groups
from es_ake.training.profiles.people import short_names
from es_ake.training.profiles.wordings import Counted, Wording

_MIN_DOCUMENTS = 2
_NAME_MARGIN = 3
"""How many times commoner a plural must be as a name than its singular is, to be a name everywhere."""
_ONE_WAY = 0.9
_MIN_SPELT_OUT = 0.1
"""An acronym that far fewer documents spell out than use may stand for something else in those."""
_SHORTEST_CLEAR_ACRONYM = 3
_COMMON_WORD_ZIPF = 4.0
_JOINTS = str.maketrans("", "", " -'")

Aliases = dict[str, str]


def learn_spellings(counted: Counted, language: str) -> Aliases:
    """One language's part of Spellings."""
    value = cache(normaliser_for(language).value)
    wordings = counted.wordings
    names = _plural_names(wordings, value) if language == "en" else {}

    def value_of(wording: Wording) -> str:
        return names.get(wording.text.lower()) or value(*wording)

    documents: Counter[str] = Counter()
    as_name: Counter[str] = Counter()
    for wording, count in wordings.items():
        own = value_of(wording)
        documents[own] = documents.get(own, 0) + count
        if wording.has_names and wording.text[0].isupper():
            as_name[own] += count
    del documents[""]

    groups = (
        _spelling_groups(documents, as_name) if language == "en" else inflection_groups(documents, as_name, language)
    )
    aliases = {other: group[0] for group in groups for other in group[1:]}
    for other, usual in aliases.items():
        documents[usual] += documents.pop(other, 0)
    if language == "en":
        aliases |= short_names(wordings, value_of)
    aliases |= _acronyms(counted, lambda wording: _followed(value_of(wording), aliases), documents, language)
    spellings = {form: _followed(usual, aliases) for form, usual in (names | aliases).items()}
    return dict(sorted(spellings.items(), key=lambda entry: (-documents[entry[1]], entry)))


def _followed(value: str, aliases: Aliases) -> str:
    """The end of a chain such as "president obama", "obama", "barack obama"."""
    for _ in range(3):
        value = aliases.get(value, value)
    return value


def _plural_names(wordings: Counter[Wording], value: Callable[[str, bool], str]) -> Aliases:
    """For the wordings whose value hangs on their capitals, such as "Rails": what they are in this collection."""
    uses: defaultdict[str, dict[Wording, int]] = defaultdict(dict)
    for wording, count in wordings.items():
        uses[value(wording.text, False)][wording] = count
    decided = {}
    for plain, own in uses.items():
        for text in [text for text, has_names in own if has_names and value(text, True) != plain]:
            name, lower = value(text, True), text.lower()
            same = {each: count for each, count in own.items() if each.text.lower() == lower}
            as_name = sum(count for each, count in same.items() if each.has_names and value(*each) == name)
            small = sum(count for each, count in same.items() if value(each.text, True) != name)
            folded = {each: count for each, count in own.items() if each not in same and value(each.text, True) != name}
            is_phrase = " " in lower
            if as_name >= max(_MIN_DOCUMENTS, _NAME_MARGIN * sum(folded.values()), small / (1 if is_phrase else 4)):
                decided[lower] = name
            elif is_phrase and _NAME_MARGIN * (small + sum(folded.values())) > as_name:
                decided[lower] = plain
            elif min(small, sum(count for each, count in folded.items() if each.has_names)) >= as_name:
                decided[lower] = plain  # "Fellows" beside "Fellow" and "fellows"
    return decided


def _spelling_groups(documents: Counter[str], as_name: Counter[str]) -> Iterator[list[str]]:
    """English values that differ only in spaces, hyphens or a modifier's ending. The usual one is first."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for value, count in documents.most_common():
        if value.replace("-", " ") in usage().unrelated_pairs:
            continue
        *modifiers, head = value.split(" ")
        if modifiers and 2 * as_name[value] < count:
            value_key = normaliser_for("en").key(" ".join(modifiers)) + head
        else:
            value_key = value
        groups[value_key.translate(_JOINTS)].append(value)
    return (group for group in groups.values() if len(group) > 1)


def _acronyms(counted: Counted, value_of: Callable[[Wording], str], documents: Counter[str], language: str) -> Aliases:
    """The long form of each acronym that the collection defines one way."""
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (acronym, long_form), count in counted.definitions.items():
        meanings[acronym.removesuffix("s")][value_of(long_form)] += count
    uses: Counter[str] = Counter()
    for wording, count in counted.wordings.items():
        uses[wording.text.removesuffix("s")] += count
    written = {wording.text for wording in counted.wordings} | {acronym for acronym, _ in counted.definitions}
    key = normaliser_for(language).key
    aliases: Aliases = {}
    for acronym, long_forms in meanings.items():
        usual = max(long_forms, key=lambda form: (long_forms[form], documents[form], form))
        alike = [form for form in long_forms if key(form).replace(" ", "") == key(usual).replace(" ", "")]
        defined = sum(long_forms[form] for form in alike)
        if defined < max(_ONE_WAY * long_forms.total(), 1 if len(acronym) >= _SHORTEST_CLEAR_ACRONYM else 2):
            continue
        if max(documents[usual], defined) < max(_MIN_DOCUMENTS, _MIN_SPELT_OUT * uses[acronym]):
            continue
        if acronym.istitle() or acronym.islower() or plain_name(acronym) in usage().countries:
            continue
        if " " not in usual and english().zipf(usual) >= _COMMON_WORD_ZIPF:
            continue  # It is likelier the last word of a long form that was cut short.
        plurals = [text for text in (f"{acronym}s",) if text in written]
        aliases |= dict.fromkeys([acronym, *plurals, *(form for form in alike if form != usual)], usual)
        # "MAP" may stand for something, but "map" does not.
        lower = acronym.lower()
        if language == "en" and not english().is_common(lower) and not counted.wordings[Wording(lower.title(), True)]:
            aliases[lower] = usual
    return aliases
