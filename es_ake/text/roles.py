"""The part that each token can play in a keyword: its tag, corrected by what is known of the word."""

import numpy as np

from es_ake.kernels import Array, inlined, kernel
from es_ake.text.lexicon import ADJECTIVE_SHARE, ADVERB_SHARE, NOUN_SHARE, VERB_SHARE
from es_ake.text.tagger import TAGS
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
ANYWHERE = np.uint8(OPENS | CONTINUES | CLOSES | STANDS_ALONE)
"""The uses of a token that may take any place in a phrase."""

_TAG_ROLES = {
    "NN": NOUN, "NNS": NOUN, "FW": NOUN, "NNP": NAME, "NNPS": NAME, "VBG": GERUND, "VBN": PARTICIPLE,
    "JJ": ADJECTIVE, "JJR": ADJECTIVE, "JJS": ADJECTIVE, "RB": ADVERB, "RBR": ADVERB, "RBS": ADVERB,
    "VB": VERB, "VBD": VERB, "VBP": VERB, "VBZ": VERB, "IN": PREPOSITION, "TO": PREPOSITION, "POS": POSSESSIVE,
    "MD": VERB,
}  # fmt: skip
_ROLE_OF_TAG = np.array([_TAG_ROLES.get(name, OTHER) for name in TAGS], np.uint8)
_PAST, _MODAL, _TO, _PRONOUN, _FULL_STOP = map(TAGS.index, ("VBD", "MD", "TO", "PRP", "."))
_OBJECT_OPENERS = tuple(map(TAGS.index, ("DT", "PRP$", "CD")))
_BEFORE_PHRASES = (*_OBJECT_OPENERS, *map(TAGS.index, ("IN", "TO", "CC", "JJ", "JJR", "JJS")))
# Shares of a word's senses, out of 255.
_RARELY, _SOMETIMES, _OFTEN, _MOSTLY = 5, 40, 110, 200
_FOREIGN_WORDS_A_SENTENCE = 2


@kernel
def split_joined_sentences(words: Array, word_ids: Array, breaks: Array) -> None:
    """Break where a title with no full stop runs into the text: "... for small farms We surveyed"."""
    for token in range(1, len(word_ids)):
        if words[word_ids[token]].flags & (FUNCTION | CAPITALISED | ALL_CAPITALS) == FUNCTION | CAPITALISED:
            previous = words[word_ids[token - 1]]
            if not breaks[token] and previous.role == BY_TAG and not previous.flags & CAPITALISED:
                breaks[token] = LINE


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
        telling = ~ALL_CAPITALS if is_shouted else -1

        previous = STOP
        for token in range(start, end):
            word = words[word_ids[token]]
            role, flags = int(word.role), word.flags & telling
            if role == BY_TAG:
                verb_is_due = token > start and tags[token - 1] in (_MODAL, _TO, _PRONOUN)
                role = _content_role(flags, traits[word.last_row], tags[token], previous, verb_is_due)
            elif role == A and flags & CAPITALISED and previous <= NAME and lower_case:
                role = NAME  # vitamin A
            elif (role == NAME and is_shouted) or (role == POSSESSIVE and previous > GERUND):
                role = OTHER  # THIS IS IT; it's
            elif role == OTHER and _ROLE_OF_TAG[tags[token]] == VERB and flags & FUNCTION:
                role = VERB
            roles[token] = previous = role

        previous, previous_flags = STOP, 0
        for token in range(start, start if is_foreign else end):
            word = words[word_ids[token]]
            flags, shares = word.flags & telling, traits[word.last_row]
            following = roles[token + 1] if token + 1 < end else STOP
            if following == OTHER and tags[token + 1] in _OBJECT_OPENERS:
                following = THE
            if _is_verb_after_all(roles[token], flags, shares, previous, previous_flags, following):
                roles[token] = VERB
            else:
                uses[token] = _uses(roles[token], flags, shares, _ROLE_OF_TAG[tags[token]] == NAME, previous, following)
            if roles[token] == PARTICIPLE and previous_flags & FUNCTION and tags[token - 1] not in _BEFORE_PHRASES:
                uses[token] &= ~OPENS  # "has anyone tried acupuncture"
            previous, previous_flags = roles[token], flags
        if tags[end - 1] == _FULL_STOP:
            verb = _missing_verb(words, traits, word_ids, roles, start, end)
            if verb > start:
                roles[verb], uses[verb] = VERB, 0
        start = end
    return roles, uses


@inlined
def _missing_verb(words: Array, traits: Array, word_ids: Array, roles: Array, start: int, end: int) -> int:
    """In a sentence that seems to have no verb, the noun that is likeliest to be it, as in "Latency matters"."""
    best, best_share = start, _OFTEN
    for token in range(start + 1, end):
        word, previous = words[word_ids[token]], words[word_ids[token - 1]]
        if roles[token] == VERB or (roles[token] == PARTICIPLE and roles[token - 1] <= NAME):
            return start
        agrees = roles[token - 1] <= GERUND and (word.flags ^ previous.flags) & INFLECTED
        is_plain_noun = roles[token] == NOUN and not word.flags & (CAPITALISED | HYPHENATED | ENDS_IN_ING)
        if agrees and is_plain_noun and traits[word.last_row, VERB_SHARE] > best_share:
            best, best_share = token, int(traits[word.last_row, VERB_SHARE])
    return best


