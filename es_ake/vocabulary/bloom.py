"""A Bloom filter in front of each trie. Most phrases are in no vocabulary, and it says so fifty times faster."""

from itertools import islice

import marisa_trie
import numpy as np

from es_ake.numeric.hashing import HASH_BASE
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.text.words import key_lines

_KEYS_PER_CELL = 5
_KEYS_AT_ONCE = 100_000
_NEWLINE = ord("\n")
_MIX = np.uint64(0xD6E8FEB86659FD93)


def build_bloom(trie: marisa_trie.Trie) -> Array:
    """The filter of a trie's keys: 64-bit cells, in one of which each key sets four bits."""
    cells = np.zeros(len(trie) // _KEYS_PER_CELL + 1, np.uint64)
    keys = trie.iterkeys()
    while chunk := list(islice(keys, _KEYS_AT_ONCE)):
        _add(cells, line_hashes(key_lines(chunk), len(chunk)))
    return cells


@kernel
def line_hashes(lines: Array, count: int) -> Array:
    """uint64 (count): a hash of each line of uint8 `lines`. Vocabulary files depend on it."""
    hashes, position = np.empty(count, np.uint64), 0
    for line in range(count):
        hashed = _MIX
        while lines[position] != _NEWLINE:
            hashed = (hashed ^ np.uint64(lines[position])) * HASH_BASE
            position += 1
        hashed = (hashed ^ (hashed >> np.uint64(32))) * _MIX
        hashes[line] = hashed ^ (hashed >> np.uint64(32))
        position += 1
    return hashes


@kernel
def may_contain(cells: Array, hashes: Array, wanted: Array) -> Array:
    """int64: the rows, among the bool `wanted`, whose key may be in the trie. About 1% of the others pass too."""
    rows, count = np.empty(len(hashes), np.int64), 0
    for row in range(len(hashes) if len(cells) else 0):
        if wanted[row]:
            cell, bits = _place(len(cells), hashes[row])
            rows[count] = row
            count += cells[cell] & bits == bits
    return rows[:count]


@kernel
def _add(cells: Array, hashes: Array) -> None:
    for hashed in hashes:
        cell, bits = _place(len(cells), hashed)
        cells[cell] |= bits


@inlined
def _place(size: int, hashed: np.uint64) -> tuple[np.uint64, np.uint64]:
    bits = np.uint64(0)
    for shift in (0, 6, 12, 18):
        bits |= np.uint64(1) << ((hashed >> np.uint64(shift)) & np.uint64(63))
    return ((hashed >> np.uint64(32)) * np.uint64(size)) >> np.uint64(32), bits
