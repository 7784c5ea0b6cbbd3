"""The role of each English token, and the places in a phrase that it may take."""

import numpy as np

from es_ake.kernels import Array, inlined, kernel
from es_ake.text.english.role_network import Network, choose_roles, describe_tokens, plain_role
from es_ake.text.english.tagger import TAGS
from es_ake.text.lexicon import ADJECTIVE_SHARE, ADVERB_SHARE, NOUN_SHARE, VERB_SHARE
from es_ake.text.roles import (
    ADJECTIVE,
    ADVERB,
    BY_TAG,
    CLOSES,
    CONNECTS,
    CONTINUES,
    GERUND,
    NAME,
    NOUN,
    NUMERAL,
    OPENS,
    OTHER,
    PARTICIPLE,
    POSSESSIVE,
    STANDS_ALONE,
    STOP,
    VERB,
    A,
)
from es_ake.text.tokeniser import LINE
from es_ake.text.words import (
    ALL_CAPITALS,
    CAPITALISED,
    CONNECTOR,
    ENDS_IN_ED,
    ENDS_IN_ING,
    FOREIGN,
    FUNCTION,
    HAS_DIGIT,
    HYPHENATED,
    ONE_LETTER,
    VAGUE,
    VAGUE_ALONE,
    is_foreign_sentence,
)

_IS_VERB = np.array([name in ("VB", "VBD", "VBP", "VBZ", "MD") for name in TAGS])
_MODAL, _GERUND = TAGS.index("MD"), TAGS.index("VBG")
# Shares of a word's senses, out of 255.
_SOMETIMES, _OFTEN = 40, 110


@kernel
def split_joined_sentences(words: Array, word_ids: Array, breaks: Array) -> None:
    """Break where a title with no full stop runs into the text: "... for small farms We surveyed"."""
    for token in range(1, len(word_ids)):
        if words[word_ids[token]].flags & (FUNCTION | CAPITALISED | ALL_CAPITALS) == FUNCTION | CAPITALISED:
            previous = words[word_ids[token - 1]]
            if not breaks[token] and previous.role == BY_TAG and not previous.flags & CAPITALISED:
                breaks[token] = LINE


@kernel
def assign_roles(
    network: Network, words: Array, traits: Array, word_ids: Array, tags: Array, breaks: Array
) -> tuple[Array, Array]:
    """Each token's role and uses. A sentence in another language has no uses."""
    roles, uses = np.empty(len(word_ids), np.uint8), np.zeros(len(word_ids), np.uint8)
    for token in range(len(word_ids)):
        roles[token] = plain_role(words[word_ids[token]].flags, traits[words[word_ids[token]].last_row])
    open_tokens, inputs = describe_tokens(words, traits, word_ids, tags, breaks)
    for number, role in enumerate(choose_roles(network, inputs)):
        roles[open_tokens[number]] = role

    start = 0
    while start < len(word_ids):
        end, is_foreign, has_lower_case, is_shouted = _sentence_at(words, word_ids, breaks, start)
        telling = ~ALL_CAPITALS if is_shouted else -1
        previous = STOP
        for token in range(start, end):
            word = words[word_ids[token]]
            role, flags = int(word.role), word.flags & telling
            if role == BY_TAG:
                role = _content_role(roles[token], flags, tags[token])
            elif role == A and flags & CAPITALISED and previous <= NAME and has_lower_case:
                role = NAME  # vitamin A
            elif (role == NAME and is_shouted) or (role == POSSESSIVE and previous > GERUND):
                role = OTHER  # THIS IS IT; it's
            elif role == OTHER and _IS_VERB[tags[token]] and flags & FUNCTION:
                role = VERB
            roles[token] = previous = role

        for token in range(start, start if is_foreign else end):
            word, following = words[word_ids[token]], roles[token + 1] if token + 1 < end else STOP
            uses[token] = _uses(roles[token], word.flags & telling, traits[word.last_row], following)
        start = end
    return roles, uses


@inlined
def _sentence_at(words: Array, word_ids: Array, breaks: Array, start: int) -> tuple[int, bool, bool, bool]:
    """Where a sentence ends, and whether it is foreign, has a content word in small letters, or is shouted."""
    end, foreign, native, lower_case, capitals = start, 0, 0, 0, 0
    while end < len(word_ids) and (end == start or not breaks[end]):
        word = words[word_ids[end]]
        foreign += word.flags & FOREIGN != 0
        native += word.flags & (FUNCTION | FOREIGN | ONE_LETTER) == FUNCTION
        lower_case += word.role == BY_TAG and not word.flags & CAPITALISED
        capitals += word.flags & ALL_CAPITALS != 0
        end += 1
    is_foreign = is_foreign_sentence(foreign, native)
    return end, is_foreign, lower_case > 0, capitals > 2 and not lower_case


@inlined
def _content_role(proposed: int, flags: int, tag: int) -> int:
    if flags & (ALL_CAPITALS | HAS_DIGIT) and not flags & (HYPHENATED | ONE_LETTER) and proposed != NOUN:
        return NAME
    if tag == _MODAL and not flags & CAPITALISED:
        return VERB  # the "ca" of "can't"
    return GERUND if proposed == NOUN and tag == _GERUND and flags & ENDS_IN_ING else int(proposed)


@inlined
def _uses(role: int, flags: int, shares: Array, following: int) -> int:
    if role >= VERB or (flags & FUNCTION and role != NAME):
        return CONNECTS if flags & CONNECTOR or role == POSSESSIVE else 0
    if role == NUMERAL:
        return CONTINUES | CLOSES
    if role == ADVERB:
        return OPENS | CONTINUES if ADJECTIVE <= following <= PARTICIPLE else 0  # weakly supervised learning

    uses = CONTINUES | (OPENS if role == NAME or not flags & VAGUE else 0)
    is_known = shares[NOUN_SHARE] | shares[VERB_SHARE] | shares[ADJECTIVE_SHARE] | shares[ADVERB_SHARE]
    may_be_noun = (shares[NOUN_SHARE] >= _OFTEN or not is_known) and not flags & ENDS_IN_ED
    is_code = flags & (HAS_DIGIT | ALL_CAPITALS)
    if role <= GERUND or is_code or may_be_noun:
        uses |= CLOSES
        is_telling = not flags & (VAGUE | VAGUE_ALONE) and flags & (ONE_LETTER | CAPITALISED) != ONE_LETTER
        is_mostly_verb = shares[VERB_SHARE] > 255 - _SOMETIMES and not flags & (ENDS_IN_ING | HYPHENATED)
        if is_telling and (is_code or role == NAME or not is_mostly_verb):
            uses |= STANDS_ALONE
    return uses