@inlined
def _is_known(shares: Array) -> bool:
    return bool(shares[NOUN_SHARE] | shares[VERB_SHARE] | shares[ADJECTIVE_SHARE] | shares[ADVERB_SHARE])


@inlined
def _content_role(flags: int, shares: Array, tag: int, previous: int, verb_is_due: bool) -> int:
    role = int(_ROLE_OF_TAG[tag])
    noun, verb, adjective = shares[NOUN_SHARE], shares[VERB_SHARE], shares[ADJECTIVE_SHARE]
    if tag == _MODAL and not flags & CAPITALISED:
        return OTHER  # the "ca" of "can't"
    if flags & (ALL_CAPITALS | ONE_LETTER | HYPHENATED) == ALL_CAPITALS and role != NOUN:
        return NAME
    if not _is_known(shares) or flags & HYPHENATED:
        if flags & (ALL_CAPITALS | HAS_DIGIT) and role != ADJECTIVE:
            return NAME
        return role if role <= PARTICIPLE else PARTICIPLE if flags & ENDS_IN_ED else NOUN
    if role <= NAME:
        # The tagger takes any capitalised word for a name, as in "Study Finds Deeply Flawed Data".
        if flags & ALL_CAPITALS or (noun >= _RARELY and not (role == NAME and adjective >= _MOSTLY)):
            return role
        if flags & (ENDS_IN_ING | ENDS_IN_ED):
            return GERUND if flags & ENDS_IN_ING else PARTICIPLE
        if adjective >= _RARELY or shares[ADVERB_SHARE] > verb:
            return ADJECTIVE if adjective >= shares[ADVERB_SHARE] else ADVERB
        # WordNet has no noun "install" or "retry", but "announces" is no plural.
        return NOUN if role == NOUN and not flags & INFLECTED and not verb_is_due else VERB
    noun_is_due = previous in (THE, A, OF, ADJECTIVE, POSSESSIVE)
    if tag == _PAST and flags & ENDS_IN_ED and (noun_is_due or previous in (PREPOSITION, STOP)):
        return PARTICIPLE
    if role == VERB and verb_is_due and verb >= _RARELY:
        return VERB
    if role > PARTICIPLE and noun >= (_SOMETIMES if noun_is_due and role == VERB else _MOSTLY):
        return NOUN
    if role == NUMERAL or role > VERB:
        return ADJECTIVE if adjective > noun else NOUN if noun >= _RARELY else OTHER
    return role


@inlined
def _is_verb_after_all(
    role: int, flags: int, shares: Array, previous: int, previous_flags: int, following: int
) -> bool:
    """Catch the verbs that the tagger most often takes for nouns."""
    if flags & HYPHENATED or shares[VERB_SHARE] < _SOMETIMES:
        return False
    if role == GERUND:
        follows_auxiliary = previous == VERB and previous_flags & FUNCTION != 0
        return (follows_auxiliary and following > NAME) or (THE <= following <= A and previous > ADJECTIVE)
    if role == VERB and (THE <= following <= A or previous_flags & INFLECTED):
        return True
    if (role > NAME and role != VERB) or previous > GERUND:
        return False
    # A plural seldom modifies a noun: "fertiliser causes pollution", "wind farms feed the grid".
    if previous_flags & INFLECTED:
        return not flags & INFLECTED and (THE <= following <= A or following == ADJECTIVE)
    return bool(flags & INFLECTED and (following <= NAME or following == ADJECTIVE or THE <= following <= A))


@inlined
def _uses(role: int, flags: int, shares: Array, is_tagged_as_name: bool, previous: int, following: int) -> int:
    if role > VERB or (flags & FUNCTION and role != NAME):
        return CONNECTS if flags & CONNECTOR or role == POSSESSIVE else 0
    if role == NUMERAL:
        return CONTINUES | CLOSES
    if role == ADVERB:
        return OPENS | CONTINUES if ADJECTIVE <= following <= PARTICIPLE else 0  # weakly supervised learning
    noun = shares[NOUN_SHARE] if _is_known(shares) else _OFTEN
    if role == VERB:
        # It may be a mistagged noun at the end of "access control", or at the start of "and control systems".
        if noun < _SOMETIMES or previous in (PREPOSITION, VERB, ADVERB, OTHER):
            return 0
        return CONTINUES | (CLOSES if previous <= GERUND else OPENS if noun >= _OFTEN else 0)

    uses = CONTINUES | (OPENS if is_tagged_as_name or not flags & VAGUE else 0)
    is_code = flags & (HAS_DIGIT | ALL_CAPITALS)
    if role <= GERUND or is_code or (noun >= _OFTEN and not flags & ENDS_IN_ED):
        uses |= CLOSES
        is_telling = not flags & (VAGUE | VAGUE_ALONE) and flags & (ONE_LETTER | CAPITALISED) != ONE_LETTER
        is_mostly_verb = shares[VERB_SHARE] > 255 - _SOMETIMES and not flags & (ENDS_IN_ING | HYPHENATED)
        has_object = role == GERUND and following <= PARTICIPLE and noun < _RARELY  # "extracting rules"
        if is_telling and (is_code or not (is_mostly_verb or has_object)):
            uses |= STANDS_ALONE
    return uses
