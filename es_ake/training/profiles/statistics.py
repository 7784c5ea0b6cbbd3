"""Learning a collection's phrase statistics, by screening a sample of it. It needs no tags."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from es_ake.methods.default.features.collection import Screened, fingerprints, observe
from es_ake.methods.default.model import GENERATION, RankerModel, model_for, shipped_models
from es_ake.methods.default.screening import score_candidates
from es_ake.numeric.jit import Array
from es_ake.numeric.ragged import texts_of
from es_ake.profile.statistics import SUMS, Statistics
from es_ake.text.batch import Batch

MIN_DOCUMENTS_IN_LANGUAGE = 30
FAMILIAR_DOCUMENTS = 2
"""A phrase is familiar if this many other documents have it."""
_MAX_PHRASES = 50_000


def learn_statistics(batches: Iterable[Batch], models: Sequence[RankerModel] = ()) -> dict[str, Statistics]:
    """The statistics of each language that has enough documents. `models` come before the shipped ones."""
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    for batch in batches:
        code = batch.language.code
        tallies[code].add(batch, model_for(code, [*models, *shipped_models(GENERATION)]))
    return {code: own.statistics() for code, own in sorted(tallies.items()) if len(own) >= MIN_DOCUMENTS_IN_LANGUAGE}


def shares_of(screened: Screened) -> Array:
    """Each candidate's share of its text's chances."""
    texts = texts_of(screened.described.bounds)
    shares: Array = screened.chances / np.bincount(texts, screened.chances)[texts].clip(1e-9)
    return shares


class _Tally:
    """What the documents of one language say of their candidates. Copies of a document count once."""

    def __init__(self) -> None:
        self._fingerprints: set[int] = set()
        self._shares: list[Array] = []
        self._hashes: list[Array] = []
        self._observed: list[Array] = []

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
        rows = is_new[texts_of(bounds)].nonzero()[0]
        self._hashes.append(phrases.records["hash"][members[rows]])
        self._observed.append(observe(tokens, screened, rows, rows.searchsorted(bounds)))
        self._shares.append(shares_of(screened)[rows])

    def statistics(self) -> Statistics:
        hashes, places, documents = np.unique(np.concatenate(self._hashes), return_inverse=True, return_counts=True)
        kept = np.argsort(-documents, kind="stable")[: min(_MAX_PHRASES, int((documents > 1).sum()))]
        columns = (np.concatenate([part[:, column] for part in self._observed]) for column in range(len(SUMS)))
        sums = np.stack([np.bincount(places, column)[kept] for column in columns], axis=1, dtype=np.float32)
        familiarity = np.concatenate(self._shares)[documents[places] > FAMILIAR_DOCUMENTS].sum() / len(self)
        sample = np.array(sorted(self._fingerprints), np.uint64)
        return Statistics.of(sample, hashes[kept], sums, np.array([familiarity], np.float32))
