"""The `es-ake` command: its subcommands, and errors turned into exit statuses."""

import atexit
import gc
import logging
import sys
from typing import Annotated

import typer

from es_ake.cli import compile, context, enrich, evaluate, extract, index, learn, search, serve, topics, vocab
from es_ake.cli.output import MessageHandler, write_utf8
from es_ake.errors import AkeError, RefusedError

app = typer.Typer(
    help="Give an Elasticsearch or OpenSearch index keywords good enough to facet on.",
    no_args_is_help=True,
    rich_markup_mode=None,
    # Typer's own tracebacks can print local variables, and so credentials.
    pretty_exceptions_enable=False,
)
app.command()(extract.extract)
app.command()(enrich.load)
app.command()(enrich.enrich)
app.command()(enrich.watch)
app.command()(enrich.reindex)
app.add_typer(index.app, name="index")
app.command()(search.search)
app.command()(search.similar)
app.command()(search.facets)
app.command()(serve.serve)
app.add_typer(vocab.app, name="vocab")
app.add_typer(topics.app, name="topics")
app.add_typer(context.app, name="context")
app.command()(learn.learn)
app.command("eval")(evaluate.evaluate)
app.command("compile")(compile.compile_all)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"es-ake {version('es-ake')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line."""
    # A command makes many lasting objects and few cycles, and its end frees them all at once.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    write_utf8()
    log = logging.getLogger("es_ake")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="es-ake")
    except (AkeError, OSError) as error:
        log.error("Error: %s", error)
        sys.exit(2 if isinstance(error, RefusedError) else 1)
