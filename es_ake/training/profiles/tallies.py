"""Counting what tagged documents show: which candidates became tags, and which words go with which tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from es_ake.kernels import Array, kernel, positions_of, slots_of
from es_ake.methods.base import Shortlist
from es_ake.methods.taught.cues import bags_of, keep_strongest
from es_ake.methods.taught.ranker import Assessed
from es_ake.profile.habits import CHOSEN, SEEN, Cues, Tallies
from es_ake.profile.tags import MOST_TAGS, is_usable_tag
from es_ake.text.keys import term_key
from es_ake.text.phrases import NONE, key_hashes

_MOST_PHRASES, _MOST_WORDS = 150_000, 50_000
_CUES_A_WORD = 24
_TAG_DAMPING = 0.35
_UNLISTED_CHANCE = 0.02


class Observed(NamedTuple):
    """One tagged document."""

    tags: Array
    """The hashes of its tags."""
    phrases: Tallies
    is_shortlisted: Array
    """Which of those phrases would have been candidates without being known tags."""
    words: Tallies
    """Each word of each shortlisted phrase."""
    bag: Array
    bag_weights: Array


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
    return dict(counts.most_common(MOST_TAGS))


def tag_hashes(tags: Iterable[str], language: str) -> Array:
    """The hash that a phrase would have if it were each tag."""
    return key_hashes([term_key(tag, language) for tag in tags])


def observe(assessed: Assessed, shortlist: Shortlist, labels: Array, tags: Sequence[Array]) -> Iterator[Observed]:
    """Each text of a batch, given all its candidates, which of them are right, and its tags' hashes."""
    pool = assessed.pool
    tokens, rows, records = shortlist.batch.tokens, pool.candidates["row"], shortlist.records
    expected = np.append(assessed.default.scores, _UNLISTED_CHANCE)[rows]
    counts = np.stack([np.ones(len(rows)), labels, expected], axis=1).astype(np.float32)
    lengths = records["length"] * (rows != NONE)
    word_bounds = np.append(0, lengths.cumsum())
    word_tokens = (records["start"] - word_bounds[:-1]).repeat(lengths) + np.arange(word_bounds[-1])
    words, word_counts = tokens.words["key_hash"][tokens.word_ids[word_tokens]], counts.repeat(lengths, axis=0)
    hashes, bags = pool.candidates["hash"].copy(), bags_of(tokens)
    for text, (start, end) in enumerate(pairwise(pool.bounds)):
        own_words, in_bag = slice(word_bounds[start], word_bounds[end]), slice(*bags.bounds[text : text + 2])
        yield Observed(
            np.unique(tags[text]),
            Tallies(hashes[start:end], counts[start:end]),
            rows[start:end] != NONE,
            Tallies(words[own_words], word_counts[own_words]),
            bags.words[in_bag].copy(),
            bags.weights[in_bag].copy(),
        )


def implied_share(documents: Sequence[Observed]) -> float:
    """The share of tags that their document does not mention and another document has too."""
    hashes = np.concatenate([document.tags for document in documents])
    is_mentioned = np.concatenate([np.isin(document.tags, document.phrases.hashes) for document in documents])
    _, places, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return float(np.mean(~is_mentioned & (counts[places] > 1)))


def tally_phrases(documents: Sequence[Observed], tags: Array) -> Tallies:
    """How phrases fared, had only the tags with these hashes been known."""
    hashes, counts = _joined([document.phrases for document in documents])
    is_candidate = np.concatenate([document.is_shortlisted for document in documents])
    is_candidate |= positions_of(slots_of(tags), hashes) != NONE
    hashes, places = np.unique(hashes[is_candidate], return_inverse=True)
    counts = _sums(places, counts[is_candidate], len(hashes))
    kept = _commonest(counts[:, SEEN] + 2 * counts[:, CHOSEN], _MOST_PHRASES)
    return Tallies(hashes[kept], counts[kept])


def tally_words(documents: Sequence[Observed], tags: Array) -> tuple[Tallies, Cues]:
    """How the words of two or more documents fared, and their cues to the tags that have these hashes."""
    bagged = np.concatenate([document.bag for document in documents])
    hashes, frequencies = np.unique(bagged, return_counts=True)
    kept = _commonest(frequencies, _MOST_WORDS)
    hashes, rarities = hashes[kept], np.log((len(documents) + 1) / frequencies[kept]).astype(np.float32)
    table = slots_of(hashes)
    in_phrases, counts = _joined([document.words for document in documents])
    tallies = Tallies(hashes, _sums(positions_of(table, in_phrases) + 1, counts, len(hashes) + 1)[1:])

    words = positions_of(table, bagged)
    order = words.argsort(kind="stable")[np.count_nonzero(words == NONE) :]
    owners = np.arange(len(documents)).repeat([len(document.bag) for document in documents])[order]
    weights = np.concatenate([document.bag_weights for document in documents])[order] * rarities[words[order]]
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    tag_numbers = positions_of(slots_of(tags), np.concatenate([document.tags for document in documents]))
    tag_bounds = np.cumsum([0, *(len(document.tags) for document in documents)])
    tag_counts = np.bincount(tag_numbers + 1, minlength=len(tags) + 1)[1:]
    word_bounds = words[order].searchsorted(np.arange(len(hashes) + 1))
    starts, cued, strengths = _cues(word_bounds, owners, weights, tag_bounds, tag_numbers, tag_counts)
    return tallies, Cues(rarities, starts, cued, strengths.astype(np.float16))


def _joined(parts: Sequence[Tallies]) -> Tallies:
    return Tallies(*map(np.concatenate, zip(*parts, strict=True)))


def _sums(places: Array, counts: Array, size: int) -> Array:
    return np.stack([np.bincount(places, column, size) for column in counts.T], axis=1).astype(np.float32)


def _commonest(counts: Array, most: int) -> Array:
    """Commonest first, which keeps what is looked up most in the processor's cache."""
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts > 1))]


@kernel
def _cues(
    word_bounds: Array, owners: Array, weights: Array, tag_bounds: Array, tags: Array, tag_counts: Array
) -> tuple[Array, Array, Array]:
    """For each word, the tags whose documents have most more of it than the average document has."""
    size = (len(word_bounds) - 1) * _CUES_A_WORD
    starts, cue_tags, cue_weights = np.zeros(len(word_bounds), np.int32), np.empty(size, np.int32), np.empty(size)
    strengths, cued = np.zeros(len(tag_counts), np.float32), np.empty(len(tag_counts), np.int32)
    for word in range(len(word_bounds) - 1):
        count, mean = 0, 0.0
        for place in range(word_bounds[word], word_bounds[word + 1]):
            mean += weights[place] / (len(tag_bounds) - 1)
            for tag in tags[tag_bounds[owners[place]] : tag_bounds[owners[place] + 1]]:
                if tag != NONE:
                    if not strengths[tag]:
                        cued[count], count = tag, count + 1
                    strengths[tag] += weights[place]
        for tag in cued[:count]:
            strengths[tag] = (strengths[tag] - mean * tag_counts[tag]) / (tag_counts[tag] + 1) ** _TAG_DAMPING
        start = starts[word]
        starts[word + 1] = start + keep_strongest(strengths, cued[:count], cue_tags[start : start + _CUES_A_WORD])
        for cue in range(start, starts[word + 1]):
            cue_weights[cue] = strengths[cue_tags[cue]]
        for tag in cued[:count]:
            strengths[tag] = 0
    return starts, cue_tags[: starts[-1]], cue_weights[: starts[-1]]
