"""The part that each token can play in a keyword, from its word's kind and its neighbours, with no tagger.

In these languages a word's `settled_tag` is its kind, and its `initial` is 1 if it starts with a capital.
"""

import numpy as np

from es_ake.kernels import HASH_BASE, Array, find_slot, inlined, kernel
from es_ake.text.languages import kinds
from es_ake.text.roles import (
    ADJECTIVE,
    ADVERB,
    AND,
    ANYWHERE,
    BY_TAG,
    CLOSES,
    COMMA,
    CONNECTS,
    CONTINUES,
    GERUND,
    NAME,
    NOUN,
    NUMERAL,
    OF,
    OPENS,
    OTHER,
    PARTICIPLE,
    PREPOSITION,
    STANDS_ALONE,
    STOP,
    THE,
    VERB,
    A,
)
from es_ake.text.tokeniser import SENTENCE
from es_ake.text.words import (
    ALL_CAPITALS,
    CONNECTOR,
    FOREIGN,
    FUNCTION,
    HAS_DIGIT,
    INNER_CAPITALS,
    ONE_LETTER,
    VAGUE,
    VAGUE_ALONE,
    is_foreign_sentence,
)

PLAIN, NOUN_FIRST, NOUN_LAST, ANY_ORDER = range(4)
"""How phrases are built: by no rule, as "langue naturelle", as "natürliche Sprache", or from any content words."""

_LONGEST_PARTICLE = 3


@kernel
def assign_roles(words: Array, word_ids: Array, breaks: Array, order: int) -> tuple[Array, Array]:
    """Each token's role and uses. A sentence in English has no uses. German gains breaks between noun phrases."""
    roles, uses = np.empty(len(word_ids), np.uint8), np.zeros(len(word_ids), np.uint8)
    start = 0
    while start < len(word_ids):
        end, foreign, native, lower_case, capitalised, capitals = start, 0, 0, 0, 0, 0
        while end < len(word_ids) and (end == start or not breaks[end]):
            word = words[word_ids[end]]
            foreign += word.flags & FOREIGN != 0
            native += word.flags & (FUNCTION | FOREIGN) == FUNCTION and word.key_end - word.key_start > 1
            lower_case += word.role == BY_TAG and not word.initial
            capitalised += word.initial and end > start
            capitals += word.flags & ALL_CAPITALS != 0
            end += 1
        is_foreign = is_foreign_sentence(foreign, native)
        is_shouted = capitals > 2 and not lower_case

        previous, previous_kind, follows_noun = STOP, 0, False
        for token in range(start, end):
            word, after = words[word_ids[token]], words[word_ids[min(token + 1, end - 1)]]
            role, flags, kind = int(word.role), word.flags, word.settled_tag
            following, following_kind = (int(after.role), after.settled_tag) if token + 1 < end else (STOP, 0)
            stands_out = word.initial != 0 and token > start and not is_shouted
            if flags & (FUNCTION | ALL_CAPITALS) == FUNCTION | ALL_CAPITALS and not is_shouted:
                # "EU" is no pronoun, and the "A" of "vitamina A" no preposition.
                role = NAME if not flags & ONE_LETTER or (previous <= NAME and (lower_case or role == OTHER)) else role
            elif role == PREPOSITION and order == NOUN_FIRST and flags & CONNECTOR and previous == NOUN:
                # With no article, it makes a compound as "de" does: "pompe à chaleur".
                role = OF if following_kind in (kinds.NOUN, kinds.MOSTLY_NOUN) and not after.initial else role
            elif role == BY_TAG and order == NOUN_FIRST:
                is_name = stands_out and lower_case > 0
                role = _noun_first_role(kind, is_name, follows_noun, previous, previous_kind, following, following_kind)
            elif role == BY_TAG and order == NOUN_LAST:
                is_modifier = following == BY_TAG and (following_kind < kinds.MOSTLY_VERB or after.initial != 0)
                is_no_noun = not word.initial and capitalised > 0 and flags & (HAS_DIGIT | INNER_CAPITALS) == 0
                role = _noun_last_role(kind, word.initial != 0 and not is_shouted, stands_out, is_no_noun, is_modifier)
                if previous <= NAME and (role == ADJECTIVE or role == previous == NOUN):
                    breaks[token] = SENTENCE  # weil Familien | Geld sparen
            elif role == OTHER and order == NOUN_FIRST and previous == NAME and stands_out and lower_case:
                role = NAME if word.key_end - word.key_start > _LONGEST_PARTICLE else role  # Rio Grande
            elif role == BY_TAG:
                if previous_kind == kinds.SUBJECT and kind in (kinds.MOSTLY_VERB, kinds.VERBAL_NOUN):
                    kind = kinds.VERB
                role = _plain_role(kind)
            if not is_foreign:
                uses[token] = _uses(role, flags, kind, order, follows_noun)
            follows_noun = role <= NAME or (
                follows_noun and (role <= ADVERB or (role == AND and previous >= ADJECTIVE))
            )
            previous, previous_kind = role, kind
            # Like a gerund, an adjective that follows its noun can end a phrase, which is not whole without it.
            ends_phrase = order == NOUN_FIRST and ADJECTIVE <= role <= PARTICIPLE and uses[token] & CLOSES
            roles[token] = GERUND if ends_phrase else role
        start = end
    return roles, uses


