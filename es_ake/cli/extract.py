"""`es-ake extract`: keywords for files and standard input, with no cluster."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from es_ake.batches import batches, extract_each
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import ExtractOptions, Fields, Json, with_option_groups
from es_ake.cli.output import Progress, print_csv, print_json, print_table, safe_text
from es_ake.errors import AkeError, RefusedError
from es_ake.files import Record, field_parts, field_values
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader
from es_ake.results import Keyword, Result

log = logging.getLogger(__name__)

_ID_FIELDS = ("id", "_id", "ID", "Id")


@with_option_groups
def extract(
    *,
    files: Annotated[list[Path] | None, Argument(help="Files or folders.  [default: standard input]")] = None,
    field: Fields = None,
    id_field: Annotated[str | None, Option(help="The field that names a document.  [default: id]")] = None,
    language_field: Annotated[str | None, Option(help="A field that holds each document's language code.")] = None,
    options: ExtractOptions,
    inputs: InputOptions,
    explain: Annotated[bool, Option("--explain", help="Show what raised or lowered each score.")] = False,
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV, one row a keyword.")] = False,
) -> None:
    """Print the keywords of documents in files, folders or standard input."""
    if json and csv:
        raise RefusedError("Choose one of --json and --csv.")
    id_fields = [id_field] if id_field else _ID_FIELDS
    language_fields = [language_field] if language_field else []
    records = inputs.reader(files or [], [*(field or DEFAULT_FIELDS), id_fields[0], *language_fields])
    documents = DocumentReader(records, field, also=[name for name in (id_field, language_field) if name])

    from es_ake.extractor import Extractor

    extractor = Extractor(profile=options.profile, explain=explain, **options.changes())
    if not files and sys.stdin.isatty():
        log.info("Type or paste text, then press Ctrl-D.")
    counts: Counter[str] = Counter()

    def results(progress: Progress) -> Iterator[tuple[object, Result]]:
        for batch in batches(documents, lambda document: document.parts):
            languages = [next(iter(field_parts(item.record.source, language_fields)), None) for item in batch]
            outcomes = extract_each(extractor, [document.parts for document in batch], languages)
            for document, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    counts["failed"] += 1
                    log.error("%s: extraction failed: %s", document.record.place, outcome)
                    continue
                if outcome.skipped:
                    log.warning("%s: skipped: %s", document.record.place, outcome.skipped)
                elif not document.parts and not document.record.is_text:
                    outcome = Result([], skipped="no text in its fields")
                counts["skipped" if outcome.skipped else "done"] += 1
                yield _id_of(document.record, id_fields), outcome
            sys.stdout.flush()
            progress.fraction = records.fraction
            progress.advance(len(batch))

    # A bar would be torn by results that scroll through the same terminal.
    with Progress("Extracting", bar=not sys.stdout.isatty()) as progress:
        (_print_lines if json else _print_rows if csv else _print_tables)(results(progress))

    failed = counts["failed"] + documents.failed
    summary = f"Documents: {counts['done']:,} done, {counts['skipped']:,} skipped, {failed:,} failed."
    if failed:
        raise AkeError(summary)
    if counts["skipped"] or counts["done"] != 1:
        log.info(summary)


def _id_of(record: Record, fields: Iterable[str]) -> object:
    for field in fields:
        for value in field_values(record.source, field):
            if value != "":
                return value
    return f"{record.file}:{record.line}" if record.line else record.file


def _print_lines(results: Iterable[tuple[object, Result]]) -> None:
    for document_id, result in results:
        line: dict[str, Any] = {
            "id": document_id,
            "keywords": result.keywords,
            "context": result.context,
            "contexts": result.contexts,
            "language": result.language,
        }
        print_json(line | {"skipped": result.skipped} if result.skipped else line)


def _print_rows(results: Iterable[tuple[object, Result]]) -> None:
    def rows() -> Iterator[list[object]]:
        for document_id, result in results:
            # A document without keywords still has a row.
            cells = [[keyword.text, keyword.value, keyword.score, _notes(keyword)] for keyword in result.keywords]
            for keyword_cells in cells or [[None, None, None, result.skipped]]:
                yield [document_id, result.language, result.context, *keyword_cells]

    print_csv(("id", "language", "context", "text", "value", "score", "notes"), rows())


def _print_tables(results: Iterable[tuple[object, Result]]) -> None:
    for number, (document_id, result) in enumerate(results):
        about = (
            f"skipped: {result.skipped}" if result.skipped else ", ".join([result.language or "?", *result.contexts])
        )
        print("\n" * bool(number) + safe_text(f"{document_id} ({about})"))
        print_table(None, [("", keyword.score, keyword.text, _notes(keyword)) for keyword in result.keywords])


def _notes(keyword: Keyword) -> str:
    notes = [f"{keyword.concept.vocabulary}: {keyword.concept.label}"] if keyword.concept else []
    if keyword.implied:
        notes.append("implied")
    if keyword.explanation:
        notes.append(", ".join(f"{reason} {effect:+.3g}" for reason, effect in keyword.explanation.items()))
    return "; ".join(notes)
