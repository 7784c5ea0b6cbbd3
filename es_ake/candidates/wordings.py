"""The words of its text that give a phrase its value, and what the text shows about them."""

from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE, Phrases
from es_ake.candidates.table import stems_of
from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.batch import Batch, Tokens
from es_ake.text.characters import text_of
from es_ake.text.pos import BY_TAG, VERB
from es_ake.text.word_flags import CAPITALISED, FUNCTION, INFLECTED

_REACH = 12
"""How many tokens to each side of a mention are read to tell a sentence from a heading."""
_LONGEST_ENDING = 6
"""In bytes: by how much a case ending can make a word longer than its base form."""
_NEWLINE, _SPACE = map(ord, "\n ")


class Spans(NamedTuple):
    """Runs of tokens, one for each of some phrases."""

    starts: Array  # int32
    lengths: Array  # int32
    has_names: Array  # bool: whether the text shows that the run's capitals are those of names


def spelt(batch: Batch, starts: Array, lengths: Array) -> list[str]:
    """Runs of tokens as their texts spell them, with single spaces."""
    return text_of(_lines(batch.chars, batch.starts, batch.ends, starts, lengths)).split("\n")[:-1]


@kernel
def _lines(chars: Array, token_starts: Array, token_ends: Array, starts: Array, lengths: Array) -> Array:
    size = len(starts)
    for row in range(len(starts)):
        if lengths[row]:
            size += token_ends[starts[row] + lengths[row] - 1] - token_starts[starts[row]]
    lines, written = np.empty(size, np.uint32), 0
    for row in range(len(starts)):
        for token in range(starts[row], starts[row] + lengths[row]):
            if token > starts[row] and token_starts[token] > token_ends[token - 1]:
                lines[written] = _SPACE
                written += 1
            for position in range(token_starts[token], token_ends[token]):
                lines[written] = _SPACE if chars[position] == _NEWLINE else chars[position]
                written += 1
        lines[written] = _NEWLINE
        written += 1
    return lines[:written]


@kernel
def usual_spans(tokens: Tokens, phrases: Phrases, members: Array) -> Spans:
    """The usual spelling of each of these int32 phrases."""
    words, word_ids, records, mentions = tokens.words, tokens.word_ids, phrases.records, phrases.mentions
    starts, lengths = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    has_names = np.zeros(len(members), np.bool_)
    for row, member in enumerate(members):
        phrase = records[member]
        starts[row], lengths[row] = phrase.start, phrase.length if phrase.count else 0
        if phrase.count:
            has_names[row] = _has_names(words, word_ids, tokens.breaks, tokens.pos, mentions, records, member)
    return Spans(starts, lengths, has_names)


@kernel
def value_spans(tokens: Tokens, phrases: Phrases, members: Array) -> Spans:
    """The same, but a defined acronym has its long form."""
    words, word_ids, records = tokens.words, tokens.word_ids, phrases.records
    sources, is_acronym = members.copy(), are_defined(tokens, records, members)
    for row, member in enumerate(members):
        if is_acronym[row] and records[member].acronym_partner != NONE:
            sources[row] = records[member].acronym_partner
    starts, lengths, has_names = usual_spans(tokens, phrases, sources)
    for row, member in enumerate(members):
        phrase = records[member]
        if is_acronym[row] and phrase.acronym_partner == NONE:
            starts[row], lengths[row] = phrase.value_start, phrase.value_length
        elif phrase.count and phrase.acronym_partner != NONE:
            # An acronym with a plural, as "SVMs" is, stands for no name.
            acronym = records[member if is_acronym[row] else phrase.acronym_partner]
            has_names[row] &= not words[word_ids[acronym.start]].flags & INFLECTED
    return Spans(starts, lengths, has_names)


