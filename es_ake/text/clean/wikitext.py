"""The links, emphasis and footnotes of MediaWiki. Its templates are like any others."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import GAP, Edit
from es_ake.text.clean.rules import Rule

_MARKUP = re.compile(
    r"""(?=[<\[\]'_\#])(?:  # This test spares most characters the others.
    (?P<footnote><ref\b[^<>]*+(?:(?<=/)>|>(?:[^<]++|<(?!/?ref\b))*+</ref>))
    |(?P<file>\[\[\w++:[^|\[\]\n]{1,200}?\.\w{3,4}+(?:\|(?:[a-z]++|\w+px|\w++=[^|\[\]]*+)(?=[|\]]))*+(?:\||(?=\]\])))
    |(?P<link>(?<![\w\]])\[\[(?=[^\[\]\n]++\]\])(?:[^|\[\]\n]++\||:?[A-Z]\w++:(?=\S))?)
    |(?P<end>\]\])
    |(?P<emphasis>'{2,5})
    |(?P<switch>__[A-Z]++__|\#REDIRECT))""",
    re.VERBOSE,
)


def _edits(text: str) -> Iterator[Edit]:
    opened: list[str] = []
    for markup in _MARKUP.finditer(text):
        match markup.lastgroup:
            case "file" | "link":
                # A link's words are part of their sentence, and a caption's are not.
                opened.append(GAP if markup.lastgroup == "file" else "")
                yield *markup.span(), opened[-1]
            case "end":
                if opened:
                    yield *markup.span(), opened.pop()
            case "emphasis":
                yield *markup.span(), ""
            case _:
                yield *markup.span(), GAP


RULE = Rule({"[": r"\[(?<![\w\]]\[\[)[^\W\d]\w[^\[\]\n]{0,150}+(?:\]\]|\[\[)", "<": r"/ref>"}, _edits)
