"""Candidate phrases: every run of tokens that their phrase flags allow, grouped by key."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Tokens
from es_ake.text.pos import BRACKET, CLOSES, COMMA, CONNECTS, CONTINUES, NUMERAL, OPENS, STANDS_ALONE, STOP
from es_ake.text.tokeniser import PARAGRAPH
from es_ake.text.word_flags import ALL_CAPITALS, FUNCTION, INNER_CAPITALS

PHRASE = np.dtype(
    [
        ("hash", np.uint64),  # of its key, as `key_hashes` gives it
        ("count", np.int32),
        ("first_mention", np.int32),
        ("last_mention", np.int32),
        ("start", np.int32),  # the tokens of a mention in its usual spelling
        ("length", np.int32),
        ("value_start", np.int32),  # the tokens that give its value: for a defined acronym, the long form's
        ("value_length", np.int32),
        ("acronym_partner", np.int32),  # the phrase that is its acronym or long form, or NONE
    ]
)
MENTION = np.dtype(
    [("phrase", np.int32), ("start", np.int32), ("length", np.int32), ("next", np.int32)]  # next of the same phrase
)
NONE = -1

_LONGEST_ACRONYM = 8
_SPACE = ord(" ")
_TO_LOWER = 0x20


class Phrases(NamedTuple):
    """The distinct phrases of each text of a batch, in order of first mention."""

    bounds: Array  # int64 (texts + 1): text n has the phrases from bounds[n] up to bounds[n + 1]
    records: Array  # PHRASE
    mentions: Array  # MENTION: by start, then by length
    mentions_at: Array  # int32 (tokens + 1): those that start at token t are from mentions_at[t] up to the next


class Dictionary(NamedTuple):
    """The phrases to look for, as a table for `find_slot`."""

    prefixes: Array  # uint64: the hashes of the phrases, and of what they start with
    is_whole: Array  # bool: which slots hold a whole phrase


_ANY = Dictionary(np.zeros(0, np.uint64), np.zeros(0, np.bool_))


def find_phrases(tokens: Tokens, longest: int, only: Dictionary = _ANY) -> Phrases:
    """The phrases of up to `longest` tokens, with acronyms linked. For other candidates, pass other `phrase_flags`.

    Only a phrase of a dictionary can say a word twice running, as "Bora Bora" does.
    """
    phrases = scan(tokens, tokens.phrase_flags, longest, only)
    _link_acronyms(tokens, phrases)
    return phrases


@kernel
def scan(tokens: Tokens, phrase_flags: Array, longest: int, only: Dictionary) -> Phrases:
    """The runs of tokens that these uint8 (tokens) flags allow. An empty dictionary stands for every run."""
    words, _, _, _, word_ids, breaks, pos, _ = tokens
    prefixes, is_whole = only
    mentions, hashes = np.empty(longest * len(phrase_flags), MENTION), np.empty(longest * len(phrase_flags), np.uint64)
    mentions_at, count = np.empty(len(phrase_flags) + 1, np.int32), 0
    for start in range(len(phrase_flags)):
        mentions_at[start] = count
        if not phrase_flags[start] & OPENS:
            continue
        hashed = HASH_BASE
        for token in range(start, min(start + longest, len(phrase_flags))):
            use, word = phrase_flags[token], words[word_ids[token]]
            if token > start:
                stutters = word_ids[token] == word_ids[token - 1] and not len(prefixes)
                if breaks[token] or not use & (CONTINUES | CONNECTS) or stutters:
                    break
                follows_connector = not phrase_flags[token - 1] & CONTINUES
                if follows_connector and (not use & CONTINUES or pos[token] == NUMERAL):
                    break
            hashed = hashed * word.key_shift + word.key_hash
            if len(prefixes):
                slot = find_slot(prefixes, hashed)
                if not prefixes[slot]:
                    break
                if not is_whole[slot]:
                    continue
            if use & (CLOSES if token > start else STANDS_ALONE):
                mention = mentions[count]
                mention.start, mention.length, mention.next = start, token - start + 1, NONE
                hashes[count] = hashed
                count += 1
    mentions_at[len(phrase_flags)] = count
    bounds, records = _group(tokens, mentions[:count], hashes, mentions_at)
    return Phrases(bounds, records, mentions[:count], mentions_at)


@kernel
def _group(tokens: Tokens, mentions: Array, hashes: Array, mentions_at: Array) -> tuple[Array, Array]:
    word_ids, breaks, token_bounds = tokens.word_ids, tokens.breaks, tokens.bounds
    records, votes = np.empty(len(mentions), PHRASE), np.empty(len(mentions), np.int32)
    bounds, count = np.zeros(len(token_bounds), np.int64), 0
    for text in range(len(token_bounds) - 1):
        begin, end = mentions_at[token_bounds[text]], mentions_at[token_bounds[text + 1]]
        slots = empty_slots(end - begin)
        slot_phrases = np.empty(len(slots), np.int32)
        for number in range(begin, end):
            mention, slot = mentions[number], find_slot(slots, hashes[number])
            if not slots[slot]:
                slots[slot], slot_phrases[slot], votes[count] = hashes[number], count, 0
                phrase = records[count]
                phrase.hash, phrase.count = hashes[number], 0
                phrase.first_mention, phrase.acronym_partner = number, NONE
                phrase.start = phrase.value_start = mention.start
                phrase.length = phrase.value_length = mention.length
                count += 1
            mention.phrase = slot_phrases[slot]
            phrase = records[mention.phrase]
            if phrase.count:
                mentions[phrase.last_mention].next = number
                # Boyer and Moore's vote finds the spelling of the majority, if there is one, in one pass.
                # A mention that opens a sentence has no say, since its capital is not the phrase's.
                is_same = mention.length == phrase.length
                for offset in range(mention.length if is_same else 0):
                    is_same &= word_ids[mention.start + offset] == word_ids[phrase.start + offset]
                votes[mention.phrase] += 0 if breaks[mention.start] else 1 if is_same else -1
                if votes[mention.phrase] < 0:
                    phrase.start, phrase.length, votes[mention.phrase] = mention.start, mention.length, 0
            phrase.count += 1
            phrase.last_mention = number
        bounds[text + 1] = count
    return bounds, records[:count]


@inlined
def phrase_at(mentions: Array, mentions_at: Array, start: int, length: int) -> int:
    """The phrase that these tokens are a mention of, or NONE."""
    for number in range(mentions_at[start], mentions_at[start + 1]):
        if mentions[number].length == length:
            return int(mentions[number].phrase)
    return NONE


@kernel
def _link_acronyms(tokens: Tokens, phrases: Phrases) -> None:
    """Find definitions: "support vector machine (SVM)" and "SVM (support vector machine)"."""
    words, key_bytes, _, _, word_ids, breaks, pos, _ = tokens
    _, records, mentions, mentions_at = phrases
    for bracket in range(1, len(pos) - 2):
        if pos[bracket] != BRACKET or breaks[bracket] == PARAGRAPH or breaks[bracket + 1]:
            continue
        close, last = bracket + 1, min(len(pos) - 1, bracket + _LONGEST_ACRONYM)
        while close < last and not breaks[close] and not COMMA <= pos[close] <= STOP:
            close += 1
        acronym, end = (bracket + 1, bracket) if close == bracket + 2 else (bracket - 1, close)
        if breaks[close] or not COMMA <= pos[close] <= STOP:
            continue
        if not words[word_ids[acronym]].flags & (ALL_CAPITALS | INNER_CAPITALS):
            continue
        short = phrase_at(mentions, mentions_at, acronym, 1)
        start = _long_form_start(words, key_bytes, word_ids, breaks, pos, acronym, end)
        if short == NONE or start == NONE or (end == close and start != bracket + 1):
            continue
        long = phrase_at(mentions, mentions_at, start, end - start)
        if long != short and records[short].acronym_partner == NONE:
            records[short].value_start, records[short].value_length = start, end - start
            records[short].acronym_partner = long
            if long != NONE:
                records[long].acronym_partner = short


@inlined
def _long_form_start(
    words: Array, key_bytes: Array, word_ids: Array, breaks: Array, pos: Array, acronym: int, end: int
) -> int:
    """Match an acronym's letters backwards through the words before `end`, as Schwartz and Hearst (2003) do."""
    short = words[word_ids[acronym]]
    letter, letters = short.key_end - 1, short.key_end - short.key_start
    if not 2 <= letters <= _LONGEST_ACRONYM:
        return NONE
    for token in range(end - 1, max(end - letters - 3, -1), -1):
        word = words[word_ids[token]]
        if COMMA <= pos[token] <= STOP or word.key_hash == short.key_hash:
            break
        for position in range(word.key_end - 1, word.key_start - 1, -1):
            letter -= key_bytes[letter] == _SPACE
            if key_bytes[position] | _TO_LOWER != key_bytes[letter] | _TO_LOWER:
                continue
            if letter > short.key_start:
                letter -= 1
            elif position == word.key_start and not word.flags & FUNCTION:
                return token
        if breaks[token]:
            break
    return NONE
