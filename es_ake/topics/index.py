"""A list of topics, laid out for kernels."""

from typing import NamedTuple, Self

import numpy as np

from es_ake.numeric.hashing import slots_of
from es_ake.numeric.jit import Array, vector_kernel
from es_ake.numeric.ragged import texts_of
from es_ake.text.characters import code_points
from es_ake.text.languages.base import Language
from es_ake.text.lexical_attrs import ADJECTIVE_SHARE, NAME_SHARE, NOUN_SHARE, VERB_SHARE, ZIPF, ZIPF_SCALE
from es_ake.text.pos import BY_TAG
from es_ake.text.words import WordTable
from es_ake.topics.mentions import Labels
from es_ake.topics.schema import LABEL_AXES, TOPIC_FEATURES
from es_ake.topics.text_words import add_scaled, normalise, rarity
from es_ake.topics.topic_list import TopicList

LINK = np.dtype([("to", np.int32), ("share", np.float32)])

_MOST_SPLIT_SYNONYMS = 50_000
"""In a list with more keys, only preferred labels are found word by word. The rest must be mentioned whole."""
_LABELS_PER_STEM = 12
_MOST_COMPARED = 2048
"""A text's meaning is compared with that of every topic only in a list of up to this many."""
_SYNONYM_WEIGHT = 0.4
_SHARES = {"noun": NOUN_SHARE, "verb": VERB_SHARE, "adjective": ADJECTIVE_SHARE, "name": NAME_SHARE}


class Links(NamedTuple):
    """Row n has the links from bounds[n] up to bounds[n + 1]."""

    links: Array  # LINK
    bounds: Array  # int64


class TopicIndex(NamedTuple):
    """A list's labels, words, meanings and hierarchy. A share is that of a word in the weight of a label."""

    labels: Labels
    topics: Array  # int32 (keys)
    is_preferred: Array  # bool (keys)
    stems: tuple[Array, Array]  # as `slots_of` gives them
    key_stems: Links
    stem_keys: Links
    main_keys: Array  # int32 (topics): -1 for a heading, which has no key and is never assigned
    parents: Array  # int32
    parent_bounds: Array  # int64 (topics + 1)
    vectors: Array  # float32 (topics, dimensions): of length 1 or 0
    centre: Array  # float32 (dimensions): their mean
    is_compared: bool
    features: Array  # float32 (topics, TOPIC_FEATURES)

    @classmethod
    def of(cls, listed: TopicList, language: Language) -> Self:
        """Index a list."""
        labels, main_keys = Labels.of(listed.keys), np.full(listed.size, -1, np.int32)
        for keys in (np.arange(len(listed.keys)), listed.is_preferred.nonzero()[0]):
            main_keys[listed.topics[keys]] = keys
        is_split = listed.is_preferred | (len(listed.keys) <= _MOST_SPLIT_SYNONYMS)
        is_split[main_keys[main_keys >= 0]] = True
        words, word_keys = _content_words(listed, is_split.nonzero()[0], language)
        attrs, word_topics = language.lexical_attrs[words["last_row"]], listed.topics[word_keys]

        weights = _rarities(attrs[:, ZIPF].copy())
        shares = weights / np.bincount(word_keys, weights)[word_keys]
        hashes, word_stems = np.unique(words["stem_hash"], return_inverse=True)
        key_stems = _links(word_keys, word_stems, shares, len(listed.keys), len(words))
        stem_keys = _links(word_stems, word_keys, shares, len(hashes), _LABELS_PER_STEM)

        is_main = main_keys[word_topics] == word_keys
        pulls = shares * np.where(is_main, 1, _SYNONYM_WEIGHT)
        vectors = _meanings(language.vectors, words["last_row"].copy(), word_topics, pulls, listed.size)
        has_vector = vectors.any(axis=1)
        centre = (vectors.sum(axis=0, dtype=np.float64) / max(1, has_vector.sum())).astype(np.float32)

        def mean(values: Array) -> Array:
            return np.bincount(word_topics[is_main], (shares * values)[is_main], listed.size)

        zipfs, least_zipfs = attrs[:, ZIPF] / ZIPF_SCALE, np.full(listed.size, 7.0)
        np.minimum.at(least_zipfs, word_topics[is_main], zipfs[is_main])
        columns = {
            "list size": np.log(listed.size) / 4 - 1,
            "label words": np.log1p(np.bincount(word_topics[is_main], minlength=listed.size).clip(0, 6)),
            "label letters": np.log1p(mean(words["key_end"] - words["key_start"])) - 2,
            "least zipf": least_zipfs / 2 - 2,
            "mean zipf": mean(zipfs) / 2 - 2,
            **{f"{name} share": mean(attrs[:, column] / 255) for name, column in _SHARES.items()},
            "has a vector": has_vector,
            "typical": 4 * (vectors * centre).sum(axis=1),
            "in other labels": mean(np.log(np.bincount(word_stems)[word_stems])) / 3,
            "synonyms": np.log(np.bincount(listed.topics, minlength=listed.size).clip(1)) / 3,
            "children": np.log1p(np.bincount(listed.parents, minlength=listed.size)) / 2,
            "has a parent": np.diff(listed.parent_bounds) > 0,
            **{f"label {axis}": 2 * vectors[:, axis] for axis in range(LABEL_AXES)},
        }
        features = np.zeros((listed.size, len(TOPIC_FEATURES)), np.float32)
        for name, column in columns.items():
            features[:, TOPIC_FEATURES.index(name)] = column
        return cls(
            labels, listed.topics, listed.is_preferred, slots_of(hashes), key_stems, stem_keys, main_keys,
            listed.parents, listed.parent_bounds, vectors, centre, listed.size <= _MOST_COMPARED, features,
        )  # fmt: skip


def _content_words(listed: TopicList, keys: Array, language: Language) -> tuple[Array, Array]:
    """The WORD of each content word of these keys, and the key that it is in."""
    chars = code_points("\n".join([*(listed.keys[key] for key in keys.tolist()), ""]))
    ends = (chars <= ord(" ")).nonzero()[0].astype(np.int32)
    starts = np.append(0, ends[:-1] + 1).astype(np.int32)
    owners = keys[np.append(0, (chars[ends] == ord("\n")).cumsum()[:-1])]
    table, is_word = WordTable(language), starts < ends
    word_ids = table.intern(chars, starts[is_word], ends[is_word], np.zeros(is_word.sum(), np.bool_))
    words = table.words[word_ids]
    return words[words["pos"] == BY_TAG], owners[is_word][words["pos"] == BY_TAG]


def _links(rows: Array, targets: Array, shares: Array, row_count: int, most: int) -> Links:
    """Each row's links, or the `most` that have the largest shares."""
    order = np.lexsort((-shares, rows))
    counts = np.bincount(rows, minlength=row_count)
    bounds = np.append(0, counts.cumsum())
    order = order[np.arange(len(order)) - bounds[texts_of(bounds)] < most]
    links = np.empty(len(order), LINK)
    links["to"], links["share"] = targets[order], shares[order]
    return Links(links, np.append(0, counts.clip(0, most).cumsum()))


@vector_kernel
def _rarities(zipfs: Array) -> Array:
    return np.array([rarity(zipf) for zipf in zipfs])


@vector_kernel
def _meanings(vectors: Array, rows: Array, topics: Array, weights: Array, count: int) -> Array:
    meanings = np.zeros((count, vectors.shape[1]), np.float32)
    for word, row in enumerate(rows):
        if row < len(vectors):
            add_scaled(meanings[topics[word]], vectors[row], weights[word])
    for meaning in meanings:
        normalise(meaning)
    return meanings
