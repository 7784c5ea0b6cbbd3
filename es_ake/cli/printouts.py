"""From a batch of documents to what `extract` prints for it. Worker processes do all of this."""

import dataclasses
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from es_ake.batches import extract_each
from es_ake.cli.output import csv_text, json_text, safe_text, table_text
from es_ake.results import Keyword, Result, Topic

if TYPE_CHECKING:
    from es_ake.extractor import Extractor

CSV_HEADER = ("id", "language", "context", "text", "value", "score", "notes")


class NamedText(NamedTuple):
    """What is needed of one document."""

    id: object
    place: str
    parts: list[str] | None
    """None where its fields hold no text."""
    language: str | None


class Printout(NamedTuple):
    """A batch's results, and what to say of the documents that have none."""

    text: str
    documents: int
    skipped: int
    warnings: list[str]
    errors: list[str]


@dataclasses.dataclass(frozen=True)
class Printer:
    """Extracts and lays out. Its copies compare equal, so that each process builds one extractor for them all."""

    layout: Callable[[object, Result], str] = dataclasses.field(compare=False)
    arguments: dict[str, Any] = dataclasses.field(compare=False)
    made_at: int = dataclasses.field(default_factory=time.time_ns)

    def __call__(self, items: list[NamedText]) -> Printout:
        texts, skipped, warnings, errors = [], 0, [], []
        documents, languages = [item.parts or [] for item in items], [item.language for item in items]
        for item, result in zip(items, extract_each(extractor_of(self), documents, languages), strict=True):
            if isinstance(result, Exception):
                errors.append(f"{item.place}: extraction failed: {result}")
                continue
            if result.skipped:
                warnings.append(f"{item.place}: skipped: {result.skipped}")
            elif item.parts is None:
                result = Result([], skipped="no text in its fields", topics=result.topics[:0])
            skipped += bool(result.skipped)
            texts.append(self.layout(item.id, result))
        return Printout("".join(texts), len(texts), skipped, warnings, errors)


@lru_cache(maxsize=1)
def extractor_of(printer: Printer) -> "Extractor":
    """This process's extractor. A forked process inherits it."""
    from es_ake.extractor import Extractor

    return Extractor(**printer.arguments)


def as_json(document_id: object, result: Result) -> str:
    """One line."""
    line: dict[str, Any] = {
        "id": document_id,
        "keywords": result.keywords,
        "context": result.context,
        "contexts": result.contexts,
        "language": result.language,
    }
    if isinstance(result.topics, list):
        line["topics"] = result.topics
    return json_text(line | {"skipped": result.skipped} if result.skipped else line)


def as_csv(document_id: object, result: Result) -> str:
    """One row a keyword or topic. A document without any still has a row."""
    about = document_id, result.language, result.context
    rows = [(*about, keyword.text, keyword.value, keyword.score, _notes(keyword)) for keyword in result.keywords]
    rows += [(*about, topic.label, topic.label, topic.score, _topic_notes(topic)) for topic in result.topics]
    return csv_text(rows or [(*about, None, None, None, result.skipped)])


def as_table(document_id: object, result: Result) -> str:
    """A heading, one line a keyword or topic, and an empty line."""
    about = f"skipped: {result.skipped}" if result.skipped else ", ".join([result.language or "?", *result.contexts])
    rows = [("", keyword.score, keyword.text, _notes(keyword)) for keyword in result.keywords]
    rows += [("", topic.score, topic.label, _topic_notes(topic)) for topic in result.topics]
    return safe_text(f"{document_id} ({about})") + f"\n{table_text(None, rows)}\n"


def _topic_notes(topic: Topic) -> str:
    evidence = ", ".join(f"{what} {amount:g}" for what, amount in (topic.explanation or {}).items())
    return f"topic; {evidence}" if evidence else "topic"


def _notes(keyword: Keyword) -> str:
    notes = [f"{keyword.concept.vocabulary}: {keyword.concept.label}"] if keyword.concept else []
    if keyword.implied:
        notes.append("implied")
    if keyword.explanation:
        notes.append(", ".join(f"{reason} {effect:+.3g}" for reason, effect in keyword.explanation.items()))
    return "; ".join(notes)
