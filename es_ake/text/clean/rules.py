"""Rules that cost plain prose next to nothing, because each runs only where its mark is found."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from es_ake.text.clean.edits import Edit

_LONGEST_MARK = 200
# Line breaks are too common to try them all, so only those this near the end count as marks.
_ENDING = 600


class Rule(NamedTuple):
    """The edits for one kind of text, and how to tell that a text may need them."""

    marks: dict[str, str]
    """For a character, the pattern that must follow it. A search for one character is the fastest there is."""
    edits: Callable[[str], Iterable[Edit]]


class Rules:
    """Rules in the order in which they apply."""

    def __init__(self, *rules: Rule) -> None:
        self._rules = rules
        self.signs = frozenset(sign for rule in rules for sign in rule.marks)
        self._searches = []
        for sign in sorted(self.signs):
            marks = {number: rule.marks[sign] for number, rule in enumerate(rules) if sign in rule.marks}
            self._searches.append((sign, _search_for(sign, *marks.values()), marks))

    def called_for(self, text: str) -> list[Rule]:
        """The rules whose marks the text has."""
        found: set[int] = set()
        # One search for each sign serves all of its rules, and nearly always ends there.
        for sign, search, marks in self._searches:
            if sign in text:
                start = len(text) - _ENDING if sign == "\n" else text.find(sign)
                end = text.rfind(sign) + _LONGEST_MARK
                if first := search.search(text, start, end):
                    start = first.start()
                    found.update(n for n, mark in marks.items() if _search_for(sign, mark).search(text, start, end))
        return [self._rules[number] for number in sorted(found)] if found else []


@cache
def _search_for(sign: str, *marks: str) -> re.Pattern[str]:
    return re.compile(f"{re.escape(sign)}(?:{'|'.join(marks)})")
