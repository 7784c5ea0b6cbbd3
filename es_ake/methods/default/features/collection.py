"""Features from a profile's statistics: what the collection's other documents say of a phrase.

A document of the sample is known by its fingerprint, and its own share is taken out of the sums. So it gets the
features that it would get if it were new, and one model serves an index that was read whole and one of millions.
"""

from typing import NamedTuple

import numpy as np

from es_ake.methods.default.features.families import family_weights
from es_ake.methods.default.features.schema import COLUMN, SURFACE_ROW
from es_ake.methods.default.features.surface import Described
from es_ake.numeric.hashing import HASH_BASE, find_slot
from es_ake.numeric.jit import Array, inlined, kernel, vector_kernel
from es_ake.profile.statistics import SUMS, SUMS_ROW, Statistics
from es_ake.text.batch import Tokens
from es_ake.text.pos import CONTINUES

_SUM_COUNT = len(SUMS)
_DOCUMENTS = SUMS.index("documents")
_CHANCE = SUMS.index("chance")
_LEADING_SHARE = 0.5
_LARGEST_SAMPLE = 2000
"""The rankers were trained with no larger one, so the sums of a larger one are scaled down."""
_SMOOTHING = 1.5
_SUBJECT_DOCUMENTS = 1.5
_SUBJECT_WHOLE_SHARE = 0.2
_TIMES_WHOLE = COLUMN["times whole"]
_TIMES_LEADING = COLUMN["times leading"]
_WHOLE_SHARE = COLUMN["whole share"]


class Screened(NamedTuple):
    """A batch's candidates, and what the screening network makes of them with no regard to their collection."""

    described: Described
    scores: Array  # float32 (described): log-odds
    chances: Array  # float32 (described)
    families: Array  # FAMILY (tokens)


@kernel
def fingerprints(tokens: Tokens) -> Array:
    """uint64 (texts): a hash of each one's words."""
    words, word_ids, bounds = tokens.words, tokens.word_ids, tokens.bounds
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for text in range(len(hashes)):
        hashed = HASH_BASE
        for token in range(bounds[text], bounds[text + 1]):
            hashed = hashed * HASH_BASE + words[word_ids[token]].key_hash
        hashes[text] = hashed
    return hashes


@kernel
def in_sample(tokens: Tokens, sample: Array) -> Array:
    """bool (texts): whose fingerprints are among the sorted uint64 `sample`."""
    found = np.zeros(len(tokens.bounds) - 1, np.bool_)
    if len(sample):
        for text, hashed in enumerate(fingerprints(tokens)):
            found[text] = sample[min(np.searchsorted(sample, hashed), len(sample) - 1)] == hashed
    return found


@kernel
def observe(tokens: Tokens, screened: Screened, rows: Array, bounds: Array) -> Array:
    """float32 (rows, SUMS): what these int64 rows of the described add to their collection's statistics."""
    described, _, chances, families = screened
    records, members, stem_firsts = described.phrases.records, described.members, described.stem_firsts
    surface, phrase_flags = described.features.reshape(-1).view(SURFACE_ROW), tokens.phrase_flags
    observed = np.empty((len(rows), _SUM_COUNT), np.float32)
    named = observed.reshape(-1).view(SUMS_ROW)
    for text in range(len(bounds) - 1):
        best = np.float32(0)
        for row in range(described.bounds[text], described.bounds[text + 1]):
            best = max(best, chances[row])
        for place in range(bounds[text], bounds[text + 1]):
            row, own = rows[place], named[place]
            phrase, features, chance = records[members[row]], surface[row], chances[row]
            own["documents"] = 1
            own["chance"] = chance
            own["leading"] = chance >= _LEADING_SHARE * best
            own["titles"] = features["in the title"] > 0
            own["repeated"] = phrase.count > 1
            own["mentions"] = features["count"]
            own["whole"] = features["whole"]
            own["capitalised"] = features["capitalised"]
            own["listed"] = features["listed count"] > 0
            own["holders"] = family_weights(phrase_flags, stem_firsts, families, phrase.start, phrase.length, chance)[0]
    return observed


@kernel
def subject_scores(screened: Screened, statistics: Statistics, is_sampled: Array) -> Array:
    """float32 (described): how far other documents make each phrase a subject of the collection. It is 0 or more."""
    described, chances = screened.described, screened.chances
    records, members, bounds = described.phrases.records, described.members, described.bounds
    slots, positions, sums = statistics.slots, statistics.positions, statistics.sums
    scores, scale = np.zeros(len(members), np.float32), _scale(len(statistics.fingerprints))
    for text in range(len(bounds) - 1):
        for row in range(bounds[text], bounds[text + 1]):
            known = positions[find_slot(slots, records[members[row]].hash)]
            if known >= 0:
                others = max(sums[known, _CHANCE] - is_sampled[text] * chances[row], 0.0) * scale
                scores[row] = others / (others + 1)
    return scores


