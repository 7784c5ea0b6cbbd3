"""The part of speech of each English token, and the places in a phrase that it may take."""

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text import pos
from es_ake.text import word_flags as wf
from es_ake.text.languages.english.pos_network import PosNetwork, choose_pos, describe_tokens, plain_pos
from es_ake.text.languages.english.tagger import TAGS
from es_ake.text.lexical_attrs import ADJECTIVE_SHARE, ADVERB_SHARE, NOUN_SHARE, VERB_SHARE
from es_ake.text.pos import BY_TAG, CLOSES, CONNECTS, CONTINUES, OPENS, STANDS_ALONE
from es_ake.text.tokeniser import LINE
from es_ake.text.words import is_foreign_sentence

_IS_VERB = np.array([name in ("VB", "VBD", "VBP", "VBZ", "MD") for name in TAGS])
_MODAL = TAGS.index("MD")
_GERUND = TAGS.index("VBG")
# Shares of a word's senses, out of 255.
_SOMETIMES = 40
_OFTEN = 110
_LONGEST_PARTICLES = 2


@kernel
def split_joined_sentences(words: Array, word_ids: Array, breaks: Array) -> None:
    """Break where a title with no full stop runs into the text: "... for small farms We surveyed"."""
    for token in range(1, len(word_ids)):
        if (
            words[word_ids[token]].flags & (wf.FUNCTION | wf.CAPITALISED | wf.ALL_CAPITALS)
            == wf.FUNCTION | wf.CAPITALISED
        ):
            previous = words[word_ids[token - 1]]
            if not breaks[token] and previous.pos == BY_TAG and not previous.flags & wf.CAPITALISED:
                breaks[token] = LINE


@kernel
def assign_pos(
    network: PosNetwork, words: Array, lexical_attrs: Array, word_ids: Array, tags: Array, breaks: Array
) -> tuple[Array, Array]:
    """The `pos` and `phrase_flags` of Tokens, from its other columns and uint8 `tags`. Foreign sentences get none."""
    parts, phrase_flags = np.empty(len(word_ids), np.uint8), np.zeros(len(word_ids), np.uint8)
    for token in range(len(word_ids)):
        parts[token] = plain_pos(words[word_ids[token]].flags, lexical_attrs[words[word_ids[token]].last_row])
    open_tokens, inputs = describe_tokens(words, lexical_attrs, word_ids, tags, breaks)
    for number, part in enumerate(choose_pos(network, inputs)):
        parts[open_tokens[number]] = part

    start = 0
    while start < len(word_ids):
        end, is_foreign, has_lower_case, is_shouted = _sentence_at(words, word_ids, breaks, start)
        telling = ~wf.ALL_CAPITALS if is_shouted else -1
        previous = pos.STOP
        for token in range(start, end):
            word = words[word_ids[token]]
            part, flags = int(word.pos), word.flags & telling
            if flags & wf.FOREIGN and _joins_names(words, lexical_attrs, word_ids, breaks, token, start):
                part = pos.NAME
            elif part == BY_TAG:
                part = _content_pos(parts[token], flags, tags[token])
            elif part == pos.A and flags & wf.CAPITALISED and previous <= pos.NAME and has_lower_case:
                part = pos.NAME  # vitamin A
            elif (part == pos.NAME and is_shouted) or (part == pos.POSSESSIVE and previous > pos.GERUND):
                part = pos.OTHER  # THIS IS IT; it's
            elif part == pos.OTHER and _IS_VERB[tags[token]] and flags & wf.FUNCTION:
                part = pos.VERB
            parts[token] = previous = part

        for token in range(start, start if is_foreign else end):
            word, following = words[word_ids[token]], parts[token + 1] if token + 1 < end else pos.STOP
            phrase_flags[token] = _phrase_flags(
                parts[token], word.flags & telling, lexical_attrs[word.last_row], following
            )
        for token in range(start + 1, end - 1):
            if words[word_ids[token]].flags & wf.FOREIGN and _joins_names(
                words, lexical_attrs, word_ids, breaks, token, start
            ):
                phrase_flags[token - 1] &= ~(CLOSES | STANDS_ALONE)
                phrase_flags[token] &= CONTINUES
                phrase_flags[token + 1] &= ~(OPENS | STANDS_ALONE)
        start = end
    return parts, phrase_flags


