"""Learning a profile from documents that have no labels."""

from collections.abc import Iterable

import numpy as np

from es_ake.candidates.phrases import find_phrases
from es_ake.extractor import Extractor
from es_ake.profile import Profile
from es_ake.profile.boilerplate import find_boilerplate, shingled
from es_ake.profile.frequencies import Frequencies
from es_ake.results import Document
from es_ake.text.keys import KEY_VERSION

MIN_DOCUMENTS = 50
_MAX_TOKENS = 5_000_000


def learn_profile(documents: Iterable[Document], extractor: Extractor, least: int = MIN_DOCUMENTS) -> Profile | None:
    """A collection's boilerplate and frequencies, or None for fewer than `least` documents.

    It stops reading after five million tokens, so the documents should come in random order.
    """
    texts, records, tokens_read, words = [], [], 0, 0
    for _, _, batch in extractor.analyser.reader.read(documents):
        texts += [text for text in shingled(batch.tokens) if len(text.shingles) > 1]
        found = find_phrases(batch.tokens, batch.language.longest_phrase).records
        records.append(found[["hash", "count"]].astype([("hash", np.uint64), ("count", np.int32)]))
        tokens_read += len(batch.tokens.phrase_flags)
        words += int(np.count_nonzero(batch.tokens.phrase_flags))
        if tokens_read > _MAX_TOKENS and len(texts) >= MIN_DOCUMENTS:
            break
    if len(texts) < least:
        return None
    totals = np.array([len(texts), words], np.int64)
    boilerplate = find_boilerplate(texts) if len(texts) >= MIN_DOCUMENTS else np.zeros(0, np.uint64)
    arrays = {"key_version": np.array(KEY_VERSION, np.int64), "totals": totals, "boilerplate": boilerplate}
    return Profile(arrays | Frequencies.count(records).arrays())
