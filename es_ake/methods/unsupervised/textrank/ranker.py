"""TextRank on a network of phrases that common words surround, guided by a field's known keywords.

Li and Wang, "Improved Automatic Keyword Extraction Based on TextRank Using Domain Knowledge", 2014.
"""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from es_ake.candidates.phrases import Phrases, find_phrases
from es_ake.errors import RefusedError
from es_ake.methods.unsupervised.common.graph import Edges, pagerank
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod
from es_ake.methods.unsupervised.common.terms import text_sums
from es_ake.methods.unsupervised.textrank.known_keywords import KnownKeywords
from es_ake.numeric.hashing import HASH_BASE, empty_slots, find_slot
from es_ake.numeric.jit import Array, inlined, kernel
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings, Steps
from es_ake.text.batch import Batch, Tokens, key_lengths
from es_ake.text.word_flags import FUNCTION
from es_ake.vocabulary.term_lists import read_terms

# Frequencies are scaled to the size of the paper's corpus, so that a threshold means the same with any profile.
_CORPUS_DOCUMENTS = 1_400_000


class Options(Settings, frozen=True):
    """`lengths`, `components` and `frequencies` are the three uses of known keywords."""

    longest: Annotated[int, Meta(ge=1, le=8)] = 4
    threshold: Annotated[float, Meta(ge=0)] = 190.0
    window: Annotated[int, Meta(ge=1, le=7)] = 5
    known_keywords: str | None = None
    """A file that lists them, once for each use. Otherwise they are the profile's tags."""
    lengths: bool = True
    components: bool = True
    frequencies: bool = True


class TextRank(SteppedMethod[Options]):
    """Candidates are chosen by document frequency accessor variety (DF-AV)."""

    default_options = Options()
    # The filter helps in English, but harms in Chinese, whose words are tagged without their context.
    default_steps = Steps(pos=False, pattern="whole", thesaurus_factor=6, wikipedia_factor=3)

    def __init__(self, settings: ExtractorSettings, profile: Profile | None) -> None:
        super().__init__(settings, profile)
        self._known: dict[str, KnownKeywords] = {}
        self._counts = Counter(profile.tags if profile else {})
        if (file := self.options.known_keywords) is not None:
            self._counts = Counter(read_terms(Path(file).expanduser()))
            if not self._counts:
                raise RefusedError(f"{file} lists no keywords. Put one on each line.")

    def checksums(self) -> dict[str, str]:
        """The file's content counts, and its order does not."""
        if self.options.known_keywords is None:
            return {}
        return {"known keywords": hashlib.sha256(ascii(sorted(self._counts.items())).encode()).hexdigest()}

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        tokens, options, known = batch.tokens, self.options, self._known_keywords(batch)
        phrases = find_phrases(tokens, options.longest)
        records, shares = phrases.records, self._document_shares(tokens)
        logs = np.log(np.maximum(shares * _CORPUS_DOCUMENTS, 1))
        is_candidate = accessor_varieties(tokens, phrases, logs) >= options.threshold
        if known and options.components:
            is_candidate &= known.is_plausible(batch, records, shares)
        times = known.times_given(records, shares) if known and options.frequencies else np.zeros(len(records))
        is_candidate |= (times > 0) & (records["length"] > 1)

        is_vertex = is_candidate | (records["length"] == 1)
        weights = known.length_weights(batch, records) if known and options.lengths else np.ones(len(records))
        edges = Edges(*phrase_edges(tokens, phrases, is_vertex, options.window))
        ranks = pagerank(edges, phrases.bounds, is_vertex.astype(np.float64), weights)
        # As in the paper, a text's ranks average 1.
        ranks *= text_sums(is_vertex, phrases.bounds)
        return Scored(phrases, ranks * weights * np.cbrt(np.maximum(times, 1)) * is_candidate)

    def _known_keywords(self, batch: Batch) -> KnownKeywords | None:
        if self._counts and batch.language.code not in self._known:
            self._known[batch.language.code] = KnownKeywords(self._counts, batch.language)
        return self._known.get(batch.language.code)

    def _document_shares(self, tokens: Tokens) -> Array:
        """The share of documents that have each token. All have punctuation and function words."""
        shares = self.corpus.document_counts(tokens, np.arange(len(tokens.phrase_flags))) / self.corpus.documents
        is_everywhere = (key_lengths(tokens) == 0) | (tokens.words["flags"][tokens.word_ids] & FUNCTION != 0)
        return np.where(is_everywhere, 1, shares)


@kernel
def accessor_varieties(tokens: Tokens, phrases: Phrases, logs: Array) -> Array:
    """float64 (phrases): the sum of the tokens' `logs` over the different words before one, times that after it."""
    sums, seen = np.zeros((len(phrases.records), 2)), empty_slots(2 * len(phrases.mentions))
    for mention in phrases.mentions:
        end = mention.start + mention.length
        for side in range(2):
            is_edge = tokens.breaks[mention.start] != 0 if side == 0 else end == len(logs) or tokens.breaks[end] != 0
            neighbour = end if side else mention.start - 1
            word = np.uint64(0) if is_edge else tokens.words[tokens.word_ids[neighbour]].key_hash
            hashed = (word * HASH_BASE + np.uint64(2 * mention.phrase + side + 1)) * HASH_BASE
            hashed ^= hashed >> np.uint64(32)
            slot = find_slot(seen, hashed)
            if not seen[slot]:
                seen[slot] = hashed
                sums[mention.phrase, side] += np.log(_CORPUS_DOCUMENTS) if is_edge else logs[neighbour]
    return sums[:, 0] * sums[:, 1]


@kernel
def phrase_edges(tokens: Tokens, phrases: Phrases, is_vertex: Array, window: int) -> tuple[Array, Array, Array]:
    """The Edges between phrases of a sentence that are at most `window` steps apart and have no word in common.

    A step is over one token, or over one phrase that is a vertex. `is_vertex` is bool (phrases).
    """
    mentions, mentions_at, breaks = phrases.mentions, phrases.mentions_at, tokens.breaks
    left, right, bounds = [np.int32(0)][:0], [np.int32(0)][:0], np.zeros(len(tokens.bounds), np.int64)
    for text in range(len(bounds) - 1):
        for mention in mentions[mentions_at[tokens.bounds[text]] : mentions_at[tokens.bounds[text + 1]]]:
            if not is_vertex[mention.phrase]:
                continue
            # Bit n of each stands for the token n places after the mention.
            end, frontier, reached = mention.start + mention.length, 1, 1
            for _ in range(window):
                further = offset = 0
                while frontier >> offset and end + offset < len(breaks) and not breaks[end + offset]:
                    if frontier >> offset & 1:
                        further |= 2 << offset
                        for other in mentions[mentions_at[end + offset] : mentions_at[end + offset + 1]]:
                            if is_vertex[other.phrase]:
                                further |= 1 << offset + other.length
                                if not _share_a_word(tokens.words, tokens.word_ids, mention, other):
                                    left.append(mention.phrase)
                                    right.append(other.phrase)
                    offset += 1
                frontier = further & ~reached
                reached |= further
        bounds[text + 1] = len(left)
    return bounds, np.array(left), np.array(right)


@inlined
def _share_a_word(words: Array, word_ids: Array, one: np.record, other: np.record) -> bool:
    for token in range(one.start, one.start + one.length):
        for other_token in range(other.start, other.start + other.length):
            if words[word_ids[token]].key_hash == words[word_ids[other_token]].key_hash:
                return True
    return False
