"""`es-ake extract`: keywords for files and standard input, with no cluster."""

import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from es_ake.batches import BATCH_CHARS, BATCH_DOCUMENTS
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import ExtractOptions, Fields, Json, Workers, at_most_one, with_option_groups
from es_ake.cli.output import print_csv
from es_ake.cli.printouts import CSV_HEADER, NamedText, Printer, Printout, as_csv, as_json, as_table, extractor_of
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError
from es_ake.files import RecordReader, field_parts
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader, FileDocument
from es_ake.grouping import bounded_groups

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
    workers: Workers = None,
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print CSV, one row a keyword.")] = False,
) -> None:
    """Print the keywords of documents in files, folders or standard input."""
    from es_ake.processes import default_workers, map_in_order

    at_most_one({"--json": json, "--csv": csv})
    id_fields = [id_field] if id_field else _ID_FIELDS
    language_fields = [language_field] if language_field else []
    records = inputs.reader(files or [], [*(field or DEFAULT_FIELDS), id_fields[0], *language_fields])
    documents = DocumentReader(records, field, also=[name for name in (id_field, language_field) if name])

    layout = as_json if json else as_csv if csv else as_table
    printer = Printer(layout, {"profile": options.profile, "explain": explain, **options.changes()})
    extractor_of(printer)  # Refuses bad settings before anyone types.
    if not files and sys.stdin.isatty():
        log.info("Type or paste text, then press Ctrl-D.")
    if csv:
        print_csv(CSV_HEADER, [])
    batches = _batches((_item(document, id_fields, language_fields) for document in documents), records)
    printed, skipped, failed = _print(
        map_in_order(printer, batches, workers or default_workers(), records.is_waiting), records
    )

    failed += documents.failed
    summary = f"Documents: {printed - skipped:,} done, {skipped:,} skipped, {failed:,} failed."
    if failed:
        raise AkeError(summary)
    if skipped or printed != 1:
        log.info(summary)


def _batches(items: Iterable[NamedText], records: RecordReader) -> Iterator[list[NamedText]]:
    def size_of(item: NamedText) -> int:
        # A pause in the input ends the batch.
        return BATCH_CHARS if records.is_waiting() else sum(map(len, item.parts or ()))

    return bounded_groups(items, size_of, BATCH_DOCUMENTS, BATCH_CHARS)


def _print(printouts: Iterable[Printout], records: RecordReader) -> tuple[int, int, int]:
    """Returns how many documents were printed, how many of those were skipped, and how many failed."""
    skipped = failed = 0
    # A bar would be torn by results that scroll through the same terminal.
    with Progress("Extracting", bar=not sys.stdout.isatty()) as progress:
        for printout in printouts:
            print(printout.text, end="", flush=True)
            for message in printout.warnings:
                log.warning("%s", message)
            for message in printout.errors:
                log.error("%s", message)
            skipped, failed = skipped + printout.skipped, failed + len(printout.errors)
            progress.fraction = records.fraction
            progress.advance(printout.documents)
    return progress.done, skipped, failed


def _item(document: FileDocument, id_fields: Iterable[str], language_fields: list[str]) -> NamedText:
    record = document.record
    parts = document.parts if document.parts or record.is_text else None
    language = next(iter(field_parts(record.source, language_fields)), None)
    return NamedText(record.name(id_fields), record.place, parts, language)
