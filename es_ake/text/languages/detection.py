"""Telling a text's language. A text is English unless there is good evidence that it is not."""

from es_ake.text.lexicon import english

_SAMPLE_PARTS, _PART_CHARS = 4, 300
# Not "of", "in", "to" or "for", which other languages have too.
_ENGLISH_MARKERS = (" the ", " and ", " that ", " with ", " this ", " from ", " which ")
_CHARS_AN_ENGLISH_MARKER = 110
_SHORT_CHARS = 120


def detect(text: str) -> str:
    """The code of a cleaned text's language. Most English is settled here, in about a microsecond."""
    if len(text) > _SAMPLE_PARTS * _PART_CHARS:
        starts = range(0, len(text) - _PART_CHARS + 1, (len(text) - _PART_CHARS) // (_SAMPLE_PARTS - 1))
        text = " ".join([text[start : start + _PART_CHARS] for start in starts])
    # Each character of Chinese says several times as much as a letter, and so do its bytes.
    size = len(text) if text.isascii() else len(text.encode())
    needed = size // _CHARS_AN_ENGLISH_MARKER + 1
    found = 0
    for marker in _ENGLISH_MARKERS:
        found += text.count(marker)
        if found >= needed:
            return "en"
    if (
        size < _SHORT_CHARS
        and text.isascii()
        and "'" not in text
        and english().foreign.isdisjoint(text.lower().split())
    ):
        return "en"
    from es_ake.text.languages.evidence import weigh

    return weigh(text)
