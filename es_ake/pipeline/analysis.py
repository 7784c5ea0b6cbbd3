"""Analysis: all that happens to a document before a method sees it, in extraction, rescoring and training alike."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from es_ake.candidates.table import LookUp
from es_ake.context import load_classifier
from es_ake.errors import RefusedError
from es_ake.pipeline.reading import Reader, Reading
from es_ake.pipeline.vocabularies import Vocabularies
from es_ake.profile import Profile
from es_ake.results import Document
from es_ake.settings import ExtractorSettings, home_folder
from es_ake.text.batch import Batch
from es_ake.text.clean import Cleaned
from es_ake.vocabulary import installed


class Analysed(NamedTuple):
    """A Reading with its boilerplate masked, each text's contexts, and the look-up that those call for."""

    places: Sequence[int]
    cleaned: Sequence[Cleaned]
    batch: Batch
    contexts: list[tuple[str, ...]]
    match: LookUp


class Analyser:
    """Reads documents, masks their boilerplate and chooses their vocabularies. It is for one thread at a time."""

    def __init__(
        self, settings: ExtractorSettings, profile: Profile | None = None, home: str | os.PathLike[str] | None = None
    ) -> None:
        folder = home_folder(home)
        self.vocabularies = Vocabularies(installed(folder, settings.vocabularies), settings)
        self.classifier = load_classifier(settings.classifier, folder)
        contexts = ["auto", "none", *sorted({*self.classifier.names, *self.vocabularies.contexts})]
        if settings.context not in contexts:
            raise RefusedError(f"There is no context '{settings.context}'. Choose from: {', '.join(contexts)}.")
        self.reader = Reader(settings.language, settings.max_chars)
        self._context, self._profile = settings.context, profile

    def analyse(
        self, documents: Iterable[Document], languages: Sequence[str | None] | None = None
    ) -> Iterator[Analysed]:
        """Documents in batches of one language each. The arguments are those of `Reader.read`."""
        return map(self.complete, self.reader.read(documents, languages))

    def complete(self, reading: Reading) -> Analysed:
        """Analyse documents that have been read already."""
        if self._profile is not None:
            self._profile.mask_boilerplate(reading.batch)
        if self._context == "auto":
            contexts = self.classifier.classify(reading.batch)
        else:
            contexts = [() if self._context == "none" else (self._context,)] * len(reading.places)
        return Analysed(*reading, contexts, partial(self.vocabularies.match, contexts))
