"""RaKUn: load centrality in a graph of consecutive words, in which words that are spelt alike are one vertex.

Škrlj, Repar and Pollak, "RaKUn: Rank-based keyword extraction via unsupervised learning and meta vertex aggregation",
2019.
"""

from typing import Annotated

import numpy as np
from msgspec import Meta

from es_ake.candidates.phrases import NONE, Phrases, find_phrases
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod
from es_ake.methods.unsupervised.common.terms import find_terms, is_content, phrase_totals
from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.numeric.ragged import Distinct, best_first
from es_ake.settings import Settings, Steps
from es_ake.text.batch import Batch, Tokens, key_lengths
from es_ake.text.pos import ANYWHERE, CONNECTS
from es_ake.text.tokeniser import LINE

_COMMON_WORDS = 3
_CANDIDATES_WITH_THEM = 2
_NEGLIGIBLE = 1e-9


class Options(Settings, frozen=True):
    """Which words and phrases count, and how exact the centrality is."""

    longest: Annotated[int, Meta(ge=1, le=3)] = 3
    least_letters: Annotated[int, Meta(ge=1, le=20)] = 5
    least_count: Annotated[int, Meta(ge=1, le=1000)] = 3
    merge: bool = True
    sources: Annotated[int, Meta(ge=1, le=1_000_000)] = 200
    """Centrality is measured from at most this many words, so that time grows linearly."""


class RaKUn(SteppedMethod[Options]):
    """Candidates are long words, and phrases around a pair of them that is frequent."""

    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=6, wikipedia_factor=4)

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        tokens, options = batch.tokens, self.options
        # Spelt length, since a key is shorter than a plural, and a Chinese character has the bytes of three letters.
        letters = np.maximum(key_lengths(tokens), batch.ends - batch.starts)
        is_word = is_content(batch) & (letters >= options.least_letters)
        terms = find_terms(tokens, is_word, by="key_hash")
        merged = _merge_alike(tokens, terms) if options.merge else np.arange(len(terms.counts), dtype=np.int32)
        vertices = np.append(merged, np.int32(NONE))[terms.numbers]

        starts, targets, pair_counts = _link(tokens, vertices, len(merged))
        loads = load_centrality(starts, targets, terms.bounds, options.sources) + _NEGLIGIBLE
        phrases = find_phrases(
            tokens._replace(phrase_flags=ANYWHERE * is_word | tokens.phrase_flags & CONNECTS), options.longest
        )
        scores = phrase_totals(phrases, vertices, loads)[1]
        _drop_non_candidates(phrases, terms, vertices, pair_counts >= options.least_count, scores)
        _drop_similar(phrases, vertices, terms.bounds, scores)
        return Scored(phrases, scores)


