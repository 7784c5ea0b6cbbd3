"""Known and implied tags as rows of a shortlist, so that they are selected like any other phrase."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import MENTION, NONE, PHRASE, Phrases
from es_ake.candidates.table import Candidates
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.words import key_lines


class Label(NamedTuple):
    """A known tag, or a preferred label of a thesaurus."""

    hash: int
    """Of its key; for a known tag, of its stems."""
    key: str
    spelling: str


class Pool(NamedTuple):
    """A batch's candidates, and where they came from."""

    candidates: Array
    bounds: Array
    default: Candidates
    found: Phrases
    tags: Sequence[Label]
    preferred: dict[int, Label]
    """For the default's rows that are synonyms."""


class Extended(Candidates):
    """Rows of the default's shortlist, and labels that were not on it. A label without a mention is implied."""

    def __init__(self, pool: Pool, kept: Array) -> None:
        """`kept` are positions in the pool, in order."""
        candidates, bounds, default, found, tags, preferred = pool
        bounds, records, mentions, members, origins, added = _kept_phrases(
            candidates, bounds, kept, default.phrases, default.members, found
        )
        super().__init__(default.batch, Phrases(bounds, records, mentions, found.mentions_at), members, bounds)
        keys = [*default.keys, ""]
        self.keys, self._implied = [keys[origin] for origin in origins.tolist()], {}
        for row, tag, synonym, count in added.tolist():
            label = preferred[synonym] if tag == NONE else tags[tag]
            self.keys[row] = label.key
            if not count:
                self.stems[row], self._implied[row] = label.hash, label.spelling
        self.key_lines = key_lines(self.keys)

    def wordings(self, rows: Array) -> tuple[list[str], Sequence[int | None], Sequence[int | None]]:
        """An implied row has its label's spelling, and no offsets."""
        wordings, mention_starts, mention_ends = super().wordings(rows)
        starts, ends = list(mention_starts), list(mention_ends)
        for place, row in enumerate(rows.tolist() if self._implied else ()):
            if row in self._implied:
                wordings[place], starts[place], ends[place] = self._implied[row], None, None
        return wordings, starts, ends


@kernel
def _kept_phrases(
    candidates: Array, pool_bounds: Array, kept: Array, screened: Phrases, members: Array, found: Phrases
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """The bounds, records, mentions and members of a shortlist, and each row's row on the default's.

    Last come the row, `tag`, `synonym` and count of each that was not on it.
    """
    records, mentions = np.zeros(len(kept), PHRASE), np.empty(len(screened.mentions) + len(found.mentions), MENTION)
    bounds, origins = np.zeros(len(pool_bounds), np.int64), np.empty(len(kept), np.int32)
    added, added_count = np.empty((len(kept), 4), np.int32), 0
    # The last is for NONE.
    new_numbers, place, count = np.full(len(screened.records) + 1, NONE, np.int32), 0, 0
    for text in range(len(bounds) - 1):
        while place < len(kept) and kept[place] < pool_bounds[text + 1]:
            candidate, record = candidates[kept[place]], records[place]
            number = NONE if candidate.row == NONE else members[candidate.row]
            # A preferred label may be in the text without being shortlisted or known.
            is_unknown = number == NONE and candidate.tag == NONE
            for other in range(screened.bounds[text], screened.bounds[text + 1] if is_unknown else 0):
                if screened.records[other].hash == candidate.hash:
                    number = other
            if number != NONE:
                new_numbers[number] = place
                count = _copy(screened, number, records, place, mentions, count)
            elif candidate.found != NONE:
                count = _copy(found, candidate.found, records, place, mentions, count)
            else:
                record.first_mention, record.acronym_partner, record.length = NONE, NONE, 1
            own = added[added_count]
            own[0], own[1], own[2], own[3] = place, candidate.tag, candidate.synonym, record.count
            origins[place] = candidate.row
            added_count, place = added_count + (candidate.row == NONE), place + 1
        bounds[text + 1] = place
    rows = np.empty(len(kept), np.int32)
    for place in range(len(kept)):
        rows[place], records[place].acronym_partner = place, new_numbers[records[place].acronym_partner]
    return bounds, records, mentions[:count], rows, origins, added[:added_count]


@inlined
def _copy(source: Phrases, number: int, records: Array, place: int, mentions: Array, count: int) -> int:
    """Copy a phrase to `place` and its mentions to `count`. Returns the new count."""
    records[place] = source.records[number]
    mention, records[place].first_mention = records[place].first_mention, count
    while mention != NONE:
        mentions[count] = source.mentions[mention]
        mention = mentions[count].next
        mentions[count].phrase, mentions[count].next = place, NONE if mention == NONE else count + 1
        count += 1
    records[place].last_mention = count - 1
    return count
