"""A quick way to the value of a wording whose words each take their form alone, as those of most wordings do."""

from collections.abc import Iterable
from operator import add

from es_ake.text.languages.english.keys import word_key
from es_ake.text.languages.english.lexicon import english
from es_ake.text.languages.english.usage import usage
from es_ake.text.languages.english.word_forms import PREFIXED, written_form

_MAX_WORDS = 1 << 16
_LONGEST_ACRONYM = 5


class PlainValues:
    """Remembers the lower-case words that no rule acts on. `pairs` are what two neighbours must not spell."""

    def __init__(self, pairs: Iterable[str]) -> None:
        lexicon = english()
        self.pairs, self._countries, self._titles = frozenset(pairs), usage().countries, usage().titles
        self._special = lexicon.classes["function"].union(
            lexicon.classes["prefixes"],
            lexicon.classes["acronyms"],
            (word.lower() for word in lexicon.fixed_keys.keys() - lexicon.classes["invariant"]),
            (name.lower() for name in self._countries if len(name) == 2),
        )
        self._unchanging: set[str] = set()
        self._forms: dict[str, str] = {}

    def value(self, wording: str, has_names: bool) -> str | None:
        """None if the wording needs the full rules."""
        spaced = wording.lower().replace("-", " ")
        words = spaced.split(" ")
        if not self._unchanging.issuperset(words):
            if len(self._forms) > _MAX_WORDS:
                self._forms, self._unchanging = {}, set()
            last = words[-1]
            found = [self._forms.get(word) or self._learn(word) for word in words]
            # Only the head is folded, and capitals may make it a name or an acronym.
            words[-1] = found[-1]
            if found != words or not all(found) or (found[-1] != last and (has_names or wording[-2].isupper())):
                return None
        if spaced in self._countries or (len(words) > 2 and words[-3] in self._titles):
            return None
        if len(words) == 2:
            return None if words[0] + words[1] in self.pairs else " ".join(words)
        return " ".join(words) if self.pairs.isdisjoint(map(add, words, words[1:])) else None

    def _learn(self, word: str) -> str:
        if (form := self._forms.get(word)) is None:
            form = self._forms[word] = self.form(word)
            if form and form == word:
                self._unchanging.add(word)
        return form

    def form(self, word: str) -> str:
        """A lower-case word itself if it never changes, its singular if it is an ordinary plural, or nothing."""
        if len(word) < 2 or not word.isalpha() or not word.isascii() or word in self._special:
            return ""
        key = word_key(word)
        if key in self._special or (PREFIXED(key) and key not in english().rows):
            return ""
        if key == word:
            # "IRs" is not "irs".
            return "" if word[-1] == "s" and len(word) <= _LONGEST_ACRONYM else word
        is_plural = word[-1] == "s" and written_form(word.title(), key, True, False, False) == key
        return key if is_plural else ""
