"""Learning a collection's phrase statistics, by screening a sample of it. It needs no tags."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from es_ake.methods.default.features.collection import fingerprints, observe, topics_of
from es_ake.methods.default.model import GENERATION, RankerModel, model_for, shipped_models
from es_ake.methods.default.screening import score_candidates
from es_ake.numeric.hashing import positions_of, slots_of
from es_ake.numeric.jit import Array, kernel
from es_ake.numeric.ragged import texts_of
from es_ake.profile.statistics import SUMS, TOPIC_DIMENSIONS, Statistics
from es_ake.text.batch import Batch

MIN_DOCUMENTS_IN_LANGUAGE = 30
_MAX_PHRASES = 50_000


def learn_statistics(batches: Iterable[Batch], models: Sequence[RankerModel] = ()) -> dict[str, Statistics]:
    """The statistics of each language that has enough documents. `models` come before the shipped ones."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for batch in batches:
        code = batch.language.code
        tallies[code].add(batch, model_for(code, models or shipped_models(GENERATION)))
    return {code: own.statistics() for code, own in sorted(tallies.items()) if len(own) >= MIN_DOCUMENTS_IN_LANGUAGE}


class _Tally:
    """What the documents of one language say of their candidates. Copies of a document count once."""

    def __init__(self) -> None:
        self._fingerprints: set[int] = set()
        self._topics: list[Array] = []
        self._parts: list[tuple[Array, Array, Array, Array]] = []

    def __len__(self) -> int:
        return len(self._fingerprints)

    def add(self, batch: Batch, model: RankerModel) -> None:
        tokens, screened = batch.tokens, score_candidates(batch, model)
        phrases, members, bounds = screened.described[:3]
        is_new = np.diff(bounds) > 0
        for text, fingerprint in enumerate(fingerprints(tokens).tolist()):
            is_new[text] &= fingerprint not in self._fingerprints
            if is_new[text]:
                self._fingerprints.add(fingerprint)
        texts, topics = texts_of(bounds), topics_of(tokens, batch.language.vectors, screened.families)
        rows = is_new[texts].nonzero()[0]
        observed = observe(tokens, screened, rows, rows.searchsorted(bounds))
        self._parts.append((phrases.records["hash"][members[rows]], observed, texts[rows].astype(np.int32), topics))
        self._topics.append(topics[is_new])

    def statistics(self) -> Statistics:
        hashes, documents = np.unique(np.concatenate([part[0] for part in self._parts]), return_counts=True)
        kept = np.argsort(-documents, kind="stable")[: min(_MAX_PHRASES, int((documents > 1).sum()))]
        table = slots_of(hashes[kept])
        sums, topics = np.zeros((len(kept), len(SUMS))), np.zeros((len(kept), TOPIC_DIMENSIONS))
        for own_hashes, observed, texts, own_topics in self._parts:
            _add_up(positions_of(table, own_hashes), observed, texts, own_topics, sums, topics)
        return Statistics.of(
            np.array(sorted(self._fingerprints), np.uint64),
            hashes[kept],
            sums.astype(np.float32),
            (127 * topics / documents[kept, None]).round().astype(np.int8),
            np.concatenate(self._topics).mean(axis=0),
        )


@kernel
def _add_up(phrases: Array, observed: Array, texts: Array, text_topics: Array, sums: Array, topics: Array) -> None:
    for row, phrase in enumerate(phrases):
        if phrase >= 0:
            for column in range(sums.shape[1]):
                sums[phrase, column] += observed[row, column]
            for axis in range(topics.shape[1]):
                topics[phrase, axis] += text_topics[texts[row], axis]
