"""The words of TeX, without its commands and formulas."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from es_ake.text.clean.edits import GAP, SENTENCE_BREAK, Edit, omission
from es_ake.text.clean.rules import Rule

_ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    "u": "\u0306",
    ".": "\u0307",
    '"': "\u0308",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "c": "\u0327",
    "k": "\u0328",
}
_LETTERS = dict(zip("ss ae AE oe aa AA o O l L".split(), "ßæÆœåÅøØłŁ", strict=True))
_LETTER = "|".join(_LETTERS)
_ACCENTED = re.compile(
    rf"""(?P<group>\{{)?\\(?:
        (?P<accent>[`'^~=."]|[uvcrHk](?=[{{ ]))\ ?\{{\\?(?P<braced>[a-zA-Z])\}}
        # Without braces it may be an escaped quotation mark, so it must be on a likely letter inside a word.
        |(?(group)|(?<=[^\W\d]\\))(?P<bare_accent>[`'^~"])\\?(?P<bare>(?(group)[a-zA-Z]|[aeiouyn]))
        |(?P<letter>{_LETTER})(?(group)|\{{\}})
    )(?(group)\}})""",
    re.VERBOSE,
)

_FORMULA = re.compile(
    r"""\$\$[^$]{1,2000}+\$\$
    |\\\[(?=\s|\\)(?:[^\\]++|\\[^\[\]])*+\\\]
    |\\\((?:[^\\]++|\\[^()])*+\\\)
    |\\begin\{(?P<environment>equation|align|eqnarray|gather|multline|displaymath|verbatim|lstlisting|minted|tikzpicture)
        (?:[^\\]++|\\(?!(?:begin|end)\{(?P=environment)))*+\\end\{[\w*]++\}
    # Prices and shell variables fail these tests of what stands beside each dollar sign.
    |\$(?<!\\\$)(?:(?<![A-Z]\$)|(?=[_^]))(?!\s|\d[\d.,]*+\w{0,2}\ [^\W\d]{2})
        (?P<inline>[^$\n]{1,300}+)(?<![\s(])\$(?!\w)""",
    re.VERBOSE,
)
_SYMBOL = re.compile(r"[_^]?\{?(?P<plain>[^\W_]{1,3})\}?|\\(?P<greek>[a-zA-Z]{2,7})")

_REFERENCES = (
    r"\w{0,6}cite\w*+|\w{0,4}ref|label|url|begin|end|input|include\w*+|usepackage|documentclass|bib\w++"
    r"|(?:re)?new\w++|set\w++|[vh]space|\w{0,10}style|(?:text)?color"
)
_COMMAND = re.compile(
    rf"""(?P<reference>~?\\(?:{_REFERENCES})\*?(?:\[[^\[\]]*+\]){{0,2}}\{{[^{{}}]*+\}}(?:\[[^\[\]]*+\])?)
    |(?P<style>\\(?:emph|text\w*+|underline|mbox)\{{|\{{\\(?:em|it|bf|sc|tt|sl|rm)(?:shape|series)?\s)
    |(?P<block>\\[a-zA-Z]++\*?(?:\[[^\[\]]*+\])?\{{)
    |(?P<comment>^[ \t]*+%.*+)
    |(?P<escape>\\(?=[&%_#]))
    |(?P<tie>(?<=[\w.])~(?=\w))
    |(?P<open>\{{)
    |(?P<close>\}})""",
    re.VERBOSE | re.MULTILINE,
)
_EDGES = {"style": "", "open": "", "block": SENTENCE_BREAK}
_REPLACEMENTS = {"reference": GAP, "comment": "", "escape": "", "tie": " "}


def _accent_edits(text: str) -> Iterator[Edit]:
    for found in _ACCENTED.finditer(text):
        if found["letter"]:
            yield *found.span(), _LETTERS[found["letter"]]
        else:
            letter, accent = found["braced"] or found["bare"], found["accent"] or found["bare_accent"]
            yield *found.span(), unicodedata.normalize("NFC", letter + _ACCENTS[accent])


def _formula_edits(text: str) -> Iterator[Edit]:
    for formula in _FORMULA.finditer(text):
        start, end = formula.span()
        is_in_word = text[start - 1 : start].isalnum() or text[end : end + 1] == "-"
        symbol = _symbol(formula["inline"] or "") if is_in_word else None
        yield (start, end, symbol) if symbol else omission(text, start, end)


def _symbol(formula: str) -> str | None:
    """The plain form of a formula that can be part of a word, as in $k$-means and CO$_2$."""
    if not (symbol := _SYMBOL.fullmatch(formula)):
        return None
    if name := symbol["greek"]:
        with suppress(KeyError):
            case = "SMALL" if name.islower() else "CAPITAL"
            return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
    return symbol["plain"]


def _command_edits(text: str) -> Iterator[Edit]:
    opened: list[str] = []
    for found in _COMMAND.finditer(text):
        kind = found.lastgroup or ""
        if kind in _EDGES:
            opened.append(_EDGES[kind])
            yield *found.span(), opened[-1]
        elif kind != "close":
            yield *found.span(), _REPLACEMENTS[kind]
        elif opened:
            yield *found.span(), opened.pop()


ACCENTS = Rule({"\\": rf"""[`'^~=."][\\{{a-zA-Z]|[uvcrHk]\{{|(?:{_LETTER})[{{}}]"""}, _accent_edits)
FORMULAS = Rule({"$": r"[^\s$][^$\n]{0,150}+(?<!\s)\$(?!\w)|\$", "\\": r"[(\[]|begin\{"}, _formula_edits)
COMMANDS = Rule({"\\": r"[a-z]{3,30}+\*?[{\[]|(?<=\{\\)[a-z]{2,10}+ "}, _command_edits)
