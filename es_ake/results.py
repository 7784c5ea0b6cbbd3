"""What extraction takes and gives."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

RESULTS_VERSION = 3
"""Rises with any change to code or shipped data that changes a result, so that only then are documents rewritten."""

Document: TypeAlias = str | Sequence[str]
"""A text, or several parts (fields, array items) that no phrase may cross."""

PART_SEPARATOR = "\n\n"
"""Offsets in a document of several parts point into the parts joined by this."""


class Concept(Struct, frozen=True, gc=False):
    """An entry of a thesaurus."""

    vocabulary: str
    id: str
    label: str


class Keyword(Struct, gc=False, omit_defaults=True):
    """One keyword of one document."""

    text: str
    """The cleaned document's wording."""
    value: str
    """The facet value."""
    score: float
    """Higher is better."""
    start: int | None
    end: int | None
    """Where the input mentions it, in characters. None for a tag that is only implied."""
    concept: Concept | None = None
    implied: bool = False
    """A learned tag that the document implies but does not contain."""
    explanation: dict[str, float] | None = None
    """What raised or lowered the score, when asked for."""


class Topic(Struct, gc=False, omit_defaults=True):
    """One topic of one document."""

    label: str
    """Its preferred label in the list."""
    id: str
    score: float
    """The estimated chance that a person who tags from this list would choose it."""
    explanation: dict[str, float] | None = None
    """The evidence for it, when asked for."""


class Result(Struct, gc=False):
    """The keywords and topics of one document, best first."""

    keywords: list[Keyword]
    contexts: tuple[str, ...] = ()
    """Every context that fits, best first."""
    language: str | None = None
    skipped: str | None = None
    """Why the document was not read, if it was not."""
    topics: Sequence[Topic] = ()
    """A list, where the `topics` setting names one."""

    @property
    def context(self) -> str | None:
        """The best context, or None where no thesaurus fits."""
        return self.contexts[0] if self.contexts else None
