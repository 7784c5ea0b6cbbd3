"""Looking up many keys at once. A trie takes a microsecond to answer, so it is asked as seldom as can be."""

from collections.abc import Sequence

import numpy as np

from es_ake.numeric.jit import Array, kernel
from es_ake.vocabulary.bloom import may_contain
from es_ake.vocabulary.vocabulary import Vocabulary

_ANSWER = np.dtype([("hash", np.uint64), ("key_id", np.int64)])
_REMEMBERED = 1 << 17


class CachedLookup:
    """The Bloom filter settles most misses, and the trie's recent answers most hits. It is for one thread at a time."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._answers = np.zeros(_REMEMBERED, _ANSWER)

    def key_ids(self, keys: Sequence[str], hashes: Array, wanted: Array) -> Array:
        """Each key's id in the trie, given its `line_hashes`; -1 for one that is missing or not wanted."""
        key_ids, unsettled = _recall(self._answers, self._vocabulary.bloom, hashes, wanted)
        if len(unsettled):
            ask = self._vocabulary.trie.get
            answers = np.array([ask(keys[row], -1) for row in unsettled.tolist()], np.int64)
            _remember(self._answers, hashes, key_ids, unsettled, answers)
        return key_ids


@kernel
def _recall(answers: Array, bloom: Array, hashes: Array, wanted: Array) -> tuple[Array, Array]:
    """The key ids as far as they are known, and the rows that the trie must settle."""
    key_ids, rows, count = np.full(len(hashes), -1), may_contain(bloom, hashes, wanted), 0
    for row in rows:
        answer = answers[int(hashes[row] % np.uint64(_REMEMBERED))]
        key_ids[row], rows[count] = answer.key_id, row
        count += answer.hash != hashes[row]
    return key_ids, rows[:count]


@kernel
def _remember(answers: Array, hashes: Array, key_ids: Array, rows: Array, found: Array) -> None:
    for number, row in enumerate(rows):
        answer = answers[int(hashes[row] % np.uint64(_REMEMBERED))]
        answer.hash, answer.key_id, key_ids[row] = hashes[row], found[number], found[number]
