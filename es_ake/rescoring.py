"""The three steps, for keywords that some other extractor found."""

import os
import threading
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from es_ake.candidates.matcher import locate
from es_ake.candidates.phrases import NONE
from es_ake.candidates.table import Candidates
from es_ake.errors import RefusedError
from es_ake.methods.unsupervised.common.phrase_lists import LONGEST_PHRASE, checked_pairs
from es_ake.methods.unsupervised.common.steps import Recipe
from es_ake.numeric.jit import Array
from es_ake.pipeline.analysis import Analyser
from es_ake.pipeline.reading import size_of
from es_ake.results import Document
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch, read_batch
from es_ake.text.clean import clean
from es_ake.text.keys import term_keys

_SETTINGS = ("context", "language", "max_chars", "classifier", "thesauri", "steps")


class Rescorer:
    """`rescore` for many documents: it opens the vocabularies once."""

    def __init__(self, *, home: str | os.PathLike[str] | None = None, **settings: Any) -> None:
        if unknown := sorted(settings.keys() - set(_SETTINGS)):
            raise RefusedError(f"Rescoring has no setting '{unknown[0]}'. It has: {', '.join(_SETTINGS)}.")
        self._settings = ExtractorSettings().updated(settings)
        self._recipe = Recipe(self._settings.steps)
        self._analyser = Analyser(ExtractorSettings().updated(settings | {"steps": {}}), home=home)
        self._lock = threading.Lock()

    def rescore(
        self, document: Document, keywords: Iterable[tuple[str, float]], *, lower_is_better: bool = False
    ) -> list[tuple[str, float]]:
        """The pairs that pass the filter, best first, with scores that run the same way as those given."""
        phrases, scores = checked_pairs(keywords)
        if size_of(document) > self._settings.max_chars:
            raise RefusedError(f"The document has more than {self._settings.max_chars:,} characters. Raise max_chars.")
        with self._lock:
            factors = self._factors(document, phrases)
        kept = factors.nonzero()[0]
        scores, factors = scores[kept], factors[kept]
        rescored = np.where((scores > 0) != lower_is_better, scores * factors, scores / factors)
        # A factor cannot move a score of 0, but it can break the tie.
        order = np.lexsort((-factors, rescored if lower_is_better else -rescored))
        return [(phrases[kept[place]], float(rescored[place])) for place in order]

    def _factors(self, document: Document, phrases: Sequence[str]) -> Array:
        """The product of each phrase's factors: 0 for one that is filtered out."""
        _, _, batch, _, match = next(self._analyser.analyse([document]))
        code = batch.language.code
        factors = np.full(len(phrases), float(self._recipe.pattern is None))

        def judge(source: Batch, places: Array) -> Array:
            wanted = [phrases[at] for at in places]
            found, [numbers] = locate(source, [wanted], min(_most_tokens(wanted, code), LONGEST_PHRASE))
            is_found = numbers != NONE
            shortlist = Candidates(source, found, numbers[is_found].astype(np.int32), np.array([0, is_found.sum()]))
            thesaurus, wikipedia = self._recipe.factors(match(shortlist))
            factors[places[is_found]] = self._recipe.fits(shortlist) * thesaurus * wikipedia
            missing: Array = places[~is_found]
            return missing

        # A phrase that the document lacks is tagged on its own.
        if len(absent := judge(batch, np.arange(len(phrases)))):
            judge(read_batch([clean([phrases[at] for at in absent]).text], code), absent)
        return factors


def _most_tokens(phrases: Iterable[str], language: str) -> int:
    """A possessive is a token without a key, and some scripts have no spaces."""
    return max((key.count(" ") + 2 if key.isascii() else len(key) for key in term_keys(phrases, language)), default=1)


def rescore(
    document: Document, keywords: Iterable[tuple[str, float]], *, lower_is_better: bool = False, **settings: Any
) -> list[tuple[str, float]]:
    """Filter a document's (phrase, score) pairs by part of speech, and raise thesaurus terms and Wikipedia titles.

    `settings` are those of `Rescorer`, such as context="health" or steps={"wikipedia": False}.
    """
    return Rescorer(**settings).rescore(document, keywords, lower_is_better=lower_is_better)
