"""The `es-ake` command: its subcommands, and errors turned into exit statuses."""

import logging
import sys

import typer

from es_ake.cli import search, serve, vocab
from es_ake.cli.output import MessageHandler
from es_ake.errors import AkeError, RefusedError

app = typer.Typer(
    help="Give an Elasticsearch or OpenSearch index keywords good enough to facet on.",
    no_args_is_help=True,
    rich_markup_mode=None,
    # Typer's own tracebacks can print local variables, and so credentials.
    pretty_exceptions_enable=False,
)
app.command()(search.search)
app.command()(search.facets)
app.command()(serve.serve)
app.add_typer(vocab.app, name="vocab")


def main() -> None:
    """Run the command line."""
    log = logging.getLogger("es_ake")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="es-ake")
    except (AkeError, OSError) as error:
        log.error("Error: %s", error)
        sys.exit(2 if isinstance(error, RefusedError) else 1)
