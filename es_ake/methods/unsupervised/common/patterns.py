"""Part-of-speech patterns: regular expressions over a letter for each token."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases, find_phrases
from es_ake.candidates.table import Candidates
from es_ake.errors import RefusedError
from es_ake.numeric.jit import Array, kernel
from es_ake.text.batch import Batch, Tokens
from es_ake.text.languages.lexicon import ROMANCE
from es_ake.text.pos import ADJECTIVE, CLOSES, CONTINUES, NAME, NOUN, OPENS, PARTICIPLE, POS_NAMES, STANDS_ALONE
from es_ake.text.tokeniser import SENTENCE

_POS_LETTERS = {
    "noun": "N", "name": "N", "gerund": "G", "adjective": "J", "participle": "P", "number": "D", "adverb": "R",
    "verb": "V", "possessive": "S", "of": "I", "preposition": "I", "and": "C", "the": "T", "a": "T",
}  # fmt: skip
LETTERS = np.array([ord(_POS_LETTERS.get(name, "O")) for name in POS_NAMES], np.uint8)
"""By part of speech."""
NAMED_PATTERNS = {
    "paper": "[JP]*[NG]+([IC]+[JP]*[NG]+)*|[JP]",
    "no-gerunds": "[JP]*N+([IC]+[JP]*N+)*|[JP]",
    "noun-phrases": "[JPNG]*[NG](S[NG]+)?",
    "whole": "<[JPNG]*[NG](S[NG]+)?>",
}

_NOUN, _OTHER = b"NO"
_MAX_TRAILING_ADJECTIVES = 2
_PART_FACTOR = 0.001


class Pattern(NamedTuple):
    """What the part-of-speech filter asks of a phrase."""

    expression: re.Pattern[bytes]
    is_whole: bool
    """Whether a phrase that is only ever part of a longer noun phrase comes last."""


def compile_pattern(pattern: str) -> Pattern:
    """One of NAMED_PATTERNS, or a user's own. Angle brackets around it put whole noun phrases first."""
    spelt = "".join(NAMED_PATTERNS.get(pattern.lower(), pattern).split())
    is_whole = spelt.startswith("<") and spelt.endswith(">")
    expression = spelt[1:-1] if is_whole else spelt
    alphabet = "".join(sorted(set(LETTERS.tobytes().decode())))
    advice = f"Use {', '.join(NAMED_PATTERNS)}, or a regular expression over the letters {alphabet}."
    if not re.fullmatch(rf"[{alphabet}\d\[\]()|?*+.,:^${{}}]+", expression):
        raise RefusedError(f"There is no pattern '{pattern}'. {advice}")
    try:
        return Pattern(re.compile(expression.encode()), is_whole)
    except (re.error, OverflowError) as error:
        raise RefusedError(f"The pattern '{pattern}' is malformed: {error}. {advice}") from error


def fitting(shortlist: Candidates, pattern: Pattern) -> Array:
    """A factor for each row: 0 unless it fits as most of its mentions are tagged, and tiny for a mere part.

    Parts come last and are not dropped, because a title or a short text has few whole phrases.
    """
    phrases, members, letters = shortlist.phrases, shortlist.members, token_letters(shortlist.batch)
    starts, ends = _usual_mentions(letters, phrases, members)
    text, fullmatch = letters.tobytes(), pattern.expression.fullmatch
    spans = zip(starts.tolist(), ends.tolist(), strict=True)
    fits = np.array([fullmatch(text[start:end]) is not None for start, end in spans], np.float64)
    if pattern.is_whole:
        fits[~_is_ever_whole(shortlist.batch.tokens, phrases, members)] *= _PART_FACTOR
    return fits


@kernel
def _is_ever_whole(tokens: Tokens, phrases: Phrases, members: Array) -> Array:
    pos, phrase_flags, breaks = tokens.pos, tokens.phrase_flags, tokens.breaks
    is_whole = np.zeros(len(members), np.bool_)
    for row in range(len(members)):
        number = phrases.records[members[row]].first_mention
        while number != NONE and not is_whole[row]:
            mention = phrases.mentions[number]
            start, end, number = mention.start, mention.start + mention.length, mention.next
            is_modified = (
                not breaks[start] and phrase_flags[start - 1] & OPENS and pos[start - 1] in (NOUN, NAME, ADJECTIVE)
            )
            goes_on = end < len(pos) and not breaks[end] and phrase_flags[end] & CONTINUES and pos[end] <= NAME
            can_open = phrase_flags[start] & (OPENS if mention.length > 1 else STANDS_ALONE)
            is_whole[row] = can_open != 0 and not is_modified and not goes_on
    return is_whole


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


def token_letters(batch: Batch) -> Array:
    """Each token's letter. Where adjectives follow their noun they are N, so that one pattern serves any language."""
    pos = batch.tokens.pos
    letters: Array = LETTERS[pos]
    if batch.language.code in ROMANCE:
        may_follow = np.isin(pos[1:], (ADJECTIVE, PARTICIPLE)) & (batch.tokens.breaks[1:] == 0)
        for _ in range(_MAX_TRAILING_ADJECTIVES):
            letters[1:][may_follow & (letters[:-1] == _NOUN)] = _NOUN
    return letters


def content_letters(batch: Batch) -> Array:
    """Each token's letter, with O for boilerplate, noise and whatever else is in no phrase."""
    return np.where(batch.tokens.phrase_flags & CONTINUES, token_letters(batch), np.uint8(_OTHER))


def chunk(tokens: Tokens, letters: Array, pattern: re.Pattern[bytes], longest: int) -> Phrases:
    """The phrases that a pattern finds from left to right, but for those of more than `longest` tokens."""
    places = np.arange(len(letters)) + np.cumsum(tokens.breaks != 0)
    spaced = np.full(2 * len(letters), _OTHER, np.uint8)
    spaced[places] = letters
    found = pattern.finditer(spaced[: places[-1] + 1 if len(places) else 0].tobytes())
    spans = np.fromiter(chain.from_iterable(map(re.Match.span, found)), np.int64)
    phrase_flags, breaks = _mark_chunks(tokens, places.searchsorted(spans))
    return find_phrases(tokens._replace(phrase_flags=phrase_flags, breaks=breaks), longest)


@kernel
def _mark_chunks(tokens: Tokens, spans: Array) -> tuple[Array, Array]:
    phrase_flags, breaks = np.zeros(len(tokens.phrase_flags), np.uint8), tokens.breaks.copy()
    for number in range(0, len(spans), 2):
        start, last = spans[number], spans[number + 1] - 1
        for token in range(start, last + 1):
            phrase_flags[token] = CONTINUES
        phrase_flags[start] |= OPENS | tokens.phrase_flags[start] & STANDS_ALONE * (start == last)
        phrase_flags[last] |= CLOSES
        if number and spans[number - 1] == start and not breaks[start]:
            breaks[start] = SENTENCE
    return phrase_flags, breaks
