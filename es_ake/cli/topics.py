"""`es-ake topics draft`: a first list of topics, from files or from an index."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from es_ake.cli.connection import ConnectionOptions
from es_ake.cli.inputs import InputOptions
from es_ake.cli.learn import index_job, sampled_records
from es_ake.cli.options import ExtractOptions, Fields, Json, Language, with_option_groups
from es_ake.cli.output import csv_text, print_json
from es_ake.cli.progress import Progress
from es_ake.errors import AkeError, RefusedError
from es_ake.files import atomic_write
from es_ake.files.documents import DEFAULT_FIELDS, DocumentReader, FileDocument
from es_ake.files.records import names_a_file
from es_ake.settings import merged

log = logging.getLogger(__name__)

app = typer.Typer(help="Make a list of topics for --topics.", no_args_is_help=True)

_HEADER = ("label", "synonyms", "broader", "documents", "example")


@app.command()
@with_option_groups
def draft(
    *,
    sources: Annotated[list[str], Argument(metavar="FILE...|INDEX", help="Files of one collection, or one index.")],
    output: Annotated[Path, Option("--output", "-o", help="The CSV file to write.")],
    field: Fields = None,
    size: Annotated[int, Option(min=1, max=5000, help="The most topics.")] = 200,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    language: Language = None,
    inputs: InputOptions,
    connection: ConnectionOptions,
    json: Json = False,
) -> None:
    """Propose topics for a collection, as a CSV file to edit and then pass to `vocab build`."""
    from es_ake.training.topics.draft import draft_topics

    if output.exists() and output.stat().st_size and not force:
        raise RefusedError(f"{output} exists, and may hold your edits. Choose another --output, or pass --force.")
    if not output.parent.is_dir():
        raise RefusedError(f"There is no folder {output.parent} to write {output.name} in.")
    settings: dict[str, Any] = ExtractOptions(language=language, config=connection.config).changes()
    if len(sources) > 1 or names_a_file(sources[0]):
        documents = DocumentReader(inputs.reader([*map(Path, sources)], field or DEFAULT_FIELDS), field)
    else:
        log.info("There is no file %s, so it is taken for an index.", sources[0])
        cluster = connection.connect()
        job, fields = index_job(cluster, sources[0], field)
        documents = DocumentReader(sampled_records(cluster, sources[0], fields, None), fields)
        settings = merged(job.extract, settings)

    found = draft_topics(_parts(documents), size, **settings)
    rows = [
        (each.label, " | ".join(each.synonyms), each.broader, each.documents, each.example) for each in found.topics
    ]
    with atomic_write(output) as file:
        # Excel reads a file as UTF-8 only if it has the mark.
        file.write(csv_text([_HEADER, *rows]).encode("utf-8-sig"))
    if json:
        facts = {"language": found.language, "documents": found.documents, "covered": found.covered}
        print_json({"output": str(output), "topics": len(rows), **facts})
    else:
        log.info(
            "Wrote %d topics, which cover %s of %s documents.", len(rows), f"{found.covered:,}", f"{found.documents:,}"
        )
        option = "" if found.language == "en" else f" --language {found.language}"
        log.info("Edit %s, and then run: es-ake vocab build NAME %s%s", output, output, option)
    if documents.failed:
        raise AkeError(f"Records that could not be read, and were left out: {documents.failed:,}.")


def _parts(documents: Iterable[FileDocument]) -> Iterator[list[str]]:
    with Progress("Reading") as progress:
        for document in documents:
            progress.advance(1)
            yield document.parts
