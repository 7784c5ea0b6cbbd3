"""Learning a profile from documents that have no labels."""

from collections.abc import Iterable

import numpy as np

from es_ake.candidates.phrases import find_phrases
from es_ake.extractor import Extractor
from es_ake.profile import Profile
from es_ake.profile.frequencies import Frequencies
from es_ake.profile.statistics import statistics_arrays
from es_ake.results import Document
from es_ake.text.keys import KEY_VERSION
from es_ake.text.spellings import spelling_arrays
from es_ake.training.profiles.boilerplate import MIN_DOCUMENTS, BoilerplateLearner
from es_ake.training.profiles.spellings import learn_spellings
from es_ake.training.profiles.statistics import learn_statistics
from es_ake.training.profiles.wordings import WordingCounter

_MAX_TOKENS = 5_000_000


def learn_profile(documents: Iterable[Document], extractor: Extractor, least: int = MIN_DOCUMENTS) -> Profile | None:
    """A collection's boilerplate, spellings and statistics, or None for fewer than `least` documents.

    It stops reading after five million tokens, so the documents should come in random order.
    """
    boilerplate, wordings = BoilerplateLearner(), WordingCounter()
    batches, records, tokens_read, words = [], [], 0, 0
    for _, _, batch in extractor.analyser.reader.read(documents):
        phrases = find_phrases(batch.tokens, batch.language.longest_phrase)
        batches.append(batch)
        boilerplate.add(batch)
        wordings.add(batch, phrases)
        records.append(phrases.records[["hash", "count"]].astype([("hash", np.uint64), ("count", np.int32)]))
        tokens_read += len(batch.tokens.phrase_flags)
        words += int(np.count_nonzero(batch.tokens.phrase_flags))
        if tokens_read > _MAX_TOKENS and boilerplate.documents >= MIN_DOCUMENTS:
            break
    if boilerplate.documents < least:
        return None
    totals = np.array([boilerplate.documents, words], np.int64)
    arrays = {"key_version": np.array(KEY_VERSION, np.int64), "totals": totals}
    arrays |= boilerplate.learn().arrays()
    arrays |= spelling_arrays({code: learn_spellings(counted, code) for code, counted in wordings.counted().items()})
    arrays |= Frequencies.count(records).arrays()
    # The statistics are of the candidates that extraction will see, so they have to wait for the boilerplate.
    partial = Profile(arrays)
    for batch in batches:
        partial.mask_boilerplate(batch)
    return Profile(arrays | statistics_arrays(learn_statistics(batches)))


def is_full(profile: Profile) -> bool:
    """Whether a profile's sample was about as long as any. Its `words` are a third of its tokens or more."""
    return bool(3 * profile.words > _MAX_TOKENS)
