"""YAKE!, by the yake package. No other module imports it, because its licence is the AGPL.

Campos et al., "YAKE! Keyword extraction from single documents using multiple local features", 2020.
"""

from functools import cache
from importlib.metadata import version
from typing import Annotated

from msgspec import Meta
from yake import KeywordExtractor
from yake.data import DataCore

from es_ake.methods.external import PhraseListMethod
from es_ake.methods.steps import read_options
from es_ake.profile import Profile
from es_ake.settings import ExtractorSettings, Settings


class Options(Settings, frozen=True):
    """yake's `n` and `window_size`."""

    longest: Annotated[int, Meta(ge=1, le=8)] = 3
    window: Annotated[int, Meta(ge=1, le=20)] = 1


@cache
def _stop_words(language: str) -> set[str]:
    words: set[str] = KeywordExtractor(lan=language).stopword_set
    return words


class Yake(PhraseListMethod):
    """Scores a phrase by its words' case, position, frequency and neighbours."""

    lower_is_better = True

    def __init__(self, settings: ExtractorSettings, profile: Profile | None) -> None:
        super().__init__(settings, profile)
        options = read_options(Options(), settings)
        self._config = {"n": options.longest, "windows_size": options.window}

    def phrases(self, text: str, language: str) -> list[tuple[str, float]]:
        """One text's best candidates."""
        # `extract_keywords` would return an empty list for any error, and compare every pair of keywords.
        document = DataCore(text.replace("\n", " "), _stop_words(language), self._config)
        document.build_single_terms_features()
        document.build_mult_terms_features()
        # Two inner stop words can turn a score negative, which yake takes for the best.
        pairs = [(found.kw, found.h) for found in document.candidates.values() if found.is_valid() and found.h > 0]
        return sorted(pairs, key=lambda pair: pair[1])[: self.most_candidates]

    def checksums(self) -> dict[str, str]:
        """Releases of yake score differently."""
        return {"yake": version("yake")}
