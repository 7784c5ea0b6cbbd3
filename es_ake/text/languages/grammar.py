"""Each token's part of speech and phrase flags, from its word's class and its neighbours, with no tagger."""

import numpy as np

from es_ake.numeric.hashing import HASH_BASE, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text import pos
from es_ake.text import word_flags as wf
from es_ake.text.languages import word_classes as wc
from es_ake.text.pos import ANYWHERE, BY_TAG, CLOSES, CONNECTS, CONTINUES, OPENS, STANDS_ALONE
from es_ake.text.tokeniser import SENTENCE
from es_ake.text.words import is_foreign_sentence

PLAIN, NOUN_FIRST, NOUN_LAST, ANY_ORDER = range(4)
"""How phrases are built: by no rule, as "langue naturelle", as "natürliche Sprache", or from any content words."""

_LONGEST_PARTICLE = 3


@kernel
def assign_pos(words: Array, word_ids: Array, breaks: Array, order: int) -> tuple[Array, Array]:
    """Those columns of Tokens give `pos` and `phrase_flags`. English sentences get none, and German gains breaks."""
    parts, phrase_flags = np.empty(len(word_ids), np.uint8), np.zeros(len(word_ids), np.uint8)
    start = 0
    while start < len(word_ids):
        end, foreign, native, lower_case, capitalised, capitals = start, 0, 0, 0, 0, 0
        while end < len(word_ids) and (end == start or not breaks[end]):
            word = words[word_ids[end]]
            foreign += word.flags & wf.FOREIGN != 0
            native += word.flags & (wf.FUNCTION | wf.FOREIGN) == wf.FUNCTION and word.key_end - word.key_start > 1
            lower_case += word.pos == BY_TAG and not word.flags & wf.UPPER_INITIAL
            capitalised += word.flags & wf.UPPER_INITIAL != 0 and end > start
            capitals += word.flags & wf.ALL_CAPITALS != 0
            end += 1
        is_foreign = is_foreign_sentence(foreign, native)
        is_shouted = capitals > 2 and not lower_case

        previous, previous_class, follows_noun = pos.STOP, 0, False
        for token in range(start, end):
            word, after = words[word_ids[token]], words[word_ids[min(token + 1, end - 1)]]
            part, flags, word_class = int(word.pos), word.flags, word.word_class
            following, following_class = (int(after.pos), after.word_class) if token + 1 < end else (pos.STOP, 0)
            has_capital, next_has_capital = flags & wf.UPPER_INITIAL != 0, after.flags & wf.UPPER_INITIAL != 0
            stands_out = has_capital and token > start and not is_shouted
            if flags & (wf.FUNCTION | wf.ALL_CAPITALS) == wf.FUNCTION | wf.ALL_CAPITALS and not is_shouted:
                # "EU" is no pronoun, and the "A" of "vitamina A" no preposition.
                part = (
                    pos.NAME
                    if not flags & wf.ONE_LETTER or (previous <= pos.NAME and (lower_case or part == pos.OTHER))
                    else part
                )
            elif part == pos.PREPOSITION and order == NOUN_FIRST and flags & wf.CONNECTOR and previous == pos.NOUN:
                # With no article, it makes a compound as "de" does: "pompe à chaleur".
                part = pos.OF if following_class in (wc.NOUN, wc.MOSTLY_NOUN) and not next_has_capital else part
            elif part == BY_TAG and order == NOUN_FIRST:
                is_name = stands_out and lower_case > 0
                part = _noun_first_pos(
                    word_class, is_name, follows_noun, previous, previous_class, following, following_class
                )
            elif part == BY_TAG and order == NOUN_LAST:
                is_modifier = following == BY_TAG and (following_class < wc.MOSTLY_VERB or next_has_capital)
                is_no_noun = not has_capital and capitalised > 0 and flags & (wf.HAS_DIGIT | wf.INNER_CAPITALS) == 0
                part = _noun_last_pos(word_class, has_capital and not is_shouted, stands_out, is_no_noun, is_modifier)
                if previous <= pos.NAME and (part == pos.ADJECTIVE or part == previous == pos.NOUN):
                    breaks[token] = SENTENCE  # weil Familien | Geld sparen
            elif part == pos.OTHER and order == NOUN_FIRST and previous == pos.NAME and stands_out and lower_case:
                part = pos.NAME if word.key_end - word.key_start > _LONGEST_PARTICLE else part  # Rio Grande
            elif part == BY_TAG:
                if previous_class == wc.SUBJECT and word_class in (wc.MOSTLY_VERB, wc.VERBAL_NOUN):
                    word_class = wc.VERB
                part = _plain_pos(word_class)
            if not is_foreign:
                phrase_flags[token] = _phrase_flags(part, flags, word_class, order, follows_noun)
            follows_noun = part <= pos.NAME or (
                follows_noun and (part <= pos.ADVERB or (part == pos.AND and previous >= pos.ADJECTIVE))
            )
            previous, previous_class = part, word_class
            # Like a gerund, an adjective that follows its noun can end a phrase, which is not whole without it.
            ends_phrase = (
                order == NOUN_FIRST and pos.ADJECTIVE <= part <= pos.PARTICIPLE and phrase_flags[token] & CLOSES
            )
            parts[token] = pos.GERUND if ends_phrase else part
        start = end
    return parts, phrase_flags


