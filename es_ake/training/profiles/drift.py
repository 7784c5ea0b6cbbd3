"""Telling whether a collection is still the one that its profile describes."""

from collections.abc import Iterable

import numpy as np

from es_ake.methods.default.features.collection import in_sample
from es_ake.methods.default.model import GENERATION, model_for, shipped_models
from es_ake.methods.default.screening import score_candidates
from es_ake.numeric.hashing import positions_of
from es_ake.numeric.ragged import texts_of
from es_ake.pipeline.reading import Reader
from es_ake.profile import Profile
from es_ake.profile.statistics import NO_STATISTICS, SUMS
from es_ake.results import Document
from es_ake.training.profiles.statistics import FAMILIAR_DOCUMENTS, shares_of

SAMPLE_DOCUMENTS = 300
_MIN_DOCUMENTS = 50
_MAX_TOKENS = 500_000
_MIN_FAMILIARITY = 0.8
"""Of what the profile's own sample had. Samples of one collection differ by a few percent."""


def has_drifted(profile: Profile, documents: Iterable[Document], reader: Reader) -> bool:
    """Whether the profile knows clearly fewer of these documents' likely keywords than it did of its own sample's.

    They should be a random sample of the collection as it is now. Too few of them show no drift.
    """
    read, tokens, familiar = 0, 0, 0.0
    for _, _, batch in reader.read(documents):
        profile.mask_boilerplate(batch)
        statistics = profile.statistics.get(batch.language.code, NO_STATISTICS)
        screened = score_candidates(batch, model_for(batch.language.code, shipped_models(GENERATION)))
        phrases, members, bounds = screened.described[:3]
        rows = positions_of((statistics.slots, statistics.positions), phrases.records["hash"][members])
        others = np.append(statistics.sums[:, SUMS.index("documents")], 0)[rows]
        others -= in_sample(batch.tokens, statistics.fingerprints)[texts_of(bounds)]
        familiar += shares_of(screened)[others >= FAMILIAR_DOCUMENTS].sum()
        read, tokens = read + int(np.count_nonzero(np.diff(bounds))), tokens + len(batch.tokens.pos)
        if tokens > _MAX_TOKENS and read >= _MIN_DOCUMENTS:
            break
    usual = sum(own.familiarity[0] * len(own.fingerprints) for own in profile.statistics.values()) / profile.documents
    return bool(read >= _MIN_DOCUMENTS and familiar / read < _MIN_FAMILIARITY * usual)