@kernel
def _merge_alike(tokens: Tokens, terms: Distinct) -> Array:
    """Each term's vertex: the commonest term within one edit of it, which may be itself.

    Two words are one edit apart when putting a wildcard in, or in place of, one letter of each makes them equal.
    """
    vertices = np.arange(len(terms.counts)).astype(np.int32)
    for text in range(len(terms.bounds) - 1):
        first, size = terms.bounds[text], 0
        order = first + best_first(terms.counts[first : terms.bounds[text + 1]].astype(np.float64))
        for term in order:
            word = tokens.words[tokens.word_ids[terms.firsts[term]]]
            size += 2 * (word.key_end - word.key_start) + 1
        slots = empty_slots(size)
        slot_terms = np.empty(len(slots), np.int32)
        for term in order:
            word = tokens.words[tokens.word_ids[terms.firsts[term]]]
            key = tokens.key_bytes[word.key_start : word.key_end]
            # Beyond ASCII a byte is no letter.
            for variant in range(2 * len(key) + 1 if key.max() < 128 else 0):
                hashed = _wildcard_hash(key, variant // 2, variant % 2)
                slot = find_slot(slots, hashed)
                if not slots[slot]:
                    slots[slot], slot_terms[slot] = hashed, term
                elif vertices[term] == term and vertices[slot_terms[slot]] == slot_terms[slot]:
                    vertices[term] = slot_terms[slot]
    return vertices


@inlined
def _wildcard_hash(key: Array, at: int, replaced: int) -> np.uint64:
    hashed = HASH_BASE
    for position in range(at):
        hashed = (hashed + np.uint64(key[position])) * HASH_BASE
    hashed *= HASH_BASE
    for position in range(at + replaced, len(key)):
        hashed = (hashed + np.uint64(key[position])) * HASH_BASE
    return hashed


@kernel
def _link(tokens: Tokens, vertices: Array, size: int) -> tuple[Array, Array, Array]:
    """Link each line's consecutive words.

    Returns where each vertex's targets start, the targets, and for each token the count of the edge that leads to it.
    """
    slots = empty_slots(len(vertices))
    slot_counts, token_slots = np.zeros(len(slots) + 1, np.int32), np.full(len(vertices), len(slots))
    left, right, count = np.empty(len(vertices), np.int32), np.empty(len(vertices), np.int32), 0
    starts, previous = np.zeros(size + 2, np.int32), NONE
    for token in range(len(vertices)):
        previous = NONE if tokens.breaks[token] >= LINE else previous
        if vertices[token] != NONE and previous != NONE and vertices[token] != previous:
            pair = np.uint64(previous * size + vertices[token])
            slot = token_slots[token] = find_slot(slots, pair)
            if not slots[slot]:
                slots[slot], left[count], right[count] = pair, previous, vertices[token]
                starts[previous + 2] += 1
                count += 1
            slot_counts[slot] += 1
        previous = previous if vertices[token] == NONE else vertices[token]
    for vertex in range(size):
        starts[vertex + 2] += starts[vertex + 1]
    targets = np.empty(count, np.int32)
    for edge in range(count):
        targets[starts[left[edge] + 1]] = right[edge]
        starts[left[edge] + 1] += 1
    return starts[:-1], targets, slot_counts[token_slots]


@kernel
def load_centrality(starts: Array, targets: Array, bounds: Array, most_sources: int) -> Array:
    """float64 (vertices): each one's share of the traffic on shortest paths, given the int32 arrays of `_link`."""
    size = len(starts) - 1
    loads, held = np.zeros(size), np.zeros(size)
    distances, feeders, queue = np.full(size, NONE, np.int32), np.zeros(size, np.int32), np.empty(size, np.int32)
    tails, heads = np.empty(len(targets) + 1, np.int32), np.empty(len(targets) + 1, np.int32)
    for text in range(len(bounds) - 1):
        vertex_count = bounds[text + 1] - bounds[text]
        sources = min(vertex_count, most_sources)
        scale = vertex_count / max(sources * (vertex_count - 1) * (vertex_count - 2), 1)
        for number in range(sources):
            queue[0], done, reached, steps = bounds[text] + number * vertex_count // sources, 0, 1, 0
            distances[queue[0]] = 0
            while done < reached:
                vertex, done = queue[done], done + 1
                further = distances[vertex] + 1
                for edge in range(starts[vertex], starts[vertex + 1]):
                    target = targets[edge]
                    if distances[target] == NONE:
                        distances[target], queue[reached] = further, target
                        reached += 1
                    is_shortest = distances[target] == further
                    tails[steps], heads[steps] = vertex, target
                    feeders[target] += is_shortest
                    steps += is_shortest
            for step in range(steps - 1, -1, -1):
                held[tails[step]] += (1 + held[heads[step]]) / feeders[heads[step]]
            held[queue[0]] = 0
            for vertex in queue[:reached]:
                loads[vertex] += scale * held[vertex]
                held[vertex], distances[vertex], feeders[vertex] = 0, NONE, 0
    return loads


@kernel
def _drop_non_candidates(phrases: Phrases, terms: Distinct, vertices: Array, is_frequent: Array, scores: Array) -> None:
    """A word must be the one that names its vertex, and a phrase must hold a frequent pair."""
    for number in range(len(scores)):
        start, length = phrases.records[number].start, phrases.records[number].length
        is_candidate = length == 1 and vertices[start] == terms.numbers[start]
        for token in range(start + 1, start + length):
            is_candidate |= is_frequent[token]
        scores[number] *= is_candidate


@kernel
def _drop_similar(phrases: Phrases, vertices: Array, vertex_bounds: Array, scores: Array) -> None:
    """Keep only the best few candidates that hold the words most used in phrases, or those would fill the list."""
    records = phrases.records
    for text in range(len(vertex_bounds) - 1):
        first, lowest = phrases.bounds[text], vertex_bounds[text]
        numbers = first + scores[first : phrases.bounds[text + 1]].nonzero()[0]
        uses = np.zeros(vertex_bounds[text + 1] - lowest)
        for number in numbers:
            for vertex in vertices[records[number].start :][: records[number].length]:
                if vertex != NONE and records[number].length > 1:
                    uses[vertex - lowest] += 1
        for place in best_first(uses)[_COMMON_WORDS:]:
            uses[place] = 0
        seen = 0
        for place in best_first(scores[numbers]):
            phrase, is_similar = records[numbers[place]], False
            for vertex in vertices[phrase.start :][: phrase.length]:
                is_similar |= vertex != NONE and uses[vertex - lowest] > 0
            seen += is_similar
            if is_similar and seen > _CANDIDATES_WITH_THEM:
                scores[numbers[place]] = 0
