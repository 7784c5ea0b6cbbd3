"""The prose of Markdown."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from es_ake.text.clean.code import is_code, is_name
from es_ake.text.clean.edits import SENTENCE_BREAK, Edit, Passage, keeping

# Each starts with a literal, which the regex engine finds quickly. The key is a character that it needs.
_MARKS = {
    "#": re.compile(r"#(?<![^\n]#)#{0,5} +\S"),
    "]": re.compile(r"\](?:\((?:https?:|[#/]|\.\.?/|[\w-]{2,40}+(?:/|\.[a-z]{2}))|: +https?:)"),
    "*": re.compile(r"\*(?<![\w*]\*)\*{0,2}[^\W_][^*\n]{1,200}+(?<!\s)\*(?!\w)"),
    "_": re.compile(r"_(?<!\w_)_?[^\W_][^_\n]{1,200}+(?<!\s)_(?![^\W_])"),
    "`": re.compile(r"`(?<![\w`]`)[^\s`][^`\n]{0,200}+(?<!\s)`(?![\w`])"),
    "|": re.compile(r"\| ?:?---"),
}
_FENCE = re.compile(r"^[ >]{0,8}+(?:`{3,}|~~~)[ \w+#-]{0,30}$", re.MULTILINE)
_TABLE_RULE = re.compile(r"\|[ \t|:-]*")
_INLINE = frozenset(["Emphasis", "Strong", "Strikethrough", "Link"])

SIGNS = frozenset([*_MARKS, "~"])
"""Text with none of these characters is not Markdown."""

# Formulas in a long paper match a mark now and then; Markdown has them throughout.
_CHARACTERS_A_MARK = 1500
# The parser returns all events at once, so a long text is read in pieces.
_PIECE = 100_000
_MOST_CELLS_A_CHARACTER = 4


def is_markdown(text: str) -> bool:
    """Whether the text has a code fence, or enough other marks for its length."""
    if (("`" in text and "```" in text) or ("~" in text and "~~~" in text)) and _FENCE.search(text):
        return True
    wanted = len(text) // _CHARACTERS_A_MARK + 1
    for sign, mark in _MARKS.items():
        if (first := text.find(sign)) >= 0:
            wanted -= len(list(islice(mark.finditer(text, first, text.rfind(sign) + 50), wanted)))
            if not wanted:
                return True
    return False


def markdown_edits(text: str) -> Iterator[Edit]:
    """Leave the prose and any HTML, with a sentence break at each block's edge."""
    return keeping(_passages(text), len(text))


def _passages(text: str) -> Iterator[Passage]:
    start = 0
    while start < len(text):
        end = _piece_end(text, start)
        yield from ((separator, start + a, start + b) for separator, a, b in _read(text[start:end]))
        start = end


def _piece_end(text: str, start: int) -> int:
    """A blank line, or the end of the fence that holds it, if there is one in reach."""
    limit = min(start + 2 * _PIECE, len(text))
    end = text.find("\n\n", start + _PIECE, limit)
    if end > 0 and text.count("```", start, end) % 2 and (fence := text.find("```", end, limit)) > 0:
        return fence + len("```")
    return end if end > 0 else limit


def _read(text: str) -> Iterator[Passage]:
    separator = SENTENCE_BREAK
    done = 0
    for kind, detail, start, end in _events(text):
        if start < done and kind != "End":
            continue
        if kind in ("Text", "Html", "InlineHtml"):
            kept = start, end
        elif kind == "Code" and is_name(name := text[start:end].strip("`").strip()):
            kept = (first := text.find(name, start, end)), first + len(name)
        elif kind == "CodeBlock" and not _is_code_block(text[start:end], detail):
            kept, separator = (start, end), SENTENCE_BREAK
        else:
            if kind in ("Image", "CodeBlock"):
                done = end
            if kind == "SoftBreak":
                separator = separator or "\n"
            elif kind not in _INLINE and not (kind == "End" and detail in _INLINE):
                separator = SENTENCE_BREAK
            continue
        if done <= kept[0] < kept[1]:
            yield separator, *kept
            separator, done = "", kept[1]


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, flat: a kind, what it carries, a start and an end. An element's kind is its name."""
    import pyromark

    options = pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
    # The parser pads each row to its table's width, so a wide header over many short lines would fill the memory.
    columns = max((rule.count("|") for rule in _TABLE_RULE.findall(text)), default=0)
    if columns * text.count("\n") <= _MOST_CELLS_A_CHARACTER * len(text):
        options |= pyromark.Options.ENABLE_TABLES
    # The parser counts bytes, which in ASCII are characters.
    for event, span in pyromark.events_with_range(text.encode("ascii", "replace").decode(), options=options):
        kind, detail = _variant(event)
        if kind == "Start":
            kind, detail = _variant(detail)
        elif kind == "End":
            detail = _variant(detail)[0]
        yield kind, detail, span["start"], span["end"]


def _variant(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _is_code_block(block: str, kind: object) -> bool:
    """An indented paragraph, or all that follows a stray fence or a row of tildes, is a code block to the parser."""
    fenced = kind != "Indented" and not block.startswith("~~~~") and block.rstrip().endswith(block[:3])
    return fenced or is_code(block)
