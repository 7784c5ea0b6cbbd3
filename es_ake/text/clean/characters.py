"""One spelling for characters that look alike: entities, ligatures, accents, spaces and invisible marks."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from es_ake.text.clean.edits import SENTENCE_BREAK, Edit

_ENTITY = re.compile(
    r"&(?:amp;)*(?:(#\d{1,8}|#[xX][\da-fA-F]{1,8}|[a-zA-Z]\w{1,31});|(nbsp|quot|amp)\b(?!=))", re.ASCII
)

_SPACES = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\xa0\u1680\u2000-\u200a\u202f\u205f\ud800-\udfff"
_INVISIBLE = "\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
_LIGATURES = "Ĳĳﬀ-ﬆ"
_FULL_WIDTH = "０-９Ａ-Ｚａ-ｚ"
_COMBINING = "\u0300-\u034e\u1161-\u11c2\u3099\u309a"
_FIXED = {
    **dict.fromkeys("\r\x0b\x0c\x85\u2028", "\n"),
    **dict.fromkeys("\u2010\u2011\ufe63", "-"),
    "\u2029": SENTENCE_BREAK,
}

ODD = re.compile(f"[{_SPACES}{_INVISIBLE}{_LIGATURES}{_FULL_WIDTH}{_COMBINING}{''.join(_FIXED)}\xad]")
"""Any character that `character_edits` may change."""

_ODD_RUN = re.compile(
    r"(?P<colour_code>\x1b\[[0-9;]{0,30}[mK])"
    f"|(?P<space>[{_SPACES}])"
    "|(?P<soft_hyphen>\xad(?:[ \t]*+\r?\n[ \t]*+(?=\\w))?)"
    f"|(?P<invisible>[{_INVISIBLE}]|\r(?=\n))"
    # Full-width signs are Chinese and Japanese punctuation too, so they change only inside a Latin term.
    f"|(?P<compatible>[{_LIGATURES}]|[{_FULL_WIDTH}](?:[＋＃]++|[－．＆](?=[{_FULL_WIDTH}]))?)"
    f"|(?P<combining>[{_COMBINING}]{{1,8}})"
    "|(?P<fixed>.)"
)


def entity_edits(text: str) -> Iterator[Edit]:
    """Decode character references, also those that were escaped twice."""
    for match in _ENTITY.finditer(text):
        name = match[1] or match[2]
        # `unescape` alone would read the start of an unknown name, such as "&note;", as an entity.
        if name[0] == "#" or f"{name};" in html5:
            yield match.start(), match.end(), unescape(f"&{name};")


def character_edits(text: str) -> Iterator[Edit]:
    """Replace every odd character with its plain form."""
    done = 0
    # Searching for the bare character class is several times faster than searching for the alternatives.
    for odd in ODD.finditer(text):
        if odd.start() < done or not (run := _ODD_RUN.match(text, odd.start())):
            continue
        start, end = run.span()
        match run.lastgroup:
            case "colour_code":
                plain = ""
            case "space":
                plain = " "
            case "soft_hyphen":
                # PDF converters also write it for the dash of a range.
                plain = "-" if text[start - 1 : start].isdigit() else ""
            case "invisible":
                # Arabic and Indic scripts spell with the zero-width joiners.
                plain = run[0] if run[0] in "\u200c\u200d" and "\u0600" <= text[start - 1 : start] <= "\u0dff" else ""
            case "compatible":
                plain = unicodedata.normalize("NFKC", run[0])
            case "combining":
                start = max(start - 1, done)
                plain = unicodedata.normalize("NFC", text[start:end])
            case _:
                plain = _FIXED[run[0]]
        yield start, end, plain
        done = end
