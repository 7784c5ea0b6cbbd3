"""The part that each token can play in a keyword: its tag, corrected by what is known of the word."""

import numpy as np

from es_ake.kernels import Array, inlined, kernel
from es_ake.text.lexicon import ADJECTIVE_SHARE, ADVERB_SHARE, NOUN_SHARE, VERB_SHARE
from es_ake.text.tagger import TAGS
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
    INFLECTED,
    ONE_LETTER,
    VAGUE,
    VAGUE_ALONE,
)

ROLE_NAMES = (
    "noun", "name", "gerund", "adjective", "participle", "number", "adverb", "verb",
    "possessive", "of", "and", "preposition", "the", "a", "comma", "bracket", "stop", "other",
)  # fmt: skip
(
    NOUN, NAME, GERUND, ADJECTIVE, PARTICIPLE, NUMERAL, ADVERB, VERB,
    POSSESSIVE, OF, AND, PREPOSITION, THE, A, COMMA, BRACKET, STOP, OTHER,
) = range(len(ROLE_NAMES))  # fmt: skip
"""Roles up to GERUND can head a phrase, and those up to PARTICIPLE are its content."""
BY_TAG = -1
"""The `role` of a word that needs its tag."""

OPENS, CONTINUES, CLOSES, STANDS_ALONE, CONNECTS = (1 << bit for bit in range(5))
"""The bits of a token's `uses`: the places in a phrase that it may take."""

_TAG_ROLES = {
    "NN": NOUN, "NNS": NOUN, "FW": NOUN, "NNP": NAME, "NNPS": NAME, "VBG": GERUND, "VBN": PARTICIPLE,
    "JJ": ADJECTIVE, "JJR": ADJECTIVE, "JJS": ADJECTIVE, "RB": ADVERB, "RBR": ADVERB, "RBS": ADVERB,
    "VB": VERB, "VBD": VERB, "VBP": VERB, "VBZ": VERB, "IN": PREPOSITION, "TO": PREPOSITION, "POS": POSSESSIVE,
    "MD": VERB,
}  # fmt: skip
_ROLE_OF_TAG = np.array([_TAG_ROLES.get(name, OTHER) for name in TAGS], np.uint8)
_PAST, _MODAL = TAGS.index("VBD"), TAGS.index("MD")
_RARELY, _SOMETIMES, _MOSTLY = 5, 40, 200
_FOREIGN_WORDS_A_SENTENCE = 2


@kernel
def assign_roles(words: Array, traits: Array, word_ids: Array, tags: Array, breaks: Array) -> tuple[Array, Array]:
    """Each token's role and uses. A sentence in another language has no uses."""
    roles, uses = np.empty(len(word_ids), np.uint8), np.zeros(len(word_ids), np.uint8)
    start = 0
    while start < len(word_ids):
        end, foreign, native, lower_case, capitals = start, 0, 0, 0, 0
        while end < len(word_ids) and (end == start or not breaks[end]):
            word = words[word_ids[end]]
            foreign += word.flags & FOREIGN != 0
            native += word.flags & (FUNCTION | FOREIGN | ONE_LETTER) == FUNCTION
            lower_case += word.role == BY_TAG and not word.flags & CAPITALISED
            capitals += word.flags & ALL_CAPITALS != 0
            end += 1
        is_foreign = foreign >= _FOREIGN_WORDS_A_SENTENCE and foreign > 2 * native
        is_shouted = capitals > 2 and not lower_case

        previous = STOP
        for token in range(start, end):
            word = words[word_ids[token]]
            role, flags, shares = int(word.role), word.flags, traits[word.last_row]
            if role == BY_TAG:
                role = _content_role(flags, shares, tags[token], previous)
            elif role == A and flags & CAPITALISED and previous <= NAME and lower_case:
                role = NAME  # vitamin A
            elif (role == NAME and is_shouted) or (role == POSSESSIVE and previous > GERUND):
                role = OTHER  # THIS IS IT; it's
            elif role == OTHER and _ROLE_OF_TAG[tags[token]] == VERB and flags & FUNCTION:
                role = VERB
            if previous == ADVERB and ADJECTIVE <= role <= PARTICIPLE and not is_foreign:
                # "weakly supervised learning"
                uses[token - 1] = 0 if words[word_ids[token - 1]].flags & FUNCTION else OPENS | CONTINUES
            roles[token] = previous = role
            if not is_foreign:
                uses[token] = _uses(role, flags, shares, _ROLE_OF_TAG[tags[token]] == NAME)
        start = end
    return roles, uses


@inlined
def _is_known(shares: Array) -> bool:
    return bool(shares[NOUN_SHARE] | shares[VERB_SHARE] | shares[ADJECTIVE_SHARE] | shares[ADVERB_SHARE])


@inlined
def _content_role(flags: int, shares: Array, tag: int, previous: int) -> int:
    role = int(_ROLE_OF_TAG[tag])
    noun, verb, adjective = shares[NOUN_SHARE], shares[VERB_SHARE], shares[ADJECTIVE_SHARE]
    if tag == _MODAL and not flags & CAPITALISED:
        return OTHER  # the "ca" of "can't"
    if not _is_known(shares) or flags & HYPHENATED:
        if flags & (ALL_CAPITALS | HAS_DIGIT) and role != ADJECTIVE:
            return NAME
        return role if role <= PARTICIPLE else PARTICIPLE if flags & ENDS_IN_ED else NOUN
    if role <= NAME:
        # The tagger takes any capitalised word for a name, as in "Study Finds Deeply Flawed Data".
        if noun >= _RARELY or flags & ALL_CAPITALS:
            return role
        if flags & (ENDS_IN_ING | ENDS_IN_ED):
            return GERUND if flags & ENDS_IN_ING else PARTICIPLE
        if adjective >= _RARELY or shares[ADVERB_SHARE] > verb:
            return ADJECTIVE if adjective >= shares[ADVERB_SHARE] else ADVERB
        # WordNet has no noun "install" or "retry", but "announces" is no plural.
        return NOUN if role == NOUN and not flags & INFLECTED else VERB
    if tag == _PAST and flags & ENDS_IN_ED and ADJECTIVE <= previous != OTHER:
        return PARTICIPLE
    if role > PARTICIPLE and noun >= _MOSTLY:
        return NOUN
    if role == NUMERAL or role > VERB:
        return ADJECTIVE if adjective > noun else NOUN if noun >= _RARELY else OTHER
    return role


@inlined
def _uses(role: int, flags: int, shares: Array, tagged_as_name: bool) -> int:
    if role > VERB or (flags & FUNCTION and role != NAME):
        return CONNECTS if flags & CONNECTOR or role == POSSESSIVE else 0
    if role == NUMERAL:
        return CONTINUES | CLOSES
    may_be_noun = shares[NOUN_SHARE] >= _SOMETIMES or not _is_known(shares)
    if role == ADVERB or (role == VERB and not may_be_noun):
        return 0
    uses = CONTINUES
    if not flags & VAGUE or tagged_as_name:
        uses |= OPENS
    if role <= GERUND or (may_be_noun and not flags & ENDS_IN_ED) or flags & (HAS_DIGIT | ALL_CAPITALS):
        uses |= CLOSES
        if not flags & (VAGUE | VAGUE_ALONE) and flags & (ONE_LETTER | CAPITALISED) != ONE_LETTER:
            uses |= STANDS_ALONE
    return uses
