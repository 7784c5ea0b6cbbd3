"""Front matter in a text, of which only the title and the summary are prose."""

import re
from collections.abc import Iterator

from es_ake.files.front_matter import FRONT_MATTER
from es_ake.text.clean.edits import SENTENCE_BREAK, Edit, keeping

_PROSE = re.compile(
    r"^(?:(?:sub)?title|description|summary|excerpt|abstract) *+[:=] *+(?:[>|][-+]?\n)?(.*+(?:\n[ \t].*+)*+)",
    re.MULTILINE | re.IGNORECASE,
)


def front_matter_edits(text: str) -> Iterator[Edit]:
    """Leave only the prose of any front matter."""
    if block := FRONT_MATTER.match(text):
        values = [(SENTENCE_BREAK, *value.span(1)) for value in _PROSE.finditer(text, *block.span("fields"))]
        yield from keeping([*values, (SENTENCE_BREAK, block.end(), len(text))], len(text))
