"""Tags in braces and brackets: Liquid, Jinja, Hugo and wiki templates, WordPress shortcodes and BBCode."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import GAP, Edit, omission
from es_ake.text.clean.rules import Rule

_LONGEST_TEMPLATE = 10_000
_BRACES = re.compile(r"\{[{%]|[%}]\}")
_CODE_TAG = re.compile(r"\{[{%][-<% ]*+(?P<end>end|/ ?)?(?:highlight|codeblock|comment)\b")
_SHOWN_ATTRIBUTE = re.compile(r"""\s(?:text|title|caption|heading|quote|content)=(?:"([^"{}]++)"|'([^'{}]++)')""")
# In a wiki's {{lang|fr|pain perdu}}, the last argument without a name is the one that is shown.
_SHOWN_ARGUMENT = re.compile(r"\{\{\w[^|{}]*+(?:\|[^|={}]*+(?=\|))*+\|([^|={}]++)(?:\|[^|={}]*+=[^|{}]*+)*+\}\}")

_NAME = r"[a-zA-Z][\w-]{0,40}+"
_VALUE = r"""(?:"[^"\[\]]*+"|[^\s\[\]]++)"""
_SHORTCODE = re.compile(
    rf"\[(?<!\[\[)(?P<end>/)?(?P<name>{_NAME})(?P<settings>[=:]{_VALUE})?"
    rf"(?P<attributes>(?: ++[\w-]++={_VALUE})*+) *+(?P<empty>/)?\](?(end)|(?!\())"
)
_STYLES = frozenset("b i u s em strong url color size font".split())


def _template_edits(text: str) -> Iterator[Edit]:
    spans = _template_spans(text)
    at = 0
    while at < len(spans):
        start, end = spans[at]
        at += 1
        if (tag := _CODE_TAG.match(text, start)) and not tag["end"] and at < len(spans):
            closing = _CODE_TAG.match(text, spans[at][0])
            if closing and closing["end"]:
                yield omission(text, start, spans[at][1])
                at += 1
                continue
        yield from _tag_edits(text, start, end)


def _template_spans(text: str) -> list[tuple[int, int]]:
    """The outermost pairs of braces. A pair that is never closed hides nothing."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for braces in _BRACES.finditer(text):
        if braces[0][0] == "{":
            opened.append(braces.start())
        elif opened and braces.end() - (start := opened.pop()) <= _LONGEST_TEMPLATE:
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, braces.end()))
    return spans


def _tag_edits(text: str, start: int, end: int) -> Iterator[Edit]:
    """Take a tag out, but for the words that it shows to a reader."""
    argument = _SHOWN_ARGUMENT.fullmatch(text, start, end)
    for shown in [argument] if argument else _SHOWN_ATTRIBUTE.finditer(text, start, end):
        first, last = shown.span(shown.lastindex or 0)
        yield start, first, GAP
        start = last
    yield omission(text, start, end)


def _shortcode_edits(text: str) -> Iterator[Edit]:
    tags = list(_SHORTCODE.finditer(text))
    closed = {tag["name"].lower() for tag in tags if tag["end"]}
    for tag in tags:
        name = tag["name"].lower()
        # A bare [word] is an editor's insertion, and [n=12] is a note.
        has_settings = tag["attributes"] or tag["empty"] or (len(name) > 2 and (tag["settings"] or "_" in name))
        if name in closed and name in _STYLES:
            yield *tag.span(), ""
        elif name in closed or has_settings:
            yield from _tag_edits(text, *tag.span())


# In a set of sets, such as {{a}, {b}}, a single brace comes next.
TEMPLATES = Rule({"{": r"%|\{(?![^{}]{0,150}+(?:\}(?!\})|\{(?!\{)))"}, _template_edits)
SHORTCODES = Rule({"[": r"/[a-zA-Z]|[a-z]{2,40}+(?:[_:=]\S|[\w-]{0,40}+ [\w-]{1,40}+=)"}, _shortcode_edits)
