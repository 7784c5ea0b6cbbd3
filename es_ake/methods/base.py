"""What a method is given, and what it returns."""

from typing import NamedTuple, Protocol, runtime_checkable

from es_ake.candidates.table import Candidates, LookUp
from es_ake.numeric.jit import Array
from es_ake.text.batch import Batch


class Overlaps(NamedTuple):
    """What selection does with a phrase that overlaps a better one."""

    drops_fragments: bool = False
    """Whether to drop one that is mostly mentioned as part of better keywords, unless it is a term or a subject."""
    nesting_cost: float = 0.0
    """What its score loses if it holds the words of a better keyword, or is held by one."""


class Ranking(NamedTuple):
    """A shortlist that has been looked up and scored, from which selection picks the keywords."""

    shortlist: Candidates
    scores: Array
    """Higher is better. A row that scores 0 or less is never a keyword."""
    explanation: dict[str, Array] | None = None
    """By cause, how much it added to each row's score."""
    overlaps: Overlaps = Overlaps()
    is_subject: Array | None = None
    """bool: the rows that are subjects of the collection in their own right, and so no fragments."""


class Method(Protocol):
    """A way of scoring phrases."""

    def rank(self, batch: Batch, match: LookUp, explain: bool) -> Ranking:
        """Score the phrases of each text. A text's scores must not depend on the other texts."""


@runtime_checkable
class Checksummed(Protocol):
    """A method whose results depend on more than the settings and the profile, such as a file."""

    def checksums(self) -> dict[str, str]:
        """A checksum or a version for each such thing."""
