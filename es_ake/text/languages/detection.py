"""Telling a text's language. A text is English unless there is good evidence that it is not."""

import re

from es_ake.text.languages.english.lexicon import english

# Not "in", "is", "to" or "for", which are common in other languages too.
_FIND_ENGLISH = re.compile(" (?:the|of|and|that|with|this|are|from|which) ").search
_TYPOGRAPHY = re.compile("[‘“”–—…•©®™°€£]")
_SHORT_CHARS = 120
_LONG_CHARS = 2400
_SAMPLE_PARTS = 12
_SHORT_SAMPLE_PARTS = 4
_SHORT_SAMPLE_CHARS = 320
_MAX_BYTES_PER_CHAR = 1.2


def detect(text: str) -> str:
    """The code of a cleaned text's language. Most English is settled here, in a microsecond or two."""
    if len(text) > _LONG_CHARS:
        text = _sample(text, _SAMPLE_PARTS, _LONG_CHARS)
    size, is_ascii = len(text), text.isascii()
    is_latin = is_ascii or len(text.encode()) < _MAX_BYTES_PER_CHAR * size
    if size >= _SHORT_CHARS and is_latin:
        # English must run through the text, since a paper in any language may have an English title or references.
        step = size // (2 if size < 4 * _SHORT_CHARS else 3 if size < _LONG_CHARS else 5)
        for start in range(0, size - step + 1, step):
            if not _FIND_ENGLISH(text, start, start + step):
                break
        else:
            return "en"
    plain = text if is_ascii or not is_latin else _TYPOGRAPHY.sub(" ", text.replace("’", "'"))
    has_elision = plain.count("'") > plain.count("'s") + plain.count("'t")
    looks_english = plain.isascii() and not has_elision and english().foreign.isdisjoint(plain.lower().split())
    if looks_english and (size < _SHORT_CHARS or _FIND_ENGLISH(text)):
        return "en"
    from es_ake.text.languages import evidence

    short_sample = (
        _sample(text, _SHORT_SAMPLE_PARTS, _SHORT_SAMPLE_CHARS) if is_latin and size > 2 * _SHORT_SAMPLE_CHARS else ""
    )
    return (short_sample and evidence.plain_prose(short_sample)) or evidence.weigh(text, looks_english)


def _sample(text: str, parts: int, size: int) -> str:
    step = len(text) // parts
    return " ".join([text[start : start + size // parts] for start in range(0, parts * step, step)])
