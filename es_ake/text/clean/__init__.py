"""From text as it really is (HTML, Markdown, PDF output) to plain text, with the way back to the original's offsets."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from es_ake.results import PART_SEPARATOR, Document
from es_ake.text.clean import (
    machine_output,
    mail,
    markdown,
    posts,
    restructured_text,
    templates,
    tex,
    timed_lines,
    unspaced,
    wikitext,
)
from es_ake.text.clean.characters import ODD, character_edits, entity_edits
from es_ake.text.clean.edits import Edit, Revision
from es_ake.text.clean.front_matter import front_matter_edits
from es_ake.text.clean.html import has_tags, html_edits
from es_ake.text.clean.hyphenation import hyphenation_edits
from es_ake.text.clean.rules import Rule, Rules

__all__ = ["Cleaned", "clean"]

# Markup that the parsers of Markdown and HTML would misread.
_BEFORE_PARSING = (
    timed_lines.SUBTITLES,
    templates.TEMPLATES,
    wikitext.RULE,
    templates.SHORTCODES,
    restructured_text.BLOCKS,
    restructured_text.INLINE,
    tex.ACCENTS,
)
# What is left to these is free of code, and has the lines that a reader would see.
_AFTER_PARSING = (
    tex.FORMULAS,
    tex.COMMANDS,
    mail.QUOTES,
    mail.HEADERS,
    mail.FRAME,
    machine_output.STACK_TRACES,
    timed_lines.LOGS,
    timed_lines.TURNS,
    machine_output.USER_AGENTS,
    posts.RETWEETS,
    posts.LINKS,
    posts.HASHTAGS,
)
_RULES = Rules(*_BEFORE_PARSING, *_AFTER_PARSING)
_SIGNS = {"<", "&", *markdown.SIGNS, *_RULES.signs}
_PLAIN_BYTES = bytes(byte for byte in [9, *range(32, 127)] if chr(byte) not in _SIGNS)


class Cleaned:
    """A document's plain text. `unchanged` says that its offsets are the original's, so none needs mapping."""

    __slots__ = ("_parts", "_starts", "text", "unchanged")

    def __init__(self, text: str, starts: Sequence[int] = (), parts: Sequence[tuple[int, list[Revision]]] = ()) -> None:
        self.text = text
        self.unchanged = not parts
        self._starts = starts
        self._parts = parts

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]`, which lies within one part, stands in the original."""
        if self.unchanged:
            return start, end
        part = bisect_right(self._starts, start) - 1
        origin, revisions = self._parts[part]
        start, end = start - self._starts[part], end - self._starts[part]
        for revision in reversed(revisions):
            start, end = revision.original_start(start), revision.original_end(end)
        return origin + start, origin + max(start, end)


def clean(document: Document) -> Cleaned:
    """Clean each part of a document on its own, as a title may be plain where the body is HTML."""
    texts, starts, parts = [], [], []
    start = origin = 0
    moved = False
    for original in (document,) if isinstance(document, str) else document:
        text, revisions = _Draft(original).finished(signs) if (signs := _signs(original)) else (original, [])
        texts.append(text)
        starts.append(start)
        parts.append((origin, revisions))
        start += len(text) + len(PART_SEPARATOR)
        origin += len(original) + len(PART_SEPARATOR)
        moved = moved or bool(revisions)
    return Cleaned(PART_SEPARATOR.join(texts), starts, parts if moved else ())


def _signs(text: str) -> str:
    """The characters that may call for cleaning. Finding them is the one pass that plain text pays for."""
    return text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_BYTES).decode("utf-8", "surrogatepass")


class _Draft:
    """A text on its way through the steps that its signs call for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._revisions: list[Revision] = []

    def finished(self, signs: str) -> tuple[str, list[Revision]]:
        if ODD.search(signs):
            self._apply(character_edits(self._text))
        if self._text[:20].lstrip().startswith(("---", "+++")):
            self._apply(front_matter_edits(self._text))
        rules = _RULES.called_for(self._text)
        self._follow(rules, _BEFORE_PARSING)
        unparsed = self._text
        self._parse(signs)
        self._follow(rules if self._text is unparsed else _RULES.called_for(self._text), _AFTER_PARSING)
        if not signs.isascii() and unspaced.LETTER.search(signs):
            self._apply(unspaced.spacing_edits(self._text))
            self._apply(unspaced.wrap_edits(self._text))
        if "\n" in self._text and "-" in self._text:
            self._apply(hyphenation_edits(self._text))
        return self._text, self._revisions

    def _parse(self, signs: str) -> None:
        """Read any Markdown, HTML and entities."""
        page = "<" in signs and self._text.lstrip()[:5].lower() in ("<html", "<!doc", "<?xml", "<body", "<head")
        is_markdown = not page and not markdown.SIGNS.isdisjoint(signs) and markdown.is_markdown(self._text)
        if is_markdown:
            self._apply(markdown.markdown_edits(self._text))
        if "<" in signs and has_tags(self._text):
            self._apply(html_edits(self._text, keep_lines=is_markdown))
        if "&" in signs:
            # Feeds hold their HTML escaped.
            escaped_html = "<" not in signs and "&lt;/" in self._text
            if self._apply(entity_edits(self._text)):
                if escaped_html:
                    self._apply(html_edits(self._text, keep_lines=is_markdown))
                if ODD.search(_signs(self._text)):
                    self._apply(character_edits(self._text))

    def _follow(self, rules: list[Rule], stage: tuple[Rule, ...]) -> None:
        for rule in rules:
            if rule in stage:
                self._apply(rule.edits(self._text))

    def _apply(self, edits: Iterable[Edit]) -> bool:
        """Make the edits, and say whether there were any."""
        revision = Revision(self._text, edits)
        if revision.moves_offsets:
            self._revisions.append(revision)
        changed, self._text = revision.text is not self._text, revision.text
        return changed
