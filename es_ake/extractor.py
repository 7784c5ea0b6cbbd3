"""The public API: documents in, keywords out."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import compress, repeat
from pathlib import Path
from typing import Any

import numpy as np

from es_ake.candidates.table import LookUp
from es_ake.methods import create_method
from es_ake.methods.base import Checksummed, Ranking
from es_ake.numeric.jit import Array
from es_ake.pipeline.analysis import Analyser
from es_ake.pipeline.curation import Curator
from es_ake.pipeline.keywords import KeywordMaker, first_rows
from es_ake.pipeline.reading import in_groups, size_of
from es_ake.pipeline.selection import select
from es_ake.profile import Profile
from es_ake.results import RESULTS_VERSION, Concept, Document, Keyword, Result
from es_ake.settings import ExtractorSettings
from es_ake.text.batch import Batch
from es_ake.text.clean import Cleaned
from es_ake.text.values import Valuer
from es_ake.topics.source import TopicSource

_SPARES = 2


class Extractor:
    """Extracts keywords. It takes any setting of the `[extract]` table as a keyword argument.

    Threads may share one, but only processes extract in parallel.
    """

    def __init__(
        self,
        *,
        profile: Profile | str | os.PathLike[str] | None = None,
        home: str | os.PathLike[str] | None = None,
        explain: bool = False,
        **settings: Any,
    ) -> None:
        self.settings = ExtractorSettings().updated(settings)
        self.profile = profile if profile is None or isinstance(profile, Profile) else Profile.load(profile)
        self._explain = explain
        self._lock = threading.Lock()

        self.analyser = Analyser(self.settings, self.profile, home)
        wikipedias, thesauri = self.analyser.vocabularies.wikipedias, self.analyser.vocabularies.thesauri
        self.vocabularies = {found.name: found for found in (*wikipedias, *thesauri)}
        self.method = create_method(self.settings, self.profile, thesauri)
        self._curator = cache(partial(Curator, self.settings.curation, thesauri))
        self._curator("en")  # refuses bad settings now
        valuer = self.profile.valuer if self.profile else Valuer
        self._valuer = cache(partial(valuer, synonyms=self.settings.curation.synonyms))
        self._maker = KeywordMaker(thesauri, self.settings.curation.synonyms)
        self.topic_source = TopicSource(self.settings, self.profile, home) if self.settings.topics else None
        self._topic_thesauri = list(filter(None, [self.topic_source.thesaurus] if self.topic_source else []))

    def extract(self, document: Document) -> Result:
        """The keywords of one document."""
        return self._extract_group([document], None)[0]

    def extract_many(
        self, documents: Iterable[Document], languages: Iterable[str | None] | None = None
    ) -> Iterator[Result]:
        """The same results as `extract`, in order and faster. It reads `documents` a batch at a time.

        `languages` may give each document's language code, or None where that is not known.
        """
        codes = None if languages is None else iter(languages)
        for group in in_groups(documents):
            yield from self._extract_group(group, None if codes is None else [next(codes, None) for _ in group])

    def checksums(self) -> dict[str, str]:
        """Whatever decides the results, besides the settings."""
        checksums = {"engine": str(RESULTS_VERSION)}
        if isinstance(self.method, Checksummed):
            checksums |= self.method.checksums()
        checksums |= {f"vocabulary:{name}": found.checksum for name, found in self.vocabularies.items()}
        if self.settings.context == "auto":
            checksums["classifier"] = self.analyser.classifier.checksum
        if self._topic_thesauri:
            checksums["topics"] = self._topic_thesauri[0].checksum
        if self.profile is not None:
            checksums["profile"] = self.profile.checksum
        return checksums

    def files(self) -> list[Path]:
        """The files of the home folder that are in use."""
        vocabulary_files = [
            file for found in (*self.vocabularies.values(), *self._topic_thesauri) for file in found.files
        ]
        return list(dict.fromkeys([*vocabulary_files, *self.analyser.classifier.files]))

    def broader(self, concept: Concept) -> list[Concept]:
        """Every concept above this one in its thesaurus."""
        thesaurus = self.vocabularies[concept.vocabulary]
        number = thesaurus.number_of(concept.id)
        return [] if number is None else [thesaurus.concept(above) for above in thesaurus.ancestors(number)]

    def warm_up(self) -> None:
        """Load the kernels, compiling them if need be. Call it before starting processes, so that only one compiles."""
        text = "Keyword extraction finds the topics of a document. Good keywords make good facets."
        self.extract(text)
        if self.profile and self.profile.tag_model:
            self._extract_group([text], [self.profile.tag_model.language])

    def _extract_group(self, documents: Sequence[Document], languages: Sequence[str | None] | None) -> list[Result]:
        results: dict[int, Result] = {}
        with self._lock:
            for places, cleaned, batch, contexts, match in self.analyser.analyse(documents, languages):
                # Topics come first, since a word that is blocked as a keyword may still be a label.
                topics = self.topic_source.assigner.assign(batch, self._explain) if self.topic_source else repeat(())
                keywords = self._keywords(batch, match, cleaned)
                found = map(Result, keywords, contexts, repeat(batch.language.code), repeat(None), topics)
                results.update(zip(places, found, strict=True))
        return [results.get(place) or self._skipped(document) for place, document in enumerate(documents)]

    def _skipped(self, document: Document) -> Result:
        cause = f"it has {size_of(document):,} characters, and max_chars is {self.settings.max_chars:,}"
        return Result([], skipped=cause, topics=[] if self.topic_source else ())

    def _keywords(self, batch: Batch, match: LookUp, cleaned: Sequence[Cleaned]) -> list[list[Keyword]]:
        settings, curator = self.settings, self._curator(batch.language.code)
        curator.mask_blocked(batch)
        ranking = self.method.rank(batch, match, self._explain)
        # Phrases that share a value merge after selection, so it picks spares, which are made only if needed.
        top = settings.top + (max(settings.top, _SPARES) if curator.synonyms else _SPARES)
        valuer = self._valuer(batch.language.code)
        scores, is_term = curator.allowed_scores(ranking), ranking.shortlist.matches.thesaurus >= 0
        is_term = is_term if ranking.is_subject is None else is_term | ranking.is_subject
        chosen = select(ranking.shortlist, scores, ranking.overlaps, top, settings.min_score, is_term)

        def make(counts: Array) -> list[list[Keyword]]:
            return curator.without_blocked_values(
                self._maker.make(ranking, first_rows(chosen, counts), cleaned, valuer)
            )

        sizes = np.diff(chosen[2])
        keywords = make(np.minimum(sizes, settings.top))
        distinct = np.array([len({keyword.value for keyword in own}) for own in keywords])
        if (is_short := distinct < np.minimum(sizes, settings.top)).any():
            for text, own in zip(is_short.nonzero()[0], compress(make(sizes * is_short), is_short), strict=True):
                keywords[text] = _distinct(own, settings.top)
        if (kept := curator.always.find(batch)) is not None:
            kept.matches = match(kept)
            ones = np.ones(len(kept.members))
            always = self._maker.make(Ranking(kept, ones), (np.arange(len(ones)), ones, kept.bounds), cleaned, valuer)
            return [
                _distinct(first + rest, max(settings.top, len(first)))
                for first, rest in zip(always, keywords, strict=True)
            ]
        return keywords


def _distinct(keywords: list[Keyword], top: int) -> list[Keyword]:
    by_value: dict[str, Keyword] = {}
    for keyword in keywords:
        by_value.setdefault(keyword.value, keyword)
    return list(by_value.values())[:top]
