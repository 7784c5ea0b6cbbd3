"""Counting what tagged documents show: which candidates became tags, and which words go with which tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.candidates.phrases import NONE
from es_ake.candidates.table import Candidates, Source
from es_ake.methods.tuned.ranker import Assessed
from es_ake.methods.tuned.rocchio import bags_of, keep_strongest
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.profile.tag_model import CHOSEN, SEEN, Associations, CandidateCounts
from es_ake.profile.tags import MAX_TAGS, is_usable_tag
from es_ake.text.keys import term_key
from es_ake.text.words import key_hashes

_MAX_PHRASES = 150_000
_MAX_WORDS = 50_000
_TAGS_PER_WORD = 24
_TAG_DAMPING = 0.35
_UNLISTED_CHANCE = 0.02


class Observed(NamedTuple):
    """One tagged document."""

    tags: Array  # uint64 hashes
    phrases: CandidateCounts
    is_shortlisted: Array  # bool: which of those phrases would have been candidates without being known tags
    words: CandidateCounts  # each word of each shortlisted phrase
    bag: Array  # uint64 hashes of its content words
    bag_weights: Array  # float32


def count_tags(tag_lists: Iterable[Sequence[str]], language: str) -> dict[str, int]:
    """Each tag in its usual spelling, and how many documents have it; commonest first."""
    spellings = [list(filter(is_usable_tag, tags)) for tags in tag_lists]
    uses = Counter(spelling for own in spellings for spelling in own)
    keys = {spelling: key for spelling, _ in uses.most_common() if (key := term_key(spelling, language))}
    usual: defaultdict[int, list[str]] = defaultdict(list)
    for spelling, hashed in zip(keys, key_hashes(list(keys.values())).tolist(), strict=True):
        usual[hashed].append(spelling)
    main = {spelling: group[0] for group in usual.values() for spelling in group}
    counts = Counter(tag for own in spellings for tag in dict.fromkeys(main[each] for each in own if each in main))
    return dict(counts.most_common(MAX_TAGS))


def tag_hashes(tags: Iterable[str], language: str) -> Array:
    """The hash that a phrase would have if it were each tag."""
    return key_hashes([term_key(tag, language) for tag in tags])


def observe(assessed: Assessed, shortlist: Candidates, labels: Array, tags: Sequence[Array]) -> Iterator[Observed]:
    """Each text of a batch, given all its candidates, which of them are right, and its tags' hashes."""
    pool = assessed.pool
    tokens, rows, records = shortlist.batch.tokens, pool.candidates["row"], shortlist.records
    expected = np.append(assessed.default.scores, _UNLISTED_CHANCE)[rows]
    counts = np.stack([np.ones(len(rows)), labels, expected], axis=1).astype(np.float32)
    is_shortlisted = shortlist.sources == Source.METHOD
    lengths = records["length"] * is_shortlisted
    word_bounds = np.append(0, lengths.cumsum())
    word_tokens = (records["start"] - word_bounds[:-1]).repeat(lengths) + np.arange(word_bounds[-1])
    words, word_counts = tokens.words["key_hash"][tokens.word_ids[word_tokens]], counts.repeat(lengths, axis=0)
    hashes, bags = pool.candidates["hash"].copy(), bags_of(tokens)
    for text, (start, end) in enumerate(pairwise(pool.bounds)):
        own_words, in_bag = slice(word_bounds[start], word_bounds[end]), slice(*bags.bounds[text : text + 2])
        yield Observed(
            np.unique(tags[text]),
            CandidateCounts(hashes[start:end], counts[start:end]),
            is_shortlisted[start:end],
            CandidateCounts(words[own_words], word_counts[own_words]),
            bags.words[in_bag].copy(),
            bags.weights[in_bag].copy(),
        )


def implied_share(documents: Sequence[Observed]) -> float:
    """The share of tags that their document does not mention and another document has too."""
    hashes = np.concatenate([document.tags for document in documents])
    is_mentioned = np.concatenate([np.isin(document.tags, document.phrases.hashes) for document in documents])
    _, places, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return float(np.mean(~is_mentioned & (counts[places] > 1)))


