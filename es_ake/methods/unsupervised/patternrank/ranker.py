"""PatternRank: phrases that fit a part-of-speech pattern, ranked by a sentence encoder's likeness to the document.

Schopf, Klimek and Matthes, "PatternRank: Leveraging Pretrained Language Models and Part of Speech for Unsupervised
Keyphrase Extraction", 2022.
"""

import re
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from es_ake.candidates.phrases import Phrases, find_phrases
from es_ake.candidates.table import Candidates
from es_ake.methods.unsupervised.common.method import Scored, SteppedMethod, best_phrases
from es_ake.methods.unsupervised.common.patterns import chunk, content_letters
from es_ake.methods.unsupervised.common.terms import find_terms, is_content, texts_without
from es_ake.methods.unsupervised.patternrank.encoder import Encoder
from es_ake.numeric.jit import Array
from es_ake.numeric.ragged import texts_of
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings, Steps
from es_ake.text.batch import Batch, Tokens
from es_ake.text.pos import ANYWHERE, PARTICIPLE
from es_ake.text.word_flags import HYPHENATED

# H is a hyphenated word. The bounds keep the search linear in a long run of adjectives.
_PATTERNS = {"pos": re.compile(rb"HN*|[GP]?J{0,20}N+"), "noun-phrases": re.compile(rb"J{0,20}N+")}
_LONGEST_PHRASE = 8
_LONGEST_NGRAM = 3
_PASSAGE_TOKENS = 250


class Options(Settings, frozen=True):
    """With `candidates` ngrams this is KeyBERT."""

    model: Annotated[str, Meta(min_length=1)] = "Xenova/all-MiniLM-L6-v2"
    candidates: Literal["noun-phrases", "pos", "ngrams"] = "noun-phrases"
    quantise: bool = True
    full_text: bool = False
    """Whether the encoder reads all of a document, or only its gist, which is under half as long."""
    most_pieces: Annotated[int, Meta(ge=1, le=100_000)] = 16
    most_phrases: Annotated[int, Meta(ge=1, le=100_000)] = 300
    """A long document's commonest phrases are encoded, up to this many."""


class PatternRank(SteppedMethod[Options]):
    """Scores are cosines, moved to between 0 and 1."""

    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=1.2, wikipedia_factor=1.05)

    def __init__(self, settings: ExtractorSettings, profile: Profile | None) -> None:
        super().__init__(settings, profile)
        self._encoder = Encoder(self.options.model, self.options.quantise)

    def checksums(self) -> dict[str, str]:
        """A folder's or a model's files can change under the same name."""
        return {"encoder": self._encoder.checksum}

    def score(self, batch: Batch) -> Scored:
        """Find and score the phrases of each text."""
        options, phrases = self.options, self.find(batch)
        counts = phrases.records["count"].astype(np.float64)
        encoded = Candidates(batch, phrases, *best_phrases(counts, phrases.bounds, options.most_phrases))
        wordings = encoded.wordings(np.arange(len(encoded.members)))[0]
        vectors = self._encoder.phrases([wording.lower() for wording in wordings])

        unread = batch.is_masked if options.full_text else ~_is_gist(batch.tokens)
        documents = self._encoder.documents(list(texts_without(batch, unread)), options.most_pieces)
        scores = np.zeros(len(counts))
        scores[encoded.members] = 0.5 + 0.5 * (vectors * documents[encoded.texts]).sum(axis=1)
        return Scored(phrases, scores)

    def find(self, batch: Batch) -> Phrases:
        """The candidates of each text."""
        tokens, candidates = batch.tokens, self.options.candidates
        if candidates == "ngrams":
            return find_phrases(tokens._replace(phrase_flags=ANYWHERE * is_content(batch)), _LONGEST_NGRAM)
        letters = content_letters(batch)
        if candidates == "pos":
            letters[(tokens.words["flags"][tokens.word_ids] & HYPHENATED != 0) & (tokens.phrase_flags != 0)] = ord("H")
        return chunk(tokens, letters, _PATTERNS[candidates], _LONGEST_PHRASE)


def _is_gist(tokens: Tokens) -> Array:
    """Which tokens are a noun or an adjective that their passage has not yet used."""
    places = np.arange(len(tokens.phrase_flags)) - tokens.bounds[texts_of(tokens.bounds)]
    passages = tokens._replace(bounds=np.append((places % _PASSAGE_TOKENS == 0).nonzero()[0], len(places)))
    is_gist = np.zeros(len(places), np.bool_)
    is_gist[find_terms(passages, (tokens.pos <= PARTICIPLE) & (tokens.phrase_flags != 0), by="key_hash").firsts] = True
    return is_gist