@vector_kernel
def describe_collection(
    tokens: Tokens,
    screened: Screened,
    shortlist: tuple[Array, Array],
    statistics: Statistics,
    is_sampled: Array,
    named: Array,
) -> None:
    """Fill these features of the SHORTLIST_ROW `named`, given a shortlist's int64 rows and bounds."""
    (rows, bounds), described = shortlist, screened.described
    records, members, chances = described.phrases.records, described.members, screened.chances
    words, word_ids, phrase_flags = tokens.words, tokens.word_ids, tokens.phrase_flags
    sample, _, all_sums, _, slots, positions = statistics
    observed = observe(tokens, screened, rows, bounds)
    sums, scale = np.empty(_SUM_COUNT, np.float32), _scale(len(sample))
    others, size = sums.view(SUMS_ROW)[0], scale * len(sample)
    for text in range(len(bounds) - 1):
        own_share, known_chance, total_chance = np.float32(is_sampled[text]), 0.0, 1e-3
        for place in range(bounds[text], bounds[text + 1]):
            phrase, chance, own = records[members[rows[place]]], chances[rows[place]], named[place]
            known = positions[find_slot(slots, phrase.hash)]
            sums[:] = 0
            if known >= 0:
                for column in range(_SUM_COUNT):
                    sums[column] = max(all_sums[known, column] - own_share * observed[place, column], 0) * scale
            documents = others["documents"]
            smoothed = documents + _SMOOTHING
            own["sample size"] = np.log(size) / 6
            own["elsewhere"] = min(documents, 1)
            own["other documents"] = np.log1p(documents) / 3
            own["document share"] = 2 * np.sqrt(documents / size)
            own["document rarity"] = np.log((documents + 0.5) / size) / 4 + 1
            own["summed chance"] = np.log1p(4 * others["chance"]) / 3
            own["chance share"] = 5 * np.sqrt(others["chance"] / size)
            own["mean chance"] = 3 * np.sqrt(others["chance"] / smoothed)
            own["chance above mean"] = min(documents, 1) * (np.sqrt(chance) - own["mean chance"] / 3) * 3
            own["times leading"] = np.log1p(others["leading"]) / 2
            own["leading share"] = 2 * np.sqrt(others["leading"] / smoothed)
            own["times in titles"] = np.log1p(others["titles"]) / 2
            own["title share"] = 2 * np.sqrt(others["titles"] / smoothed)
            own["repeated share"] = 2 * others["repeated"] / smoothed
            own["mean count"] = 2 * others["mentions"] / smoothed
            own["whole share"] = 1.5 * others["whole"] / smoothed
            own["times whole"] = np.log1p(others["whole"]) / 3
            own["capitalised share"] = 1.5 * others["capitalised"] / smoothed
            own["listed share"] = 2 * others["listed"] / smoothed
            own["mean holders"] = 2 * np.sqrt(others["holders"] / smoothed)
            known_chance += chance * min(documents, 1)
            total_chance += chance

            least, most, commonest = np.inf, 0.0, 0.0
            for token in range(phrase.start, phrase.start + phrase.length if phrase.length > 1 else 0):
                if phrase_flags[token] & CONTINUES:
                    word = words[word_ids[token]]
                    alone = positions[find_slot(slots, HASH_BASE * word.key_shift + word.key_hash)]
                    seen = all_sums[alone, _DOCUMENTS] - own_share if alone >= 0 else 0.0
                    mean = all_sums[alone, _CHANCE] / (all_sums[alone, _DOCUMENTS] + 4) if seen > 1 else 0.0
                    least, most, commonest = min(least, seen), max(most, mean), max(commonest, seen)
            if phrase.length > 1:
                least = max(min(least, commonest), 0) * scale
                own["rarest word documents"] = np.log1p(least) / 3
                own["commonest word share"] = 2 * np.sqrt(commonest / len(sample))
                own["best word chance"] = 3 * np.sqrt(max(most, 0))
                own["cohesion"] = min(documents / (least + 1), 1)
        for place in range(bounds[text], bounds[text + 1]):
            named[place]["familiar"] = known_chance / total_chance


@kernel
def are_subjects(features: Array) -> Array:
    """bool (rows): which rows of FEATURES other documents often have as a whole phrase, and as one of their best."""
    are = np.empty(len(features), np.bool_)
    for row, own in enumerate(features):
        is_often_whole = (
            own[_TIMES_WHOLE] > np.log1p(_SUBJECT_DOCUMENTS) / 3 and own[_WHOLE_SHARE] > 1.5 * _SUBJECT_WHOLE_SHARE
        )
        are[row] = is_often_whole and own[_TIMES_LEADING] > np.log1p(_SUBJECT_DOCUMENTS) / 2
    return are


@inlined
def _scale(documents: int) -> float:
    return _LARGEST_SAMPLE / max(documents, _LARGEST_SAMPLE)