def count_phrases(documents: Sequence[Observed], tags: Array) -> CandidateCounts:
    """How phrases fared, had only the tags with these hashes been known."""
    hashes, counts = _joined([document.phrases for document in documents])
    is_candidate = np.concatenate([document.is_shortlisted for document in documents])
    is_candidate |= positions_of(slots_of(tags), hashes) != NONE
    hashes, places = np.unique(hashes[is_candidate], return_inverse=True)
    counts = _sums(places, counts[is_candidate], len(hashes))
    kept = _commonest(counts[:, SEEN] + 2 * counts[:, CHOSEN], _MAX_PHRASES)
    return CandidateCounts(hashes[kept], counts[kept])


def count_words(documents: Sequence[Observed], tags: Array) -> tuple[CandidateCounts, Associations]:
    """How the words of two or more documents fared, and their associations with the tags that have these hashes."""
    bagged = np.concatenate([document.bag for document in documents])
    hashes, frequencies = np.unique(bagged, return_counts=True)
    kept = _commonest(frequencies, _MAX_WORDS)
    hashes, rarities = hashes[kept], np.log((len(documents) + 1) / frequencies[kept]).astype(np.float32)
    table = slots_of(hashes)
    in_phrases, counts = _joined([document.words for document in documents])
    counted = CandidateCounts(hashes, _sums(positions_of(table, in_phrases) + 1, counts, len(hashes) + 1)[1:])

    words = positions_of(table, bagged)
    order = words.argsort(kind="stable")[np.count_nonzero(words == NONE) :]
    owners = np.arange(len(documents)).repeat([len(document.bag) for document in documents])[order]
    weights = np.concatenate([document.bag_weights for document in documents])[order] * rarities[words[order]]
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    tag_numbers = positions_of(slots_of(tags), np.concatenate([document.tags for document in documents]))
    tag_bounds = np.cumsum([0, *(len(document.tags) for document in documents)])
    tag_counts = np.bincount(tag_numbers + 1, minlength=len(tags) + 1)[1:]
    word_bounds = words[order].searchsorted(np.arange(len(hashes) + 1))
    starts, linked, strengths = _associations(word_bounds, owners, weights, tag_bounds, tag_numbers, tag_counts)
    return counted, Associations(rarities, starts, linked, strengths.astype(np.float16))


def _joined(parts: Sequence[CandidateCounts]) -> CandidateCounts:
    return CandidateCounts(*map(np.concatenate, zip(*parts, strict=True)))


def _sums(places: Array, counts: Array, size: int) -> Array:
    return np.stack([np.bincount(places, column, size) for column in counts.T], axis=1).astype(np.float32)


def _commonest(counts: Array, most: int) -> Array:
    """Commonest first, which keeps what is looked up most in the processor's cache."""
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts > 1))]


@kernel
def _associations(
    word_bounds: Array, owners: Array, weights: Array, tag_bounds: Array, tags: Array, tag_counts: Array
) -> tuple[Array, Array, Array]:
    """For each word, the tags whose documents have most more of it than the average document has."""
    size = (len(word_bounds) - 1) * _TAGS_PER_WORD
    starts, link_tags, link_weights = np.zeros(len(word_bounds), np.int32), np.empty(size, np.int32), np.empty(size)
    strengths, linked = np.zeros(len(tag_counts), np.float32), np.empty(len(tag_counts), np.int32)
    for word in range(len(word_bounds) - 1):
        count, mean = 0, 0.0
        for place in range(word_bounds[word], word_bounds[word + 1]):
            mean += weights[place] / (len(tag_bounds) - 1)
            for tag in tags[tag_bounds[owners[place]] : tag_bounds[owners[place] + 1]]:
                if tag != NONE:
                    if not strengths[tag]:
                        linked[count], count = tag, count + 1
                    strengths[tag] += weights[place]
        for tag in linked[:count]:
            strengths[tag] = (strengths[tag] - mean * tag_counts[tag]) / (tag_counts[tag] + 1) ** _TAG_DAMPING
        start = starts[word]
        starts[word + 1] = start + keep_strongest(strengths, linked[:count], link_tags[start : start + _TAGS_PER_WORD])
        for association in range(start, starts[word + 1]):
            link_weights[association] = strengths[link_tags[association]]
        for tag in linked[:count]:
            strengths[tag] = 0
    return starts, link_tags[: starts[-1]], link_weights[: starts[-1]]
