"""YAKE!, by the yake package. No other module imports it, because its licence is the AGPL.

Campos et al., "YAKE! Keyword extraction from single documents using multiple local features", 2020.
"""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta
from yake import KeywordExtractor
from yake.data import DataCore

from es_ake.methods.unsupervised.common.phrase_lists import PhraseListMethod
from es_ake.settings import Settings, Steps
from es_ake.text.batch import Batch, key_lengths
from es_ake.text.characters import text_of
from es_ake.text.pos import CONTINUES, STOP

_FULL_STOP = re.compile(r"[.!?](?:(?<=[a-z]{4}.)(?P<sure> )(?=[A-Z])|[^\w\s]{0,9}\s)")
_LONGEST_SENTENCE = 2000
_UNSPACED = ("ja", "km", "lo", "my", "th", "zh")
_FILLER = "\u01c3"  # a letter that has no case


class Options(Settings, frozen=True):
    """yake's `n` and `window_size`."""

    longest: Annotated[int, Meta(ge=1, le=8)] = 3
    window: Annotated[int, Meta(ge=1, le=20)] = 1


@cache
def _stop_words(language: str) -> set[str]:
    words: set[str] = KeywordExtractor(lan=language).stopword_set
    return words


def _one_line(text: str) -> str:
    """The text without line breaks, as yake reads it, but with a sure end to any very long sentence.

    yake's splitter takes quadratic time over full stops that it doubts, such as all those of a lower-case text. It
    always splits at a line that starts with a capital, and a lone letter is a stop word.
    """
    sentence_start = 0

    def ended(stop: re.Match[str]) -> str:
        nonlocal sentence_start
        is_overdue = stop.start() - sentence_start > _LONGEST_SENTENCE
        if is_overdue or stop["sure"]:
            sentence_start = stop.start()
        return stop[0] + "\nA " * (is_overdue and not stop["sure"])

    return _FULL_STOP.sub(ended, text.replace("\n", " "))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """yake's objects all live until its document is done, and searching them for garbage takes a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Yake(PhraseListMethod[Options]):
    """Scores a phrase by its words' case, position, frequency and neighbours."""

    lower_is_better = True
    default_options = Options()
    default_steps = Steps(pattern="whole", thesaurus_factor=6, wikipedia_factor=1.5)

    def texts(self, batch: Batch) -> Iterable[str]:
        """yake needs spaces between words, and takes any word of under three characters for a stop word."""
        if batch.language.code not in _UNSPACED:
            return super().texts(batch)
        tokens, text = batch.tokens, text_of(batch.chars)
        is_word = (key_lengths(tokens) > 0) & ~batch.is_masked
        endings = np.select(
            [tokens.phrase_flags & CONTINUES != 0, is_word, tokens.pos == STOP], [_FILLER, "", "."], ","
        )
        spans = zip(batch.starts.tolist(), np.where(is_word, batch.ends, 0).tolist(), endings.tolist(), strict=True)
        words = [text[start:end] + ending for start, end, ending in spans]
        return (" ".join(words[start:end]) for start, end in pairwise(tokens.bounds))

    @_collector_paused()
    def phrases(self, text: str, language: str) -> list[tuple[str, float]]:
        """One text's best candidates."""
        # `extract_keywords` would return an empty list for any error, and compare every pair of keywords.
        config = {"n": self.options.longest, "windows_size": self.options.window}
        document = DataCore(_one_line(text), _stop_words(language), config)
        document.build_single_terms_features()
        document.build_mult_terms_features()
        # Two inner stop words can turn a score negative, which yake takes for the best.
        pairs = [(found.kw, found.h) for found in document.candidates.values() if found.is_valid() and found.h > 0]
        best = sorted(pairs, key=lambda pair: pair[1])[: self.most_candidates]
        return [(phrase.replace(_FILLER, ""), score) for phrase, score in best] if language in _UNSPACED else best

    def checksums(self) -> dict[str, str]:
        """Releases of yake score differently."""
        return {"yake": version("yake")}
