"""Whether an English word may take the form of its key, which is singular and American, or must keep its letters."""

import re
from functools import cache

from es_ake.text.languages.english.lexicon import UNKNOWN, english
from es_ake.text.languages.english.usage import usage
from es_ake.text.lexical_attrs import ADVERB_SHARE, NAME_SHARE, NOUN_SHARE

PREFIXED = re.compile(r"(anti|multi|non|pre|pseudo|quasi|semi)(.+)").fullmatch
"""Matches a word whose prefix is usually hyphenated where dictionaries lack the word."""

_MOSTLY = 200
"""A share of a word's senses, out of 255."""
_LONGEST_BARE_ACRONYM = 3
_SHOUTED_WORD_ZIPF = 3.5
_SHORTEST_TELLING_ENDING = 5


def written_form(text: str, key: str, is_head: bool, has_names: bool, is_alone: bool) -> str:
    """A word as a value spells it. Only a phrase's head loses its plural, so "weapons program" stays."""
    lower = text.lower()
    if lower == key or key.isupper() or not lower.replace("'", "").isalnum():
        return key
    if "'" in lower:
        return lower
    if text[-1] == "s" and text[:-1].isupper():
        return key
    known = usage()
    if lower in known.class_plurals and (is_alone or (is_head and not has_names)) and not text.isupper():
        return key
    if has_names and text[0].isupper():
        return lower
    if lower[-1] != "s" and lower not in known.irregular_plurals:
        return key
    return key if is_head and lower not in known.own_plurals and _is_plural(text, lower, key) else lower


def _is_plural(text: str, lower: str, key: str) -> bool:
    lexicon = english()
    if text.isupper():
        return len(text) > _LONGEST_BARE_ACRONYM and lexicon.zipf(key) >= _SHOUTED_WORD_ZIPF and not is_name_only(lower)
    if _has_senses(lower):
        return not is_name_only(lower)
    if lower in lexicon.rows:
        return text == lower or lexicon.zipf(key) > lexicon.zipf(lower)
    if key in lexicon.rows:
        return not _has_senses(key) or not is_name_only(key)
    # "autoencoders" ends in an ordinary plural.
    endings = (lower[start:] for start in range(1, len(lower) - _SHORTEST_TELLING_ENDING + 1))
    return text == lower or any(not is_name_only(ending) for ending in endings)


def _has_senses(word: str) -> bool:
    return _columns()[0][english().rows.get(word, UNKNOWN)]


def is_name_only(word: str) -> bool:
    """Whether dictionaries have a lower-case word mostly as a name, or not at all."""
    return _columns()[1][english().rows.get(word, UNKNOWN)]


@cache
def _columns() -> tuple[list[bool], list[bool]]:
    """Those two for each row of the lexicon, since numpy is slow to give one number."""
    attrs = english().lexical_attrs
    has_senses = attrs[:, NOUN_SHARE : ADVERB_SHARE + 1].any(axis=1)
    return has_senses.tolist(), (~has_senses | (attrs[:, NAME_SHARE] >= _MOSTLY)).tolist()
