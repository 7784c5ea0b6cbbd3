"""The prose of HTML or XML: whole pages, fragments, or a few tags in plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from es_ake.text.clean.code import is_name
from es_ake.text.clean.edits import SENTENCE_BREAK, Edit, Passage, keeping

_NAME = r"[a-zA-Z][\w:.-]{0,40}+"
_ATTRIBUTE = r"""\s*+[\w:@.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?+"""
_TAG = rf"{_NAME}(?:(?=\s)(?:{_ATTRIBUTE}){{0,50}}+)?+\s*+/?>|/{_NAME}\s*+>"
_DECLARATION = r"(?:!(?i:doctype)|\?xml)[^<>]*+>"
# The parser would swallow the text after these, and rescan it for each one.
_STRAY_BRACKET = re.compile(rf"<(?!{_TAG}|{_DECLARATION}|!--)", re.ASCII)
_END_TAG = re.compile(rf"</({_NAME})\s*+>", re.ASCII)
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")
# A line break after a hyphen stays, for the sake of the broken word.
_LOOSE_SPACE = re.compile(r"\s(?:\s+|(?<=[^-]\n))")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INLINE = _names(
    "a abbr acronym b bdi bdo big bold cite code data dfn em emphasis font i ins italic kbd mark named-content "
    "nobr q ruby s samp sc small span strong sub time tt u underline var wbr"
)
_NOT_PROSE = _names(
    "annotation audio button canvas datalist del footer iframe label math nav noscript object rp rt select svg "
    "template textarea video"
)
_RAW = _names("script style")
_CHROME_ROLES = _names("alertdialog banner complementary contentinfo dialog menu menubar navigation search")
_CHROME_CLASSES = _names(
    "breadcrumb breadcrumbs footer nav navbar navigation pagination sidebar site-footer site-header skip-link"
)
_CONSENT_NOTICE = re.compile(r"(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|consent|dialog|law|modal|notice|popup|sdk)")
_CONTAINERS = _names("a aside div header ol section table ul")
_RUNNING_TEXT = _names("article body div html li p td")
_OFTEN_UNCLOSED = _names("b body br dd div dt em h1 h2 h3 head hr html i li ol p span strong td th tr ul wbr")
_SURE_TAG = re.compile(
    rf"""<(?:/{_NAME}>|{_NAME}\s*+/>|{_NAME}\s++{_NAME}=|!--|!\[CDATA|(?i:{"|".join(sorted(_OFTEN_UNCLOSED))})>)""",
    re.ASCII,
)


def has_tags(text: str) -> bool:
    """Whether the text has any tag that is surely one, unlike the brackets of a formula."""
    return _SURE_TAG.search(text) is not None


def html_edits(text: str, keep_lines: bool) -> Iterator[Edit]:
    """Leave the prose, with a sentence break at each block's edge. `keep_lines` keeps the source's line breaks."""
    reader = _Reader(text, keep_lines)
    # With no line breaks and no entities, the parser's columns are offsets and its text has the source's length.
    markup = _STRAY_BRACKET.sub("_", _CDATA_MARK.sub(_as_tag, text)).replace("\n", " ").replace("&", "_")
    comments, end, rest = markup.rpartition("-->")
    reader.feed(comments + end + rest.replace("<!--", "_!--"))
    reader.close()
    return keeping(reader.passages(), len(text))


def _as_tag(mark: re.Match[str]) -> str:
    """An empty tag as long as a CDATA mark, so that the markup which feeds put inside the section is read too."""
    return "<p>" if mark[0] == "]]>" else "<p      >"


class _Reader(HTMLParser):
    """Collects the stretches of text between tags, and forgets those of an element that is not prose as it closes.

    So an element that is never closed hides nothing.
    """

    def __init__(self, text: str, keep_lines: bool) -> None:
        super().__init__()
        self._text = text
        self._last_end_tag = {match[1].lower(): match.start() for match in _END_TAG.finditer(text)}
        self._reflow = not keep_lines and not _RUNNING_TEXT.isdisjoint(self._last_end_tag)
        self._open: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
        self._kept: list[Passage] = []
        self._preformatted: list[Passage] = []
        self._separator = ""
        self._link_end = -1

    def passages(self) -> Iterator[Passage]:
        # Preformatted text is code, unless it is all there is, as in a mail archive.
        for separator, start, end in self._kept or self._preformatted:
            if self._reflow:
                for space in _LOOSE_SPACE.finditer(self._text, start, end):
                    yield separator, start, space.start()
                    separator, start = " ", space.end()
            yield separator, start, end

    @property
    def _position(self) -> int:
        return self.getpos()[1]

    def set_cdata_mode(self, elem: str, **options: Any) -> None:
        """Skip a script or a style, unless this is prose that mentions "<script>"."""
        if elem in _RAW and (self._reflow or self._last_end_tag.get(elem, -1) > self._position):
            super().set_cdata_mode(elem, **options)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        source = self.get_starttag_text() or ""
        if not self._is_markup(tag, attrs, source):
            self.handle_data(source)
            return
        self._open[tag].append((len(self._kept), self._is_hidden(tag, dict(attrs))))
        if tag == "sup":
            self._separator = self._separator or " "
        elif tag not in _INLINE or (tag == "a" and self._position == self._link_end):
            self._separator = SENTENCE_BREAK

    def handle_endtag(self, tag: str) -> None:
        first, hidden = self._open[tag].pop() if self._open[tag] else (len(self._kept), False)
        if tag == "pre":
            self._preformatted += self._kept[first:]
        elif tag == "a":
            self._link_end = self._position + len("</a>")
        elif tag == "code" and first < len(self._kept):
            _, start, end = self._kept[first]
            hidden = first + 1 < len(self._kept) or not is_name(self._text[start:end])
        if hidden:
            del self._kept[first:]
        if hidden or (tag not in _INLINE and tag != "sup"):
            self._separator = SENTENCE_BREAK

    def handle_data(self, data: str) -> None:
        if self.cdata_elem:
            return
        start, end = self._position, self._position + len(data)
        if self._reflow or self._separator:
            start = end - len(data.lstrip())
            if start > self._position:
                self._separator = self._separator or " "
        if start < end:
            stop = self._position + len(data.rstrip()) if self._reflow else end
            self._kept.append((self._separator, start, stop))
            self._separator = " " if stop < end else ""

    def _is_markup(self, tag: str, attrs: list[tuple[str, str | None]], source: str) -> bool:
        """Tell a tag from "List<String>" and from "a <b and c> d"."""
        if source.endswith("/>") or '="' in source or "='" in source:
            return True
        closed = self._last_end_tag.get(tag, -1) > self._position
        if self._reflow and tag in _RAW:
            return True
        if not attrs:
            return closed or (tag in _OFTEN_UNCLOSED and (source.islower() or source.isupper()))
        return (closed and (len(tag) > 1 or attrs == [("hidden", None)])) or attrs[0][1] is not None

    def _is_hidden(self, tag: str, attrs: dict[str, str | None]) -> bool:
        if tag in _NOT_PROSE or tag == "pre" or "hidden" in attrs or attrs.get("role") in _CHROME_ROLES:
            return True
        if tag == "aside":
            return not self._open["article"]
        if "display:none" in (attrs.get("style") or "").replace(" ", ""):
            return True
        names = f"{attrs.get('class')} {attrs.get('id')}".lower()
        return tag in _CONTAINERS and bool(_CHROME_CLASSES.intersection(names.split()) or _CONSENT_NOTICE.search(names))
