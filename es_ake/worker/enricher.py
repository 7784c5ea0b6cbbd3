"""From a document's source to the values of our fields."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Raw, Struct

from es_ake.batches import extract_each
from es_ake.cluster.connection.surrogates import decode_leniently
from es_ake.cluster.indices import Index
from es_ake.cluster.mappings import marked_names, parents_of
from es_ake.cluster.state import Job, digest
from es_ake.errors import AkeError
from es_ake.files import field_parts, field_values
from es_ake.results import Result
from es_ake.worker.settings import OutputSettings

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

HASH_FORMAT = "1"
_HASH = re.compile(r"\d+:[0-9a-f]{20}")
_LONGEST_TERM = 32766 // 4
_IN_KEYWORD_ORDER = ("labels", "scores")

Values = dict[str, Any] | Exception


class Text(Struct, gc=False):
    """What one document gives the extractor."""

    parts: list[str]
    language: str | None
    hash: str


def fingerprint(job: Job) -> str:
    """Everything but a document's own text that decides what is written. The release's number is no part of it."""
    names = OutputSettings().updated(job.output).names(job.extract)
    return digest([job.fields, job.language_field, job.extract, names, job.checksums, job.profile])


def field_names(job: Job, index: Index) -> dict[str, str]:
    """The fields that a job writes to an index, by role."""
    names = OutputSettings().updated(job.output).names(job.extract)
    return {role: name for role, name in names.items() if not (index.rebuilds_source and role in _IN_KEYWORD_ORDER)}


def values_at(source: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The values that a document has under some dotted names, as they are."""
    found = {}
    for name in names:
        holder: Any = source
        last = name
        while "." in last and isinstance(holder, dict):
            parent, last = last.split(".", 1)
            holder = holder.get(parent)
        if isinstance(holder, dict) and last in holder:
            found[name] = holder[last]
    return found


def owners_field(source: Mapping[str, Any], names: Sequence[str]) -> str | None:
    """One of our names under which a document holds a value though none holds our hash, so the value is not ours."""
    filled = {name: value for name, value in values_at(source, names).items() if value is not None}
    return None if any(_HASH.fullmatch(str(value)) for value in filled.values()) else next(iter(filled), None)


class Enricher:
    """Applies one job to the documents of one index."""

    def __init__(self, job: Job, index: Index) -> None:
        self.job = job
        self.names = field_names(job, index)
        self.ours = marked_names(index.mapping)
        """Every field of the index that is ours, former ones included."""
        self._salt = fingerprint(job)
        self._needed = {stem for name in (*job.inputs, *self.ours) for stem in (name, *parents_of(name))}
        self._parents = {parent for name in self.names.values() for parent in parents_of(name)}
        self._is_unordered = index.rebuilds_source

    def parse(self, json: Raw | bytes) -> dict[str, Any]:
        """The fields of a document that are read or written. Others may be large, and are only skipped over."""
        fields = decode_leniently(json, dict[str, Raw])
        return {name: decode_leniently(value, Any) for name, value in fields.items() if name in self._needed}

    def text(self, source: Mapping[str, Any]) -> Text | None:
        """A document's text, or None where it has none."""
        parts = field_parts(source, self.job.fields)
        if all(map(str.isspace, parts)):
            return None
        languages = field_parts(source, [self.job.language_field])[:1] if self.job.language_field else []
        hashed = "\0\x1f".join([self._salt, "".join(languages), *parts]).encode("utf-8", "surrogatepass")
        return Text(parts, next(iter(languages), None), f"{HASH_FORMAT}:{hashlib.sha256(hashed).hexdigest()[:20]}")

    def own_values(self, source: Mapping[str, Any]) -> dict[str, Any]:
        """What a document holds in our fields."""
        return values_at(source, self.ours)

    def is_current(self, source: Mapping[str, Any], text: Text) -> bool:
        """Whether a document holds the keywords of its text. A writer may have sent the hash back without them."""
        own = self.own_values(source)
        has_keywords = own.get(self.names["keywords"]) is not None or "labels" not in self.names
        return has_keywords and own.get(self.names["hash"]) == text.hash

    def changes(
        self,
        make_extractor: Callable[[], "Extractor"],
        sources: Sequence[Mapping[str, Any]],
        force: bool,
        keep_old_hashes: bool = False,
    ) -> list[Values | None]:
        """For each document, its `values` and None for our other fields that it holds; or None if it is up to date.

        With `keep_old_hashes`, so is one in which nothing but the hash would change.
        """
        texts = [self.text(source) for source in sources]
        changes: list[Values | None] = [None] * len(texts)
        stale = [n for n, text in enumerate(texts) if force or not (text and self.is_current(sources[n], text))]
        for n, values in zip(stale, self.values(make_extractor, [texts[n] for n in stale]), strict=True):
            own = {name: value for name, value in self.own_values(sources[n]).items() if value is not None}
            if isinstance(values, Exception):
                changes[n] = values
            elif values and (obstacle := self._obstacle(sources[n])):
                changes[n] = AkeError(obstacle)
            elif force or not (keep_old_hashes and self._are_the_same(own, values)):
                changes[n] = dict.fromkeys(own) | values
        return changes

    def _obstacle(self, source: Mapping[str, Any]) -> str | None:
        for name, value in values_at(source, self._parents).items():
            if value is not None and not isinstance(value, dict):
                return f"{name!r} holds {'an array' if isinstance(value, list) else 'a value'}, and not one object"
        return None

    def _are_the_same(self, own: dict[str, Any], values: dict[str, Any]) -> bool:
        if not (values and self.names["hash"] in own):
            return False
        names = {*own, *values} - {self.names["hash"]}
        if self._is_unordered:
            return all({*field_values(own, name)} == {*field_values(values, name)} for name in names)
        return all(own.get(name) == values.get(name) for name in names)

    def values(self, make_extractor: Callable[[], "Extractor"], texts: Sequence[Text | None]) -> list[Values]:
        """Our fields for each text: none where it is missing or too long, and the error where extraction fails."""
        if not (given := [text for text in texts if text]):
            return [{} for _ in texts]
        extractor = make_extractor()
        results = iter(extract_each(extractor, [text.parts for text in given], [text.language for text in given]))
        return [self._fields(extractor, next(results), text) if text else {} for text in texts]

    def _fields(self, extractor: "Extractor", result: Result | Exception, text: Text) -> Values:
        if isinstance(result, Exception):
            return result
        if result.skipped:
            return {}
        names, keywords = self.names, [keyword for keyword in result.keywords if len(keyword.value) <= _LONGEST_TERM]
        fields: dict[str, Any] = {names["keywords"]: [keyword.value for keyword in keywords], names["hash"]: text.hash}
        if "context" in names:
            fields[names["context"]] = list(result.contexts)
        if "labels" in names:
            fields[names["labels"]] = [keyword.text for keyword in keywords]
        if "scores" in names:
            fields[names["scores"]] = [float(f"{keyword.score:.4g}") for keyword in keywords]
        if "language" in names:
            fields[names["language"]] = result.language
        if "topics" in names:
            fields[names["topics"]] = list(dict.fromkeys(topic.label for topic in result.topics))
        if "all_topics" in names and extractor.topic_source:
            fields[names["all_topics"]] = extractor.topic_source.with_broader(result.topics)
        if "concepts" in names:
            found = [keyword.concept for keyword in keywords if keyword.concept]
            concepts = [*found, *(broader for concept in found for broader in extractor.broader(concept))]
            fields[names["concepts"]] = list(dict.fromkeys(f"{each.vocabulary}:{each.label}" for each in concepts))
        return fields
