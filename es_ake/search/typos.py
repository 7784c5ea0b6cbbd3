"""The word that a mistyped one stands for.

It is taken from documents that a fuzzy query finds. A server's suggester would give stems, and would also give the
words of documents that a filtered alias hides.
"""

import re
from collections import Counter
from collections.abc import Iterable

from es_ake.search.excerpts import folded
from es_ake.search.terms import LETTER

SHORTEST_CORRECTED = 4
_SHORTEST_WITH_TWO_SLIPS = 6


def correction(word: str, texts: Iterable[str]) -> str | None:
    """The nearest word in some texts, and the commonest of those that are as near."""
    typed = folded(word)
    most = 2 if len(typed) >= _SHORTEST_WITH_TWO_SLIPS else 1
    counts = Counter(found for text in texts for found in re.findall(f"{LETTER}+", text.lower()))
    near = [
        (slips, -count, found)
        for found, count in counts.items()
        if abs(len(found) - len(typed)) <= most and len(set(typed) ^ set(other := folded(found))) <= 2 * most
        if 0 < (slips := _slips(typed, other)) <= most
    ]
    return min(near)[2] if near else None


def _slips(one: str, other: str) -> int:
    """How many letters were added, dropped, changed or swapped with the next."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        rows.append(row := [i])
        for j, wanted in enumerate(other, 1):
            row.append(min(row[-1] + 1, rows[-2][j] + 1, rows[-2][j - 1] + (letter != wanted)))
            if i > 1 and j > 1 and (letter, wanted) == (other[j - 2], one[i - 2]):
                row[-1] = min(row[-1], rows[-3][j - 2] + 1)
    return rows[-1][-1]