@inlined
def _sentence_at(words: Array, word_ids: Array, breaks: Array, start: int) -> tuple[int, bool, bool, bool]:
    """Where a sentence ends, and whether it is foreign, has a content word in small letters, or is shouted."""
    end, foreign, native, lower_case, capitals = start, 0, 0, 0, 0
    while end < len(word_ids) and (end == start or not breaks[end]):
        word = words[word_ids[end]]
        foreign += word.flags & wf.FOREIGN != 0 and not _is_particle(words, word_ids, breaks, end, start)
        native += word.flags & (wf.FUNCTION | wf.FOREIGN | wf.ONE_LETTER) == wf.FUNCTION
        lower_case += word.pos == BY_TAG and not word.flags & wf.CAPITALISED
        capitals += word.flags & wf.ALL_CAPITALS != 0
        end += 1
    is_foreign = is_foreign_sentence(foreign, native)
    return end, is_foreign, lower_case > 0, capitals > 2 and not lower_case


@inlined
def _is_particle(words: Array, word_ids: Array, breaks: Array, token: int, start: int) -> bool:
    """Whether a foreign function word leads into a name: "Rio de Janeiro", "van der Waals".

    One alone does so only after a capital, since that is also how a German article stands before its noun.
    """
    following = token + 1
    while following < len(word_ids) and following - token < _LONGEST_PARTICLES and not breaks[following]:
        if not words[word_ids[following]].flags & wf.FOREIGN:
            break
        following += 1
    if following == len(word_ids) or breaks[following] or not words[word_ids[following]].flags & wf.CAPITALISED:
        return False
    return following - token > 1 or _is_within_name(words, word_ids, token, start)


@inlined
def _joins_names(words: Array, lexical_attrs: Array, word_ids: Array, breaks: Array, token: int, start: int) -> bool:
    """Whether a foreign function word is a particle with a part of the name on each side, and no English word."""
    word = words[word_ids[token]]
    # "met" is an English verb too, but "dos" only has the key of one.
    if word.flags & wf.FUNCTION or (lexical_attrs[word.last_row, VERB_SHARE] and not word.flags & wf.INFLECTED):
        return False
    return _is_within_name(words, word_ids, token, start) and _is_particle(words, word_ids, breaks, token, start)


@inlined
def _is_within_name(words: Array, word_ids: Array, token: int, start: int) -> bool:
    """Whether a capitalised content word stands before this foreign function word, or before its run."""
    before = token - 1
    if before > start and words[word_ids[before]].flags & wf.FOREIGN:
        before -= 1
    return before >= start and words[word_ids[before]].flags & (wf.CAPITALISED | wf.FUNCTION) == wf.CAPITALISED


@inlined
def _content_pos(proposed: int, flags: int, tag: int) -> int:
    if (
        flags & (wf.ALL_CAPITALS | wf.HAS_DIGIT)
        and not flags & (wf.HYPHENATED | wf.ONE_LETTER)
        and proposed != pos.NOUN
    ):
        return pos.NAME
    if tag == _MODAL and not flags & wf.CAPITALISED:
        return pos.VERB  # the "ca" of "can't"
    return pos.GERUND if proposed == pos.NOUN and tag == _GERUND and flags & wf.ENDS_IN_ING else int(proposed)


@inlined
def _phrase_flags(part: int, flags: int, shares: Array, following: int) -> int:
    if part >= pos.VERB or (flags & wf.FUNCTION and part != pos.NAME):
        return CONNECTS if flags & wf.CONNECTOR or part == pos.POSSESSIVE else 0
    if part == pos.NUMERAL:
        return CONTINUES | CLOSES
    if part == pos.ADVERB:
        return OPENS | CONTINUES if pos.ADJECTIVE <= following <= pos.PARTICIPLE else 0  # weakly supervised learning

    phrase_flags = CONTINUES | (OPENS if part == pos.NAME or not flags & wf.VAGUE else 0)
    is_known = shares[NOUN_SHARE] | shares[VERB_SHARE] | shares[ADJECTIVE_SHARE] | shares[ADVERB_SHARE]
    may_be_noun = (shares[NOUN_SHARE] >= _OFTEN or not is_known) and not flags & wf.ENDS_IN_ED
    is_code = flags & (wf.HAS_DIGIT | wf.ALL_CAPITALS)
    if part <= pos.GERUND or is_code or may_be_noun:
        phrase_flags |= CLOSES
        is_telling = (
            not flags & (wf.VAGUE | wf.VAGUE_ALONE) and flags & (wf.ONE_LETTER | wf.CAPITALISED) != wf.ONE_LETTER
        )
        is_mostly_verb = shares[VERB_SHARE] > 255 - _SOMETIMES and not flags & (wf.ENDS_IN_ING | wf.HYPHENATED)
        if is_telling and (is_code or part == pos.NAME or not is_mostly_verb):
            phrase_flags |= STANDS_ALONE
    return phrase_flags
