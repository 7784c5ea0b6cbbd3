"""`es-ake load`, `enrich`, `watch` and `reindex`."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Argument, Option

from es_ake.cli.connection import ConnectionOptions, Index
from es_ake.cli.inputs import InputOptions
from es_ake.cli.options import ExtractOptions, Json, Workers, with_option_groups
from es_ake.cli.output import print_json, print_table, safe_text
from es_ake.cli.runs import Failed, JobOptions, Query, RunOptions, monitored, worker_settings
from es_ake.errors import RefusedError
from es_ake.files import FileError, Record
from es_ake.worker.report import Failure

Force = Annotated[bool | None, Option("--force", help="Rewrite documents that are up to date too.")]


@with_option_groups
def load(
    files: Annotated[list[Path], Argument(help="JSON Lines, JSON, CSV, TSV or text files, folders, or -.")],
    index: Annotated[str, Option(help="The index, which is created if need be.")],
    job: JobOptions,
    inputs: InputOptions,
    extract: ExtractOptions,
    connection: ConnectionOptions,
    id_field: Annotated[str | None, Option(help="The field that holds each document's id.")] = None,
    workers: Workers = None,
    failed: Failed = None,
    json: Json = False,
) -> None:
    """Write the documents of files to an index. With --field, they get their keywords on the way."""
    from es_ake.worker.commands.load import load

    settings = worker_settings(job.config, **job.flags(extract), workers=workers)
    reader = inputs.reader(files, [*settings.get("fields", ()), *filter(None, [id_field, job.language_field])])
    with monitored("Loading", json, failed) as monitor:

        def records() -> Iterator[Record | FileError]:
            for record in reader:
                if monitor.progress:
                    monitor.progress.fraction = reader.fraction
                yield record

        load(connection.connect(), index, records(), id_field=id_field, monitor=monitor, **settings)


@with_option_groups
def enrich(
    index: Index,
    job: JobOptions,
    extract: ExtractOptions,
    run: RunOptions,
    connection: ConnectionOptions,
    query: Query = None,
    force: Force = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show a sample's keywords and facets; write nothing.")] = False,
    failed: Failed = None,
    retry: Annotated[Path | None, Option(help="Only the documents of a file from --failed.")] = None,
    json: Json = False,
) -> None:
    """Give every document of an index its keywords, in place. Run it again to resume or to catch up."""
    if retry and query:
        raise RefusedError("--retry chooses the documents, so it cannot go with --query.")
    chosen = _failed_documents(retry) if retry else query
    settings = worker_settings(job.config, **job.flags(extract), **vars(run), query=chosen, force=force)
    if dry_run:
        _show_preview(connection, index, settings, json)
        return
    from es_ake.worker.commands.enrich import enrich

    with monitored("Enriching", json, failed) as monitor:
        enrich(connection.connect(), index, monitor=monitor, **settings)


@with_option_groups
def watch(
    index: Index,
    job: JobOptions,
    extract: ExtractOptions,
    run: RunOptions,
    connection: ConnectionOptions,
    query: Query = None,
    interval: Annotated[float | None, Option(envvar="ES_AKE_INTERVAL", help="Seconds between looks.")] = None,
    log_json: Annotated[bool, Option("--log-json", envvar="ES_AKE_LOG_JSON", help="Log JSON lines.")] = False,
    metrics_port: Annotated[
        int | None, Option(envvar="ES_AKE_METRICS_PORT", min=1, max=65535, help="Serve Prometheus metrics.")
    ] = None,
    metrics_host: Annotated[str, Option(envvar="ES_AKE_METRICS_HOST", help="The address for them.")] = "127.0.0.1",
    failed: Failed = None,
    json: Json = False,
) -> None:
    """Keep an index enriched, with the settings that it remembers, until stopped."""
    from es_ake.worker.commands.watch import watch

    if log_json:
        for handler in logging.getLogger("es_ake").handlers:
            handler.setFormatter(_JsonFormatter())
    settings = worker_settings(job.config, **job.flags(extract), **vars(run), query=query, interval=interval)
    with monitored(None, json, failed) as monitor, ExitStack() as stack:
        if metrics_port:
            from es_ake.worker.metrics import serving_metrics

            stack.enter_context(serving_metrics(monitor, metrics_host, metrics_port))
        watch(connection.connect(), index, monitor=monitor, **settings)


@with_option_groups
def reindex(
    source: Annotated[str, Argument(help="The index to copy. It is kept.")],
    dest: Annotated[str, Argument(help="The name of the copy.")],
    job: JobOptions,
    extract: ExtractOptions,
    run: RunOptions,
    connection: ConnectionOptions,
    alias: Annotated[str | None, Option(help="Move this alias to the copy once it is complete.")] = None,
    failed: Failed = None,
    json: Json = False,
) -> None:
    """Make an enriched copy of an index. The source rejects writes for a moment at the end. Run it again to resume."""
    from es_ake.worker.commands.reindex.command import reindex

    settings = worker_settings(job.config, **job.flags(extract), **vars(run))
    with monitored("Copying", json, failed) as monitor:
        reindex(connection.connect(), source, dest, alias=alias, monitor=monitor, **settings)


def _failed_documents(file: Path) -> dict[str, Any]:
    try:
        failures = msgspec.json.Decoder(Failure).decode_lines(file.read_bytes())
    except (OSError, ValueError) as error:
        raise RefusedError(f"{file} is not a list of failed documents: {error}") from error
    return {"ids": {"values": sorted({failure.id for failure in failures})}}


def _show_preview(connection: ConnectionOptions, index: str, settings: dict[str, Any], json: bool) -> None:
    from es_ake.worker.commands.preview import preview

    found = preview(connection.connect(), index, **settings)
    if json:
        print_json(found)
        return
    print_table(["id", "keywords"], [(each["id"], "; ".join(each["keywords"])) for each in found.documents])
    for heading, facets in (("keyword", found.facets), ("would come", found.gained), ("would go", found.lost)):
        if facets:
            print()
            rows = [(each.value, each.count, " | ".join(each.examples)) for each in facets]
            print_table([heading, f"of {found.read:,} sampled", "examples"], rows)
    print()
    if found.changed_settings:
        print(safe_text(f"With --change-settings: {'; '.join(found.changed_settings)}."))
    about = "" if found.is_exact else "About "
    print(f"{about}{found.would_write:,} of {found.total:,} documents would be written. Nothing was written.")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        return msgspec.json.encode(entry | msgspec.to_builtins(getattr(record, "counts", {}))).decode()
