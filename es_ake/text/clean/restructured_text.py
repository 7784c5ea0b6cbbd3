"""The directives, roles and literal blocks of reStructuredText."""

import re
from collections.abc import Iterator

from es_ake.text.clean.code import is_name
from es_ake.text.clean.edits import Edit, around, omission
from es_ake.text.clean.rules import Rule

_INDENTED = r"(?:(?:\n[ \t]*+(?=\n))*+\n(?P={0})[ \t].*+)"
_NO_PROSE = r"code(?:-block)?|sourcecode|literalinclude|doctest|test\w++|toctree|autosummary|index|math|raw|graphviz"
_BLOCK = re.compile(
    rf"""^(?P<hidden>[ \t]*+)\.\.\ (?:{_NO_PROSE})::.*+{_INDENTED.format("hidden")}*+
    |^[ \t]*+\.\.\ (?:_.*+|(?:\|[^|\n]++\|\ )?[\w:-]++(?<=::)\ *+(?:\S++\ *+$|[^\s(]++\(.*+)?)
    |^[ \t]++:[\w-]++:(?:\ (?<!caption:\ )(?<!synopsis:\ ).{{0,40}}+$|(?=\s)|$)
    |^[ \t]*+:\w++(?:\ [\w.*]++){{0,2}}:(?=\ )
    |^(?P<literal>[ \t]*+)(?!\.\.\ ).*+(?<=::)(?P<code>(?=\n\n){_INDENTED.format("literal")}++)""",
    re.VERBOSE | re.MULTILINE,
)
_INLINE = re.compile(
    r"""(?<!\w):(?:\w{1,20}+:){0,2}(?P<role>[\w-]{1,30}+):`(?P<text>[^`<\s]++(?:\s++[^`<\s]++)*+)\s*+(?P<target><[^`<>]*+>)?`
    |`(?P<link>[^`<\s]++(?:\s++[^`<\s]++)*+)\s*+(?:<[^`<>]*+>)?`__?(?!\w)""",
    re.VERBOSE,
)
_WORDS = re.compile(r"[^\W_]++(?:[ \n'-]++[^\W_]++)++")


def _block_edits(text: str) -> Iterator[Edit]:
    for block in _BLOCK.finditer(text):
        yield block.start("code" if block["code"] else 0), block.end(), "\n"


def _inline_edits(text: str) -> Iterator[Edit]:
    for inline in _INLINE.finditer(text):
        if inline["link"]:
            yield from around(inline, "link")
        elif inline["role"] != "math" and (
            inline["target"] or is_name(inline["text"]) or _WORDS.fullmatch(inline["text"])
        ):
            yield from around(inline, "text")
        else:
            yield omission(text, *inline.span())


BLOCKS = Rule(
    {
        ":": r":(?:\n\n[ \t]|(?<=[a-z]::)(?: \S|\n|\Z))|param \w|returns?: ",
        "_": r"(?<=\.\. _)",
    },
    _block_edits,
)
INLINE = Rule({"`": r"(?<=\w:`)\S|__?(?!\w)"}, _inline_edits)
