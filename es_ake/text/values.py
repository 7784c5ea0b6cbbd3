"""The value of a wording: as the user named it, else as the collection spells it, else as its language has it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from es_ake.text.languages import normaliser_for
from es_ake.text.languages.english.usage import usage

_REMEMBERED = 1 << 16


class Valuer:
    """Gives values to the phrases of one language.

    `spellings` are a profile's for that language, `synonyms` the curation setting, and `tags` a tag model's.
    """

    def __init__(
        self,
        language: str,
        spellings: Mapping[str, str] | None = None,
        synonyms: Mapping[str, Sequence[str]] | None = None,
        tags: Iterable[str] = (),
    ) -> None:
        self._normaliser, self._spellings = normaliser_for(language), spellings or {}
        self._language, key = language, self._normaliser.key
        # A tag has one value whether it is mentioned or implied.
        self._tags = {key(tag): tag for tag in reversed(list(tags))}
        self._named = named = [
            (phrase, name) for name, others in (synonyms or {}).items() for phrase in (name, *others)
        ]
        self._names = {key(self._uncurated(phrase, False)): name for phrase, name in named}
        self._names |= {key(phrase): name for phrase, name in named}
        self._remembered: tuple[dict[str, str], dict[str, str]] = ({}, {})
        """Values by wording, without names and with them."""

    def values(self, wordings: Sequence[str], has_names: Sequence[bool]) -> list[str]:
        """The value of each wording. This is how extraction asks, since most wordings come again."""
        if sum(map(len, self._remembered)) > _REMEMBERED:
            self._remembered = ({}, {})
        remembered, value = self._remembered, self.value if self._names or self._tags else self._uncurated
        return [
            remembered[named].get(wording) or remembered[named].setdefault(wording, value(wording, named))
            for wording, named in zip(wordings, has_names, strict=True)
        ]

    def exceptions(self) -> Iterator[str]:
        """Phrases with all the keys whose value may differ from what the language gives them."""
        yield from (alias for alias, _ in self.aliases())
        yield from self._names
        yield from self._tags.values()

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Other names for values, each with its value: curated ones, the collection's and those of countries."""
        yield from self._named
        yield from self._spellings.items()
        yield from usage().countries.items() if self._language == "en" else ()

    def value(self, wording: str, has_names: bool = False) -> str:
        """The value of a wording. With `has_names`, its text shows that its capitals are those of names."""
        key = self._normaliser.key
        if self._tags and (tag := self._tags.get(key(wording))):
            wording, has_names = tag, False
        value = self._uncurated(wording, has_names)
        return self._names.get(key(wording)) or self._names.get(key(value), value) if self._names else value

    def _uncurated(self, wording: str, has_names: bool) -> str:
        spellings = self._spellings
        if wording in spellings:
            return spellings[wording]
        if (lower := wording.lower()) in spellings and not wording.isupper():
            return spellings[lower]
        value = self._normaliser.value(wording, has_names)
        return spellings.get(value, value)
