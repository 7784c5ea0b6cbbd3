"""Part-of-speech patterns: regular expressions over a letter for each token."""

import re
from itertools import chain

import numpy as np

from es_ake.errors import RefusedError
from es_ake.kernels import Array, kernel
from es_ake.methods.base import Shortlist
from es_ake.text.batch import Tokens
from es_ake.text.phrases import NONE, Phrases, find_phrases
from es_ake.text.roles import CLOSES, CONTINUES, OPENS, ROLE_NAMES, STANDS_ALONE
from es_ake.text.tokeniser import SENTENCE

_ROLE_LETTERS = {
    "noun": "N", "name": "N", "gerund": "G", "adjective": "J", "participle": "P", "number": "D", "adverb": "R",
    "verb": "V", "possessive": "S", "of": "I", "preposition": "I", "and": "C", "the": "T", "a": "T",
}  # fmt: skip
LETTERS = np.array([ord(_ROLE_LETTERS.get(name, "O")) for name in ROLE_NAMES], np.uint8)
"""By role."""
NAMED_PATTERNS = {
    "paper": "[JP]*[NG]+([IC]+[JP]*[NG]+)*|[JP]",
    "no-gerunds": "[JP]*N+([IC]+[JP]*N+)*|[JP]",
    "noun-phrases": "[JPNG]*[NG](S[NG]+)?",
}

_OTHER = ord("O")


def compile_pattern(pattern: str) -> re.Pattern[bytes]:
    """One of NAMED_PATTERNS, or a user's own."""
    expression = NAMED_PATTERNS.get(pattern, pattern)
    alphabet = sorted(set(LETTERS.tobytes().decode()))
    advice = f"Use {', '.join(NAMED_PATTERNS)}, or a regular expression over the letters {''.join(alphabet)}."
    if not re.fullmatch(rf"[{''.join(alphabet)}\d\[\]()|?*+.,:^${{}}]+", expression):
        raise RefusedError(f"There is no pattern '{pattern}'. {advice}")
    try:
        return re.compile(expression.encode())
    except (re.error, OverflowError) as error:
        raise RefusedError(f"The pattern '{pattern}' is malformed: {error}. {advice}") from error


def fitting(shortlist: Shortlist, pattern: re.Pattern[bytes]) -> Array:
    """Which rows fit a pattern, as most of their mentions are tagged."""
    letters = LETTERS[shortlist.batch.tokens.roles]
    starts, ends = _usual_mentions(letters, shortlist.phrases, shortlist.members)
    text, fullmatch = letters.tobytes(), pattern.fullmatch
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    return np.array([fullmatch(text[start:end]) is not None for start, end in spans], np.bool_)


@kernel
def _usual_mentions(letters: Array, phrases: Phrases, members: Array) -> tuple[Array, Array]:
    """Boyer and Moore's vote among each phrase's mentions, by their letters."""
    starts, ends = np.zeros(len(members), np.int64), np.zeros(len(members), np.int64)
    for row in range(len(members)):
        number, votes = phrases.records[members[row]].first_mention, 0
        while number != NONE:
            mention = phrases.mentions[number]
            is_same = mention.length == ends[row] - starts[row]
            for offset in range(mention.length if is_same else 0):
                is_same &= letters[mention.start + offset] == letters[starts[row] + offset]
            votes += 1 if is_same else -1
            if votes < 0:
                starts[row], ends[row], votes = mention.start, mention.start + mention.length, 1
            number = mention.next
    return starts, ends


def content_letters(tokens: Tokens) -> Array:
    """Each token's letter, with O for boilerplate, noise and whatever else is in no phrase."""
    return np.where(tokens.uses & CONTINUES, LETTERS[tokens.roles], np.uint8(_OTHER))


def chunk(tokens: Tokens, letters: Array, pattern: re.Pattern[bytes], longest: int) -> Phrases:
    """The phrases that a pattern finds from left to right, but for those of more than `longest` tokens."""
    places = np.arange(len(letters)) + np.cumsum(tokens.breaks != 0)
    spaced = np.full(2 * len(letters), _OTHER, np.uint8)
    spaced[places] = letters
    found = pattern.finditer(spaced[: places[-1] + 1 if len(places) else 0].tobytes())
    spans = np.fromiter(chain.from_iterable(map(re.Match.span, found)), np.int64)
    uses, breaks = _mark_chunks(tokens, places.searchsorted(spans))
    return find_phrases(tokens._replace(uses=uses, breaks=breaks), longest)


@kernel
def _mark_chunks(tokens: Tokens, spans: Array) -> tuple[Array, Array]:
    uses, breaks = np.zeros(len(tokens.uses), np.uint8), tokens.breaks.copy()
    for number in range(0, len(spans), 2):
        start, last = spans[number], spans[number + 1] - 1
        for token in range(start, last + 1):
            uses[token] = CONTINUES
        uses[start] |= OPENS | tokens.uses[start] & STANDS_ALONE * (start == last)
        uses[last] |= CLOSES
        if number and spans[number - 1] == start and not breaks[start]:
            breaks[start] = SENTENCE
    return uses, breaks
