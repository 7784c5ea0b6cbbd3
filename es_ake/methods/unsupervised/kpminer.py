"""KP-Miner: TF-IDF for frequent phrases that appear early, with a boost for those of several words.

El-Beltagy and Rafea, "KP-Miner: A keyphrase extraction system for English and Arabic documents", 2009.
"""

from typing import Annotated

import numpy as np
from msgspec import Meta

from es_ake.candidates.phrases import find_phrases
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod
from es_ake.methods.unsupervised.common.terms import is_content, text_sums
from es_ake.numeric.ragged import texts_of
from es_ake.settings import Settings, Steps
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.pos import ANYWHERE
from es_ake.text.word_flags import ONE_LETTER

_ALPHA = 2.3
_SIGMA = 3.0
_MIN_BYTES = 3
_MIN_COUNT = 3
_TOKENS_PER_COUNT = 500


class Options(Settings, frozen=True):
    """Which phrases are candidates."""

    longest: Annotated[int, Meta(ge=1, le=8)] = 3
    cutoff: Annotated[int, Meta(ge=1, le=100_000_000)] = 400
    least_count: Annotated[int, Meta(ge=1, le=1000)] | None = None
    """None is 3, and less in short texts, which that would leave with nothing."""


class KPMiner(SteppedMethod[Options]):
    """Candidates are runs of words without a stop word."""

    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=3, wikipedia_factor=2)

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        tokens, options = batch.tokens, self.options
        is_word = is_content(batch) & (tokens.words["flags"][tokens.word_ids] & ONE_LETTER == 0)
        phrases = find_phrases(tokens._replace(phrase_flags=ANYWHERE * is_word), options.longest)
        records, texts = phrases.records, texts_of(phrases.bounds)
        firsts, is_single = phrases.mentions["start"][records["first_mention"]], records["length"] == 1

        least = options.least_count or np.minimum(1 + np.diff(tokens.bounds) // _TOKENS_PER_COUNT, _MIN_COUNT)[texts]
        is_kept = (records["count"] >= least) & (firsts - tokens.bounds[texts] <= options.cutoff)
        counts = records["count"] * (is_kept & (~is_single | (key_lengths(tokens)[firsts] >= _MIN_BYTES)))

        compounds = np.maximum(text_sums(counts * ~is_single, phrases.bounds), 1)
        boosts = np.minimum(text_sums(counts, phrases.bounds) / (_ALPHA * compounds), _SIGMA)
        # A phrase of several words is taken to be in no other document.
        weights = boosts * np.log2(self.corpus.documents + 1)
        singles = (is_single & is_kept).nonzero()[0]
        weights[singles] = self.corpus.inverse_frequencies(tokens, firsts[singles])
        return Scored(phrases, counts * weights)
