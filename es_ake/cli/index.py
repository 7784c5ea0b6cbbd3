"""`es-ake index`: making an index, and what es-ake has added to one."""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Option

from es_ake.cli.connection import ConnectionOptions, Index
from es_ake.cli.options import ConfigFile, ExtractOptions, Json, with_option_groups
from es_ake.cli.output import print_json, print_table, safe_text
from es_ake.cli.profile_report import learned_facts, print_learned
from es_ake.cli.runs import Failed, JobOptions, RunOptions, monitored, worker_settings
from es_ake.errors import RefusedError
from es_ake.settings import read_section

log = logging.getLogger(__name__)

app = typer.Typer(help="Make an index, see how far it is enriched, or take the keywords out.", no_args_is_help=True)


@app.command()
@with_option_groups
def create(
    index: Annotated[str, typer.Argument(help="The new index's name.")],
    job: JobOptions,
    extract: ExtractOptions,
    connection: ConnectionOptions,
    shards: Annotated[int | None, Option(min=1, help="Primary shards.")] = None,
    json: Json = False,
) -> None:
    """Make an index with our fields mapped. With --field, it also remembers the settings."""
    from es_ake.worker.commands.create import create_index

    create_index(connection.connect(), index, shards=shards, **worker_settings(job.config, **job.flags(extract)))
    if json:
        print_json({"created": index})
    else:
        print(f"Created {safe_text(index)}.")


@app.command()
def mapping(config: ConfigFile = None) -> None:
    """Print the mapping of our fields, for an index template."""
    from es_ake.cluster.mappings import marked_properties
    from es_ake.worker.settings import OutputSettings

    output = OutputSettings().updated(read_section(config, "output"))
    print_json({"properties": marked_properties(output.names(read_section(config, "extract")))})


@app.command()
@with_option_groups
def status(index: Index, connection: ConnectionOptions, json: Json = False) -> None:
    """Count the documents that are done, stale and failed, show the settings and the lag, and check the profile."""
    from es_ake.worker.commands.status import index_status

    found = index_status(connection.connect(), index)
    if json:
        print_json(found)
        return
    facts = msgspec.to_builtins(found)
    job, advice = facts.pop("settings") or {}, facts.pop("advice")
    facts |= {name: job[name] for name in _SETTINGS_SHOWN if job.get(name)}
    print_table(None, [(name, _shown(value)) for name, value in facts.items()])
    if advice:
        print(safe_text(advice))


_LONG_HASH = re.compile(r"^([0-9a-f]{12})[0-9a-f]{20,}$")
_SETTINGS_SHOWN = (
    "fields",
    "language_field",
    "extract",
    "output",
    "versions",
    "profile",
    "previous_profile",
    "checksums",
)


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_shown(item)}" for name, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    return f"{value:,}" if type(value) is int else "unknown" if value is None else _LONG_HASH.sub(r"\1", str(value))


@app.command()
@with_option_groups
def strip(
    index: Index,
    run: RunOptions,
    connection: ConnectionOptions,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    failed: Failed = None,
    json: Json = False,
) -> None:
    """Take our fields out of every document, and forget the index's settings and profile."""
    from es_ake.worker.commands.strip import strip

    def ask(fields: dict[str, list[str]]) -> None:
        names = ", ".join(dict.fromkeys(name for names in fields.values() for name in names))
        print(safe_text(f"Remove {names} from every document of {', '.join(fields)}? [y/N] "), end="", file=sys.stderr)
        sys.stderr.flush()
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise RefusedError("Nothing was changed. Answer y, or pass --yes.")

    settings = worker_settings(connection.config, **vars(run), output=read_section(connection.config, "output"))
    with monitored("Stripping", json, failed) as monitor:
        strip(connection.connect(), index, confirm=None if yes else ask, monitor=monitor, **settings)


@app.command()
@with_option_groups
def profile(
    index: Index,
    connection: ConnectionOptions,
    save: Annotated[Path | None, Option(help="Write the index's profile to this file.")] = None,
    use: Annotated[Path | None, Option(help="Give the index the profile in this file.")] = None,
    copy_from: Annotated[str | None, Option("--from", help="Give the index another index's profile.")] = None,
    rollback: Annotated[bool, Option("--rollback", help="Go back to the profile before.")] = False,
    json: Json = False,
) -> None:
    """Show what an index's profile learned, or save, replace or roll it back. A change makes its documents stale."""
    from es_ake.profile import Profile
    from es_ake.worker.planning.profiles import index_profile, roll_back_profile, set_index_profile

    if sum(map(bool, (save, use, copy_from, rollback))) > 1:
        raise RefusedError("Give only one of --save, --use, --from and --rollback.")
    cluster = connection.connect()
    if rollback:
        roll_back_profile(cluster, index)
    elif not (found := Profile.load(use) if use else index_profile(cluster, copy_from or index)):
        raise RefusedError(f"{copy_from or index} has no profile. `es-ake learn` makes one.")
    elif save:
        found.save(save)
    elif use or copy_from:
        set_index_profile(cluster, index, found)
    elif json:
        print_json({"documents": found.documents, "tags": len(found.tags), **learned_facts(found)})
    else:
        print_table(None, [("documents", _shown(found.documents)), ("tags", _shown(len(found.tags)))])
        print_learned(found)
    if use or copy_from or rollback:
        log.info("`es-ake enrich` or a running `watch` will bring the documents of %s up to date.", index)