@kernel
def bind_compounds(words: Array, word_ids: Array, breaks: Array, uses: Array, compounds: Array) -> None:
    """Let no phrase start or end within a listed compound, such as "base de datos"."""
    for link in range(1, len(uses) - 1):
        if not (uses[link] & CONNECTS and uses[link - 1] and uses[link + 1]) or breaks[link] or breaks[link + 1]:
            continue
        hashed = HASH_BASE
        for token in range(link - 1, link + 2):
            hashed = hashed * words[word_ids[token]].key_shift + words[word_ids[token]].key_hash
        if compounds[find_slot(compounds, hashed)]:
            uses[link - 1] &= ~(CLOSES | STANDS_ALONE)
            uses[link + 1] &= ~(OPENS | STANDS_ALONE)


@inlined
def _plain_role(kind: int) -> int:
    if kind == kinds.NAME:
        return NAME
    if kind == kinds.VERBAL_NOUN:
        return GERUND
    if kind == kinds.ADJECTIVE:
        return ADJECTIVE
    if kind == kinds.PARTICIPLE:
        return PARTICIPLE
    if kind == kinds.ADVERB:
        return ADVERB
    return VERB if kinds.MOSTLY_VERB <= kind <= kinds.VERB else NOUN


@inlined
def _noun_first_role(
    kind: int, is_name: bool, follows_noun: bool, previous: int, previous_kind: int, following: int, following_kind: int
) -> int:
    noun_is_due = previous in (THE, A, OF, PREPOSITION, NUMERAL)
    if is_name:
        return ADJECTIVE if kinds.ADJECTIVE <= kind <= kinds.PARTICIPLE and previous <= PARTICIPLE else NAME
    if kind == kinds.ADJECTIVE:
        precedes_noun = following == BY_TAG and following_kind in (kinds.NOUN, kinds.MOSTLY_NOUN)
        is_predicate = previous == ADVERB or (previous_kind == kinds.FUNCTION and previous in (VERB, OTHER))
        return ADJECTIVE if follows_noun or precedes_noun or is_predicate else NOUN
    if kind == kinds.PARTICIPLE:
        is_modifier = (previous <= ADVERB or previous == AND) and not THE <= following <= A
        return NOUN if noun_is_due else PARTICIPLE if is_modifier else VERB
    if kind == kinds.UNKNOWN and previous in (OTHER, NOUN) and THE <= following <= A:
        return VERB
    if kinds.MOSTLY_NOUN <= kind <= kinds.MOSTLY_VERB:
        if noun_is_due:
            return NOUN if kind == kinds.MOSTLY_NOUN or previous in (THE, A) or not THE <= following <= A else VERB
        if previous_kind == kinds.SUBJECT or THE <= following <= A:
            return VERB
        if previous in (STOP, COMMA, AND) and following == OF:
            return NOUN
    return _plain_role(kind)


@inlined
def _noun_last_role(kind: int, has_capital: bool, stands_out: bool, is_no_noun: bool, is_modifier: bool) -> int:
    """German capitalises its nouns, but not every writer does."""
    if kinds.ADJECTIVE <= kind <= kinds.PARTICIPLE:
        return ADJECTIVE if is_modifier else NOUN if stands_out else ADVERB
    if is_no_noun and kind < kinds.VERB:
        return ADJECTIVE if kind == kinds.UNKNOWN and is_modifier else VERB
    if stands_out or (has_capital and kind == kinds.MOSTLY_VERB):
        return NAME if kind in (kinds.UNKNOWN, kinds.NAME) else NOUN
    return _plain_role(kind)


@inlined
def _uses(role: int, flags: int, kind: int, order: int, follows_noun: bool) -> int:
    if role > VERB or (flags & FUNCTION and role != NAME):
        return CONNECTS if flags & CONNECTOR else 0
    if role == NUMERAL:
        return CONTINUES | CLOSES if order != ANY_ORDER or flags & ONE_LETTER else 0
    if flags & (ONE_LETTER | FUNCTION) == ONE_LETTER | FUNCTION:
        return CONTINUES | CLOSES
    if role <= GERUND:
        uses = int(ANYWHERE)
    elif order == ANY_ORDER:
        # Chinese uses most verbs and adjectives as nouns too.
        uses = (
            0 if kind == kinds.VERB or role == ADVERB else int(ANYWHERE) ^ (STANDS_ALONE if flags & ONE_LETTER else 0)
        )
    elif role >= ADVERB:
        uses = 0
    else:
        uses = CONTINUES | (CLOSES if order == NOUN_FIRST and follows_noun else OPENS)
    if flags & VAGUE:
        uses &= ~(OPENS | STANDS_ALONE)
    return uses & ~STANDS_ALONE if flags & VAGUE_ALONE else uses
