"""A field's text as a reader should see it."""

import html
import re

from es_ake.text.clean import clean

# A page can hold a megabyte of these before its first word, and the cleaner takes long to read past them.
_UNSEEN = re.compile(r"<(script|style)(?=[\s>])[^<>]*+>.*?(?:</\1\s*>|\Z)|;base64,[\w+/=]{200,}+", re.I | re.DOTALL)
_TAG = re.compile("<[a-zA-Z][^<>]*+>")
_LONGEST_TITLE = 2000


def without_unseen(text: str) -> str:
    """A text without its scripts, styles and embedded files. It is quick, and leaves the other markup."""
    return _UNSEEN.sub("", text) if "</" in text or ";base64," in text else text


def markup(text: str) -> list[str]:
    """A page's tags, scripts and styles."""
    return [found[0] for pattern in (_UNSEEN, _TAG) for found in pattern.finditer(text)]


def plain(text: str, length: int, start: int = 0) -> str:
    """The cleaned text of about `length` characters from `start`. No tag is cut in two."""
    piece = text[start : start + length]
    if start and 0 <= (closing := piece.find(">")) < piece.find("<"):
        piece = piece[closing + 1 :]
    if start + length < len(text) and (opening := piece.rfind("<")) > piece.rfind(">") >= 0:
        piece = piece[:opening]
    return clean(piece).text


def plain_title(text: str) -> str:
    """A title on one line. A tag that it never closes is one that it talks about."""
    text = text[:_LONGEST_TITLE]
    return " ".join((clean(text).text if "</" in text else html.unescape(text)).split())
