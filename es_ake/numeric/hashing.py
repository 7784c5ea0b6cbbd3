"""Open-addressing tables of 64-bit hashes, for use in kernels."""

import numpy as np

from es_ake.numeric.jit import Array, inlined, kernel

HASH_BASE = np.uint64(0x100000001B3)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


@kernel
def empty_slots(entries: int) -> Array:
    """uint64 (slots): an open-addressing table with room for this many hashes."""
    size = 16
    while size < 2 * entries:
        size *= 2
    return np.zeros(size, np.uint64)


@inlined
def find_slot(slots: Array, hashed: np.uint64) -> int:
    """Where a hash is or belongs. It must not be 0, which marks an empty slot."""
    mask = len(slots) - 1
    slot = np.int64((hashed * _SPREAD) >> np.uint64(32)) & mask
    while slots[slot] != 0 and slots[slot] != hashed:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def slots_of(hashes: Array) -> tuple[Array, Array]:
    """A table of these uint64 hashes, and int32 (slots): the position in `hashes` of what each holds, or -1."""
    slots = empty_slots(len(hashes))
    positions = np.full(len(slots), -1, np.int32)
    for position in range(len(hashes)):
        slot = find_slot(slots, hashes[position])
        slots[slot], positions[slot] = hashes[position], position
    return slots, positions


@kernel
def positions_of(table: tuple[Array, Array], hashes: Array) -> Array:
    """int32: each uint64 hash's position among those that `slots_of` made the table from, or -1."""
    slots, positions = table
    found = np.empty(len(hashes), np.int32)
    for number in range(len(hashes)):
        found[number] = positions[find_slot(slots, hashes[number])]
    return found