@kernel
def are_defined(tokens: Tokens, records: Array, members: Array) -> Array:
    """bool: which of these phrases are acronyms that their text defines."""
    words, word_ids, defined = tokens.words, tokens.word_ids, np.zeros(len(members), np.bool_)
    for row, member in enumerate(members):
        phrase, hashed = records[member], HASH_BASE
        if phrase.count and phrase.length == 1 and phrase.value_start != phrase.start:
            for token in range(phrase.value_start, phrase.value_start + phrase.value_length):
                hashed = hashed * words[word_ids[token]].key_shift + words[word_ids[token]].key_hash
            defined[row] = hashed != phrase.hash
    return defined


@inlined
def _has_names(
    words: Array, word_ids: Array, breaks: Array, pos: Array, mentions: Array, records: Array, member: int
) -> bool:
    """Whether a sentence has the usual spelling with a capital that its place does not call for.

    A phrase that the text also has in the singular or in small letters is a term, though it has capitals.
    """
    phrase, capitals = records[member], 0
    for offset in range(min(phrase.length, 30)):
        capitals |= (words[word_ids[phrase.start + offset]].flags & CAPITALISED != 0) << offset
    ending = words[word_ids[phrase.start + phrase.length - 1]].flags & (CAPITALISED | INFLECTED)
    number, found = phrase.first_mention if capitals else NONE, False
    while number != NONE:
        mention = mentions[number]
        last = words[word_ids[mention.start + mention.length - 1]]
        if mention.length > 1 and ending == CAPITALISED | INFLECTED and last.flags & ending != ending:
            return False
        if not found and mention.length == phrase.length and (capitals > 1 or not breaks[mention.start]):
            found = True
            for offset in range(mention.length):
                found &= word_ids[mention.start + offset] == word_ids[phrase.start + offset]
            found = found and _is_in_prose(words, word_ids, breaks, pos, mention.start)
        number = mention.next
    return found


@inlined
def _is_in_prose(words: Array, word_ids: Array, breaks: Array, pos: Array, at: int) -> bool:
    """Whether a token's sentence is neither a heading in capitals nor a list of terms."""
    first, has_content, has_grammar = at, False, False
    while not breaks[first] and first > at - _REACH:
        first -= 1
    for token in range(first, min(at + _REACH, len(word_ids))):
        if token > at and breaks[token]:
            break
        word = words[word_ids[token]]
        if not word.flags & CAPITALISED:
            has_content |= word.pos == BY_TAG or pos[token] == VERB
            has_grammar |= word.flags & FUNCTION != 0 or pos[token] == VERB
    return has_content and has_grammar


def with_base_forms(batch: Batch, phrases: Phrases, members: Array, spans: Spans) -> Spans:
    """For a language with cases: each phrase's shortest form that opens a sentence of its text, if one does."""
    records = phrases.records
    lengths = np.where(records["count"] > 0, records["length"], 0).astype(np.int32)
    stems = stems_of(batch.tokens, records["start"].copy(), lengths)
    _take_base_forms(batch.tokens, phrases, stems, members, spans)
    return spans


@kernel
def _take_base_forms(tokens: Tokens, phrases: Phrases, stems: Array, members: Array, spans: Spans) -> None:
    words, word_ids, breaks = tokens.words, tokens.word_ids, tokens.breaks
    bounds, records, mentions, _ = phrases
    for row, member in enumerate(members):
        text, start, length = np.searchsorted(bounds, member, "right") - 1, spans.starts[row], spans.lengths[row]
        if not length or text + 1 >= len(bounds):
            continue
        size = least = _key_bytes(words, word_ids, start, length)
        for other in range(bounds[text], bounds[text + 1]):
            number = records[other].first_mention if stems[other] == stems[member] else NONE
            while number != NONE:
                mention = mentions[number]
                other_size = _key_bytes(words, word_ids, mention.start, mention.length)
                is_near = mention.length == length and size - _LONGEST_ENDING * length <= other_size <= least
                if is_near and breaks[mention.start]:
                    spans.starts[row], least = mention.start, other_size - 1
                number = mention.next


@inlined
def _key_bytes(words: Array, word_ids: Array, start: int, length: int) -> int:
    size = 0
    for token in range(start, start + length):
        size += words[word_ids[token]].key_end - words[word_ids[token]].key_start
    return size