@kernel
def bind_compounds(words: Array, word_ids: Array, breaks: Array, phrase_flags: Array, compounds: Array) -> None:
    """Let no phrase start or end within a listed compound, such as "base de datos". `compounds` is their table."""
    for link in range(1, len(phrase_flags) - 1):
        is_link = phrase_flags[link] & CONNECTS and phrase_flags[link - 1] and phrase_flags[link + 1]
        if not is_link or breaks[link] or breaks[link + 1]:
            continue
        hashed = HASH_BASE
        for token in range(link - 1, link + 2):
            hashed = hashed * words[word_ids[token]].key_shift + words[word_ids[token]].key_hash
        if compounds[find_slot(compounds, hashed)]:
            phrase_flags[link - 1] &= ~(CLOSES | STANDS_ALONE)
            phrase_flags[link + 1] &= ~(OPENS | STANDS_ALONE)


@inlined
def _plain_pos(word_class: int) -> int:
    if word_class == wc.NAME:
        return pos.NAME
    if word_class == wc.VERBAL_NOUN:
        return pos.GERUND
    if word_class == wc.ADJECTIVE:
        return pos.ADJECTIVE
    if word_class == wc.PARTICIPLE:
        return pos.PARTICIPLE
    if word_class == wc.ADVERB:
        return pos.ADVERB
    return pos.VERB if wc.MOSTLY_VERB <= word_class <= wc.VERB else pos.NOUN


@inlined
def _noun_first_pos(
    word_class: int,
    is_name: bool,
    follows_noun: bool,
    previous: int,
    previous_class: int,
    following: int,
    following_class: int,
) -> int:
    noun_is_due = previous in (pos.THE, pos.A, pos.OF, pos.PREPOSITION, pos.NUMERAL)
    if is_name:
        return pos.ADJECTIVE if wc.ADJECTIVE <= word_class <= wc.PARTICIPLE and previous <= pos.PARTICIPLE else pos.NAME
    if word_class == wc.ADJECTIVE:
        precedes_noun = following == BY_TAG and following_class in (wc.NOUN, wc.MOSTLY_NOUN)
        is_predicate = previous == pos.ADVERB or (previous_class == wc.FUNCTION and previous in (pos.VERB, pos.OTHER))
        return pos.ADJECTIVE if follows_noun or precedes_noun or is_predicate else pos.NOUN
    if word_class == wc.PARTICIPLE:
        is_modifier = (previous <= pos.ADVERB or previous == pos.AND) and not pos.THE <= following <= pos.A
        return pos.NOUN if noun_is_due else pos.PARTICIPLE if is_modifier else pos.VERB
    if word_class == wc.UNKNOWN and previous in (pos.OTHER, pos.NOUN) and pos.THE <= following <= pos.A:
        return pos.VERB
    if wc.MOSTLY_NOUN <= word_class <= wc.MOSTLY_VERB:
        if noun_is_due:
            return (
                pos.NOUN
                if word_class == wc.MOSTLY_NOUN or previous in (pos.THE, pos.A) or not pos.THE <= following <= pos.A
                else pos.VERB
            )
        if previous_class == wc.SUBJECT or pos.THE <= following <= pos.A:
            return pos.VERB
        if previous in (pos.STOP, pos.COMMA, pos.AND) and following == pos.OF:
            return pos.NOUN
    return _plain_pos(word_class)


@inlined
def _noun_last_pos(word_class: int, has_capital: bool, stands_out: bool, is_no_noun: bool, is_modifier: bool) -> int:
    """German capitalises its nouns, but not every writer does."""
    if wc.ADJECTIVE <= word_class <= wc.PARTICIPLE:
        return pos.ADJECTIVE if is_modifier else pos.NOUN if stands_out else pos.ADVERB
    if is_no_noun and word_class < wc.VERB:
        return pos.ADJECTIVE if word_class == wc.UNKNOWN and is_modifier else pos.VERB
    if stands_out or (has_capital and word_class == wc.MOSTLY_VERB):
        return pos.NAME if word_class in (wc.UNKNOWN, wc.NAME) else pos.NOUN
    return _plain_pos(word_class)


@inlined
def _phrase_flags(part: int, flags: int, word_class: int, order: int, follows_noun: bool) -> int:
    if part > pos.VERB or (flags & wf.FUNCTION and part != pos.NAME):
        return CONNECTS if flags & wf.CONNECTOR else 0
    if part == pos.NUMERAL:
        return CONTINUES | CLOSES if order != ANY_ORDER or flags & wf.ONE_LETTER else 0
    if flags & (wf.ONE_LETTER | wf.FUNCTION) == wf.ONE_LETTER | wf.FUNCTION:
        return CONTINUES | CLOSES
    if part <= pos.GERUND:
        phrase_flags = int(ANYWHERE)
    elif order == ANY_ORDER:
        # Chinese uses most verbs and adjectives as nouns too.
        phrase_flags = (
            0
            if word_class == wc.VERB or part == pos.ADVERB
            else int(ANYWHERE) ^ (STANDS_ALONE if flags & wf.ONE_LETTER else 0)
        )
    elif part >= pos.ADVERB:
        phrase_flags = 0
    else:
        phrase_flags = CONTINUES | (CLOSES if order == NOUN_FIRST and follows_noun else OPENS)
    if flags & wf.VAGUE:
        phrase_flags &= ~(OPENS | STANDS_ALONE)
    return phrase_flags & ~STANDS_ALONE if flags & wf.VAGUE_ALONE else phrase_flags
