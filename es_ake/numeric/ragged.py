"""Rows that belong to several texts. Text n has those from bounds[n] up to bounds[n + 1]; `bounds` is int64."""

from typing import NamedTuple

import numpy as np

from es_ake.numeric.hashing import empty_slots, find_slot
from es_ake.numeric.jit import Array, kernel

_MOST_INSERTED = 100


def texts_of(bounds: Array) -> Array:
    """The number of each row's text."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


@kernel
def best_first(scores: Array) -> Array:
    """int64: positions from the highest score down; ties keep their order."""
    return np.argsort(-scores, kind="mergesort")


@kernel
def best_rows(scores: Array, bounds: Array, most: Array) -> tuple[Array, Array]:
    """Each text's best rows (int64), best first, and its bounds among them. `most` is int64 (texts)."""
    rows, best_bounds = np.empty(len(scores), np.int64), np.zeros(len(bounds), np.int64)
    best = np.empty_like(scores)
    for text in range(len(bounds) - 1):
        begin, end, first = bounds[text], bounds[text + 1], best_bounds[text]
        best_bounds[text + 1] = last = first + min(most[text], end - begin)
        if last - first > _MOST_INSERTED:
            for place, row in enumerate(best_first(scores[begin:end])[: last - first]):
                rows[first + place] = begin + row
            continue
        # Most rows are no better than the worst so far, so inserting the others is faster than sorting them all.
        for row in range(begin, end if last > first else begin):
            place, score = min(first + row - begin, last), scores[row]
            while place > first and score > best[place - 1]:
                if place < last:
                    rows[place], best[place] = rows[place - 1], best[place - 1]
                place -= 1
            if place < last:
                rows[place], best[place] = row, score
    return rows[: best_bounds[-1]], best_bounds


class Distinct(NamedTuple):
    """The distinct hashes of each text, numbered through the batch in order of first appearance."""

    bounds: Array  # int64 (texts + 1): each text's numbers
    numbers: Array  # int32 (rows): each row's number, or -1 for a hash of 0
    firsts: Array  # int32 (distinct): the first row that has it
    counts: Array  # int32 (distinct)


@kernel
def number_distinct(hashes: Array, bounds: Array) -> Distinct:
    """Number each text's distinct `hashes`, which are uint64 (rows). Those that are 0 are left out."""
    numbers, distinct_bounds = np.full(len(hashes), -1, np.int32), np.zeros(len(bounds), np.int64)
    firsts, counts, size = np.empty(len(hashes), np.int32), np.zeros(len(hashes), np.int32), 0
    for text in range(len(bounds) - 1):
        slots = empty_slots(bounds[text + 1] - bounds[text])
        slot_numbers = np.empty(len(slots), np.int32)
        for row in range(bounds[text], bounds[text + 1]):
            if hashes[row]:
                slot = find_slot(slots, hashes[row])
                if not slots[slot]:
                    slots[slot], slot_numbers[slot], firsts[size] = hashes[row], size, row
                    size += 1
                numbers[row] = slot_numbers[slot]
                counts[slot_numbers[slot]] += 1
        distinct_bounds[text + 1] = size
    return Distinct(distinct_bounds, numbers, firsts[:size], counts[:size])
