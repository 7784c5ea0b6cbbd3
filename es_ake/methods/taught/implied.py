"""Tags that a text implies but does not contain, as rows of a shortlist, so that they are selected like any other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array
from es_ake.methods.base import Matcher, Matches, Shortlist
from es_ake.text.phrases import Phrases
from es_ake.text.words import key_lines


class Label(NamedTuple):
    """A known tag, or a preferred label of a thesaurus."""

    hash: int
    """Of its key; for a known tag, of its stems."""
    key: str
    spelling: str


class Extended(Shortlist):
    """Rows of a first shortlist, and labels that were not on it. A label whose phrase has no mention is implied."""

    def __init__(self, first: Shortlist, origins: Array, phrases: Phrases, labels: dict[int, Label]) -> None:
        """For each of `phrases`, `origins` has its row on the first shortlist, or else `labels` has its label."""
        super().__init__(first.batch, phrases, np.arange(len(origins), dtype=np.int32), phrases.bounds)
        self.records, self.labels, self._origins = phrases.records, labels, origins
        self._added = np.fromiter(labels, np.int32, len(labels))
        first_keys = [*first.keys, ""]
        self.keys = [first_keys[origin] for origin in origins.tolist()]
        for row, label in labels.items():
            self.keys[row] = label.key
        self.key_lines = key_lines(self.keys)
        implied = (self.records["count"] == 0).nonzero()[0]
        self.stems[implied] = [labels[row].hash for row in implied.tolist()]

    def matches(self, first: Matches, match: Matcher) -> Matches:
        """What the vocabularies say of each row. Only the labels have to be looked up."""
        added = Shortlist(self.batch, self.phrases, self._added, self._added.searchsorted(self.bounds))
        added.keys = [label.key for label in self.labels.values()]
        added.key_lines = key_lines(added.keys)
        places = self._origins.copy()
        places[self._added] = np.arange(-len(self._added), 0)
        return Matches(*(np.concatenate(columns)[places] for columns in zip(first, match(added), strict=True)))

    def wordings(self, rows: Array) -> tuple[list[str], Sequence[int | None], Sequence[int | None]]:
        """An implied row has its label's spelling, and no offsets."""
        is_implied = self.records["count"][rows] == 0
        mentioned = super().wordings(rows[~is_implied])
        if not is_implied.any():
            return mentioned
        columns = np.full((3, len(rows)), None, object)
        for column, values in zip(columns, mentioned, strict=True):
            column[~is_implied] = values
        columns[0, is_implied] = [self.labels[row].spelling for row in rows[is_implied].tolist()]
        wordings, starts, ends = columns.tolist()
        return wordings, starts, ends
