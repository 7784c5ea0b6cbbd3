"""`learn`: documents, and perhaps their tags, in; a profile out."""

import hashlib
import heapq
import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from es_ake.errors import RefusedError
from es_ake.extractor import Extractor
from es_ake.pipeline.analysis import Analyser
from es_ake.pipeline.reading import size_of
from es_ake.profile import Profile
from es_ake.profile.tags import is_usable_tag, tag_arrays
from es_ake.results import PART_SEPARATOR, Document
from es_ake.settings import ExtractorSettings
from es_ake.text.keys import term_key
from es_ake.topics.source import topic_thesaurus
from es_ake.training.examples import Labelled
from es_ake.training.profiles.boilerplate import MIN_DOCUMENTS
from es_ake.training.profiles.trainer import ProfileTrainer
from es_ake.training.profiles.untagged import learn_profile
from es_ake.training.topics.trainer import TopicReport, learn_topics

log = logging.getLogger(__name__)

MAX_DOCUMENTS = 20_000
MIN_TAGGED = 20
_MAX_CHARACTERS = 40_000_000
_MAX_TAGS_PER_DOCUMENT = 500
_READING_SETTINGS = ("context", "language", "max_chars", "classifier", "thesauri")


class Learned(NamedTuple):
    """A profile, and how learning it went."""

    profile: Profile
    tagged: int = 0
    """The documents whose tags were learned."""
    language: str | None = None
    """Their language, which is the commonest."""
    held_out: int = 0
    before: float | None = None
    """F1@10 on the documents held out, in percent."""
    after: float | None = None
    topics: TopicReport | None = None
    """None where no tag was given often enough to be a topic."""


def learn(
    documents: Iterable[Document],
    tags: Iterable[Sequence[str] | None] | None = None,
    *,
    earlier: Profile | None = None,
    home: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Learned:
    """Learn a collection's boilerplate and frequencies and, given each document's tags, its tag model and topics.

    Without `tags`, the profile keeps what the `earlier` one learned from tags. `settings` are an Extractor's.
    """
    if isinstance(documents, str):
        raise TypeError("Several documents are needed here, not one string.")
    given = ExtractorSettings().updated(settings)
    settings = {name: getattr(given, name) for name in _READING_SETTINGS}
    settings["steps"] = {"thesaurus": given.steps.thesaurus, "wikipedia": given.steps.wikipedia}
    extractor = Extractor(home=home, **settings)
    thesaurus = topic_thesaurus(given.topics, home) if tags is not None else None

    sample, tagged, has_tags = Sample(), Sample(), False
    for document, own in zip(documents, repeat(()) if tags is None else tags, strict=tags is not None):
        if 0 < size_of(document) <= given.max_chars:
            labelled = Labelled(document, _tidy(own or ()))
            sample.offer(labelled)
            has_tags |= bool(own)
            if labelled.keywords:
                tagged.offer(labelled)
    texts = [labelled.document for labelled in sample.shuffled()]
    if tags is not None and len(texts) >= MIN_DOCUMENTS and not has_tags:
        log.warning("No document has a tag, so only the text is learned from.")
        tags = None
    plain = learn_profile(texts, extractor, MIN_DOCUMENTS if tags is None else 1)
    if plain is None:
        least = MIN_DOCUMENTS if tags is None else MIN_TAGGED
        raise RefusedError(f"Too few documents have text to learn from. It takes {least} different ones.")
    if tags is None:
        return Learned(Profile({**earlier.arrays, **plain.arrays}) if earlier and earlier.tags else plain)

    language, in_language = _in_main_language(tagged.shuffled(), extractor)
    log.info("Learning from the tags of %s documents.", f"{len(in_language):,}")
    settings["language"] = language
    trainer = ProfileTrainer(
        in_language, language, plain, lambda profile: Extractor(profile=profile, home=home, **settings)
    )
    tag_model, validation = trainer.learn()
    arrays = plain.arrays | tag_arrays(trainer.tags) | (tag_model.arrays() if tag_model else {})
    analyser = Analyser(ExtractorSettings(language=language, context="none", max_chars=given.max_chars), plain, home)
    topic_model, report = learn_topics(in_language, language, analyser, thesaurus) or (None, None)
    arrays |= topic_model.arrays() if topic_model else {}
    return Learned(Profile(arrays), len(in_language), language, *validation, report)


def _tidy(tags: Sequence[str]) -> list[str]:
    if isinstance(tags, str):
        raise TypeError(f"A document's tags are a list of strings, not {tags!r:.60}.")
    spellings = dict.fromkeys(" ".join(tag.split()) for tag in tags)
    return list(filter(is_usable_tag, spellings))[:_MAX_TAGS_PER_DOCUMENT]


def _in_main_language(documents: Sequence[Labelled], extractor: Extractor) -> tuple[str, list[Labelled]]:
    """The commonest language, and its documents that have something to learn from."""
    by_language: defaultdict[str, list[Labelled]] = defaultdict(list)
    for places, _, batch in extractor.analyser.reader.read(labelled.document for labelled in documents):
        code, bounds = batch.language.code, batch.tokens.bounds
        for text, place in enumerate(places):
            has_words = batch.tokens.phrase_flags[bounds[text] : bounds[text + 1]].any()
            if has_words and any(term_key(tag, code) for tag in documents[place].keywords):
                by_language[code].append(documents[place])
    language, own = max(by_language.items(), key=lambda item: len(item[1]), default=("", []))
    if len(own) < MIN_TAGGED:
        raise RefusedError(
            f"Learning from tags takes {MIN_TAGGED} different documents in one language that have text and tags, "
            f"and there are {len(own)}. Tag more, or learn without tags."
        )
    if others := sum(map(len, by_language.values())) - len(own):
        log.info("Tags are learned for the main language, %s. Tagged documents in others: %d.", language, others)
    return language, own


class Sample:
    """The distinct documents whose hashes are highest: a random sample of bounded size, whatever their order."""

    def __init__(self) -> None:
        self._heap: list[bytes] = []
        self._documents: dict[bytes, Labelled] = {}
        self._characters, self._highest_dropped = 0, b""

    def offer(self, labelled: Labelled) -> None:
        document = labelled.document
        text = document if isinstance(document, str) else PART_SEPARATOR.join(document)
        lot = hashlib.sha256(text.encode(errors="replace")).digest()
        if lot <= self._highest_dropped:
            return
        if copy := self._documents.get(lot):
            self._documents[lot] = max(copy, labelled, key=lambda each: list(each.keywords))
            return
        heapq.heappush(self._heap, lot)
        self._documents[lot] = labelled
        self._characters += size_of(document)
        while len(self._heap) > MAX_DOCUMENTS or (
            self._characters > _MAX_CHARACTERS and len(self._heap) > MIN_DOCUMENTS
        ):
            self._highest_dropped = heapq.heappop(self._heap)
            self._characters -= size_of(self._documents.pop(self._highest_dropped).document)

    def shuffled(self) -> list[Labelled]:
        return [self._documents[lot] for lot in sorted(self._heap)]
